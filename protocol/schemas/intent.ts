import { z } from "zod";
import { LoggedEdit, SentPart } from "./answers.ts";

const intent = <Kind extends string, Shape extends z.ZodRawShape>(kind: Kind, meaning: string, shape: Shape) =>
  z.object({ kind: z.literal(kind), ...shape }).describe(meaning);

const by = z.int();
const page = z.int().min(0);
const row = z.int().min(0);
const edited = { editor: z.int(), text: z.string() };
const shown = z.array(SentPart).optional().describe("The answers that the screen drew. If they differ, nothing ends.");

export const Intent = z
  .discriminatedUnion("kind", [
    intent("move", "Move the cursor by rows.", { by, wrap: z.boolean() }),
    intent("focus", "Put the cursor on the row with this id.", { row: z.int() }),
    intent("turn", "Go forward or back by tabs.", { by, wrap: z.boolean() }),
    intent("goTo", "Open the tab with this index.", { page: z.int() }),
    intent("select", "Select, toggle or edit the focused row. Never advances.", {}),
    intent("confirm", "Confirm and advance. In Review, submit.", {}),
    intent("clear", "Leave this question unanswered again.", {}),
    intent("note", "Open the editor for a note on the focused row.", {}),
    intent("message", "Open the editor for the note to the assistant.", {}),
    intent("explain", "Open the editor for a question about the focused option.", {}),
    intent("filter", "Open the editor for the filter.", {}),
    intent("phrase", "The person types at the list. Go back to where it began, and open the editor for that.", {
      page,
      row: row.describe("The id of the cursor's row before the first character."),
      toggled: z.array(row).optional().describe("The ids of the rows whose `selected` a Space in it has changed."),
    }),
    intent("draft", "The open editor's text changed.", edited),
    intent("save", "Save the open editor's text.", edited),
    intent("leave", "Close the editor and keep its draft.", {}),
    intent("detach", "Remove the image with this id, one of the view's `images`.", {
      image: z.string(),
      page: page.optional().describe("Of this question instead. Review's page is the note to the assistant."),
    }),
    intent("clearFilter", "Show every option again.", {}),
    intent("stopExplaining", "Cancel the explanation that is streaming.", {}),
    intent("decline", "Decline. Once anything is answered or typed, the first one only warns.", {
      confirmed: z.literal(true).optional().describe("The person has been warned in another way, so do it at once."),
      offered: z.literal(true).optional().describe("Only offer it. A `confirm` then declines, and `leave` goes back."),
      shown,
    }),
    intent("later", "Offer to answer later. A `confirm` or `save` then does that, and `leave` goes back.", {
      confirmed: z.literal(true).optional().describe("The person has shown it in another way, so do it at once."),
    }),
    intent("touch", "A key that only the host acts on. It restarts the countdown.", {}),
    intent("collapse", "The host hid or showed the panel. Hiding pauses the countdown.", { collapsed: z.boolean() }),
    // For a screen that shows all questions at once. Each names its place, so none depends on a cursor.
    intent("check", "Check or uncheck a row of a question.", { page, row, checked: z.boolean() }),
    intent("checkNone", "Check or uncheck `none of them`.", { page, checked: z.boolean() }),
    intent("clearQuestion", "Leave that question unanswered again.", { page }),
    intent("type", "The text of a box changed.", {
      field: z.enum(["custom", "note", "message", "explain"]),
      page,
      row,
      text: z.string(),
      from: z.string().describe("What the box held before. If the field has another text, both are kept."),
      done: z.boolean().optional().describe("The person has left the box, so its text is no longer a draft."),
    }),
    intent("explainOption", "Ask the host's model about an option.", { page, row, text: z.string() }),
    intent("chatAbout", "Chat about that question instead, with the note to the assistant as the point.", {
      page,
      point: z.string().optional().describe("Is added to that note."),
      shown,
    }),
    intent("submit", "Submit what `questions` shows.", { shown }),
    intent("edit", "For a screen with `editsAnswers`: one edit of its log.", LoggedEdit.shape),
  ])
  .meta({ id: "Intent" });
export type Intent = z.infer<typeof Intent>;

// The journal stores this, so a change here is a change of its format. At run time only the types are used.
import { z } from "zod";
import { Answers } from "../../protocol/schemas/answers.ts";
import { Ending } from "../../protocol/schemas/details.ts";
import { Editor, Explanation } from "../../protocol/schemas/view.ts";

const index = z.int().min(0);

const RowExplanation = Explanation.extend({ page: index, row: index });
export type RowExplanation = z.infer<typeof RowExplanation>;

/** What all screens share. */
export const Progress = z.object({
  answers: Answers,
  explanations: z.array(RowExplanation).describe("A row shows its last one."),
  chat: z
    .object({ page: index, hasPoint: z.boolean().describe("The message was typed on the chat row.") })
    .optional()
    .describe("Where the person last asked to chat."),
  ending: Ending.optional(),
});
export type Progress = z.infer<typeof Progress>;

const OpenEditor = z.object({
  field: Editor.shape.field,
  page: index,
  row: index,
  text: z.string().describe("As it opened."),
  advances: z.boolean().optional().describe("A `confirm` opened this note, and saving it goes on."),
  chats: z.boolean().optional().describe("The chat row opened this message, and saving it redirects."),
  phrase: z
    .object({
      from: index.describe("The cursor."),
      earlier: z.string().describe("The field's text."),
      text: z.string(),
    })
    .optional()
    .describe("It was opened by typing at the list: how things stood then, and what has been typed."),
  secretRevision: z.string().optional().describe("Of the secret that saving it would replace."),
  wasLeft: z.boolean().optional().describe("No screen still has its text, as one does after a crash."),
  among: z.array(z.string()).optional().describe("The field's texts, while the person picks one or all of them."),
});
export type OpenEditor = z.infer<typeof OpenEditor>;

/** Where one screen is in the questionnaire. */
export const Place = z.object({
  sequence: z.int().describe("Of the screen's last intent."),
  page: index.describe("A question, or Review just past the last one."),
  cursors: z.array(index).describe("By page."),
  revising: z.boolean().describe("This page was opened from Review, and leads back there."),
  editor: OpenEditor.optional(),
  typed: z.string().describe("What the open editor holds for its field. It may be a secret."),
  editorsOpened: index,
  filter: z.string(),
  notice: z
    .enum(["decline", "none", "required", "secret", "unsent"])
    .optional()
    .describe("Lasts until the next intent."),
  change: z.enum(["unseen", "told"]).optional().describe("Another screen changed an answer."),
  later: z.enum(["offered", "confirmed"]).optional().describe("The two steps of leaving it for later."),
  declining: z.literal(true).optional().describe("A decline is on offer."),
  collapsed: z.boolean(),
});
export type Place = z.infer<typeof Place>;

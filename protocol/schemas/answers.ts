// The journal stores `Answers`, and a browser stores each `LoggedEdit`. A change here is a change of those formats.
import { z } from "zod";
import { Image } from "./details.ts";

const index = z.int().min(0);
const page = index.describe("The index of a question.");
const texts = z.array(z.string());

export const Slot = z
  .object({ field: z.enum(["custom", "note", "message", "explain", "filter", "point"]), page, row: index })
  .meta({ id: "Slot", description: "A field that holds text. Its key is `field:page:row`." });
export type Slot = z.infer<typeof Slot>;

export const SlotText = z.object({ slot: Slot, text: z.string() }).meta({ id: "SlotText" });
export type SlotText = z.infer<typeof SlotText>;

const Choice = z
  .object({
    selected: z.array(index).describe("Ascending rows: the options, then the custom row, which counts only with text."),
    none: z.boolean().describe("A deliberate 'none of them'."),
  })
  .meta({ id: "Choice" });
export type RowChoice = z.infer<typeof Choice>;

const Reply = z.object({
  ...Choice.shape,
  custom: z.string().describe("Kept when an option replaces it as the answer. For a secret, a mask."),
  notes: z.record(z.string(), z.string()).describe("By row."),
  images: z.array(Image).min(1).optional().describe("Sent whatever is chosen."),
  secretText: z.string().optional().describe("Never stored, and never sent to a screen."),
  secretRevision: z.string().optional().describe("Changes with the secret, and tells nothing of it."),
  secretLost: z.literal(true).optional().describe("The answer was a secret, and the person must give it again or not."),
});
export type Reply = z.infer<typeof Reply>;

export const Applied = z.record(z.string(), z.int()).describe("By log: the number of its last edit that has arrived.");

export const Answers = z
  .object({
    begunAt: z.number().describe("Tells these answers from those of another run that has the same id."),
    replies: z.array(Reply).describe("By question."),
    message: z.string(),
    images: z.array(Image).min(1).optional().describe("Of the message."),
    drafts: z.record(z.string(), z.string()).describe("Unsaved text, by slot."),
    rivals: z.record(z.string(), texts).optional().describe("By slot: texts that were written apart from its own."),
    passedOver: z.array(SlotText).optional().describe("Texts that the person did not pick."),
    unfinished: Slot.optional().describe("Its text is still being typed, so a time-out does not send it."),
    applied: Applied.optional(),
  })
  .meta({ id: "Answers", description: "All that the person has chosen and typed. Its texts are not cleaned." });
export type Answers = z.infer<typeof Answers>;

const edit = <Kind extends string, Shape extends z.ZodRawShape>(kind: Kind, meaning: string, shape: Shape) =>
  z.object({ kind: z.literal(kind), ...shape }).describe(meaning);

const as = z.enum(["draft", "typing", "saved"]).describe("`typing` saves the text, and marks it as unfinished.");

export const Edit = z
  .discriminatedUnion("kind", [
    edit("choice", "Replace a question's choice.", { page, from: Choice, to: Choice }),
    edit("text", "Replace a field's text.", { slot: Slot, from: z.string(), to: z.string(), as }),
    edit("pick", "Settle a field that has several texts.", { slot: Slot, from: texts, to: z.string(), as }),
    edit("finish", "The person has left this box.", { slot: Slot }),
    edit("secret", "Replace a secret. An empty one is none.", {
      page,
      from: z.string().optional().describe("Its revision."),
      to: z.string(),
      by: z.string().optional().describe("Ends the new revision, so that a screen knows its own."),
    }),
    edit("removeImage", "Remove the image with this id.", { page, image: z.string() }),
  ])
  .meta({ id: "Edit" });
export type Edit = z.infer<typeof Edit>;
/** Only the sidecar adds an image, since it makes the copy. */
export type AnyEdit = Edit | { kind: "addImage"; page: number; image: Image };

export const LoggedEdit = z.object({
  log: z.string().max(64).describe("Names the log in which the edit was made."),
  number: z.int().min(1).describe("Rises through that log. An edit that has arrived before is skipped."),
  edit: Edit,
});
export type LoggedEdit = z.infer<typeof LoggedEdit>;

export const SentPart = z
  .object({
    ...Choice.shape,
    text: z.string().describe("The own answer, or a secret's revision."),
    notes: texts.describe("For each selected row."),
    images: texts.describe("Their ids."),
  })
  .meta({ id: "SentPart", description: "What would be sent for one question, or for the note to the assistant." });
export type SentPart = z.infer<typeof SentPart>;

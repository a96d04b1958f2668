// The journal stores this, so a change here is a change of its format. At run time only the types are used.
import { z } from "zod";
import { Ending, Image } from "../../protocol/schemas/details.ts";
import { Editor, Explanation } from "../../protocol/schemas/view.ts";

const index = z.int().min(0);

/** The user's work on one question. Its rows are the options, then the custom row, then the chat row. */
const Reply = z.object({
  cursor: index,
  selected: z.array(index).describe("Ascending rows."),
  custom: z.string().describe("Kept when an option replaces it as the answer."),
  none: z.boolean().describe("A deliberate 'none of them'."),
  notes: z.record(z.string(), z.string()).describe("By row."),
  images: z.array(Image).min(1).optional().describe("Sent whatever is chosen."),
  secretText: z.string().optional().describe("Never stored. `custom` holds a mask in its place."),
  secretDraft: z.string().optional().describe("Never stored, and kept only while its editor is on a screen."),
  secretLost: z.literal(true).optional().describe("The answer was a secret, and the person must give it again or not."),
});
export type Reply = z.infer<typeof Reply>;

/** A place that holds text. */
const Slot = z.object({ field: Editor.shape.field, page: index, row: index });
export type Slot = z.infer<typeof Slot>;

const RowExplanation = Explanation.extend({ page: index, row: index });
export type RowExplanation = z.infer<typeof RowExplanation>;

export const State = z.object({
  page: index.describe("A question, or Review just past the last one."),
  replies: z.array(Reply),
  reviewCursor: index,
  revising: z.boolean().describe("This page was opened from Review, and leads back there."),
  message: z.string(),
  images: z.array(Image).min(1).optional().describe("Of the message."),
  drafts: z.record(z.string(), z.string()).describe("Unsaved text, by slot."),
  editor: Slot.extend({
    text: z.string().describe("As it opened."),
    advances: z.boolean().optional().describe("A `confirm` opened this note, and saving it goes on."),
    chats: z.boolean().optional().describe("The chat row opened this message, and saving it redirects."),
    typedOver: z.array(index).optional().describe("The rows that were selected at the last key in this box."),
    phrase: z
      .object({
        from: index.describe("The cursor."),
        earlier: z.string().describe("The field's text."),
        text: z.string(),
      })
      .optional()
      .describe("It was opened by typing at the list: how things stood then, and what has been typed."),
    meanwhile: z
      .object({ own: z.string(), others: z.record(z.string(), z.string()) })
      .optional()
      .describe("Other screens have written this field since it opened: its own text, and theirs by screen."),
  }).optional(),
  editorsOpened: index,
  filter: z.string(),
  explanations: z.array(RowExplanation).describe("A row shows its last one."),
  notice: z.enum(["decline", "none", "required", "unsent"]).optional().describe("Lasts until the next intent."),
  change: z
    .enum(["unseen", "told"])
    .optional()
    .describe("Another screen changed an answer. `told` is a notice, apart since older releases refuse a new one."),
  later: z.enum(["offered", "confirmed"]).optional().describe("The two steps of leaving it for later."),
  declining: z.literal(true).optional().describe("A decline is on offer."),
  collapsed: z.boolean(),
  chat: z
    .object({ page: index, hasPoint: z.boolean().describe("The message was typed on the chat row.") })
    .optional()
    .describe("Where the person last asked to chat."),
  ending: Ending.optional(),
});
export type State = z.infer<typeof State>;
export type OpenEditor = NonNullable<State["editor"]>;

/** The part of a state that belongs to one screen. */
export const Place = State.omit({
  replies: true,
  message: true,
  images: true,
  drafts: true,
  explanations: true,
  chat: true,
  ending: true,
}).extend({ cursors: z.array(index).describe("By page."), secretDraft: Reply.shape.secretDraft });
export type Place = z.infer<typeof Place>;

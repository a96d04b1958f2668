import { z } from "zod";

const Item = z.object({
  label: z.string().describe("One line, unique in the dialog."),
  number: z.int().optional().describe("Of an option. Its label shows it, unless a label starts with a digit."),
  unnumbered: z.string().optional().describe("An option's label without that, for a list that numbers its own rows."),
  description: z.string().optional(),
  preview: z.string().optional(),
  selected: z.boolean().optional(),
});

const brief = z
  .array(z.string())
  .optional()
  .describe("For a host that must put `body` elsewhere: the parts of it to keep in view, the most important first.");

const lastTime = z
  .string()
  .optional()
  .describe("The paragraph of `body` that says what was chosen last time. A host with little room drops it first.");

const secret = z.boolean().optional().describe("Mask the text, and keep it nowhere.");
const submits = z.boolean().optional().describe("To a `typesAtLists` host: a reply may send the questionnaire.");

const forChats = {
  step: z
    .string()
    .optional()
    .describe("To a `confirmsSubmit` screen: 12 characters, the same whenever a reply would mean the same."),
  background: z.string().optional().describe("To such a screen, with the first question: the agent's last message."),
  imagePage: z.int().optional().describe("To such a screen: the `page` for `image/attach`, if this takes images."),
};

export const SelectDialog = z.object({
  title: z.string().describe("One line."),
  body: z.string().optional().describe("May have line breaks."),
  brief,
  lastTime,
  items: z.array(Item),
  active: z.int().optional().describe("The item to highlight first."),
  many: z.boolean().optional().describe("Let the user pick any number. Sent only to a `multiPick` host."),
  typing: z
    .object({
      labels: z.array(z.string()).describe("Of the options, for a typed text to name."),
      ownAnswer: z.int().optional().describe("The item to reply with, beside `text`, for a text that names none."),
      adds: z.boolean().optional().describe("The text adds to the note to the assistant, and changes no answer."),
      toggles: z.boolean().optional().describe("A reply checks or unchecks an option, and the list comes again."),
    })
    .optional()
    .describe("Sent only to a `typesAtLists` host."),
  secret,
  submits,
  ...forChats,
});
export type SelectDialog = z.infer<typeof SelectDialog>;

export const SelectReply = z.object({ indices: z.array(z.int().min(0)), text: z.string().optional() }).nullable();
export type SelectReply = z.infer<typeof SelectReply>;

export const InputDialog = z.object({
  title: z.string().describe("One line."),
  body: z.string().optional().describe("May have line breaks."),
  brief,
  lastTime,
  field: z.string().optional().describe("The same each time that this box of this questionnaire is shown."),
  placeholder: z.string().optional(),
  value: z.string().optional(),
  secret,
  submits,
  ...forChats,
});
export type InputDialog = z.infer<typeof InputDialog>;

export const InputReply = z.object({ text: z.string() }).nullable();
export type InputReply = z.infer<typeof InputReply>;

const field = {
  name: z.string(),
  title: z.string().describe("One line."),
  body: z.string().optional(),
  brief,
  lastTime,
  position: z.int().min(1).optional().describe("Rises through the form, and is the same in one that asks again."),
  partOf: z.string().optional().describe("The name of the field whose question this one answers too."),
};

export const FormField = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("select"),
    ...field,
    items: z.array(Item),
    many: z.boolean().optional().describe("Sent only to a `multiPick` host."),
  }),
  z.object({ kind: z.literal("text"), ...field, secret }),
  z.object({ kind: z.literal("check"), ...field }),
]);
export type FormField = z.infer<typeof FormField>;

export const FormDialog = z.object({
  title: z.string().describe("One line."),
  body: z.string().optional().describe("May have line breaks."),
  lastTime,
  overall: z
    .object({ title: z.string(), body: z.string().optional() })
    .optional()
    .describe("The same two without a lone question's text, for a host that shows its field's `body` beside them."),
  fields: z.array(FormField).describe("Each starts empty, and may be left so."),
});
export type FormDialog = z.infer<typeof FormDialog>;

export const FormReply = z.object({
  action: z.enum(["submit", "decline", "dismiss"]).describe("`dismiss` ends the questionnaire as interrupted."),
  values: z
    .record(z.string(), z.union([z.array(z.int().min(0)), z.string(), z.boolean()]))
    .optional()
    .describe("By field name: indices for `select`, a string for `text`, a boolean for `check`."),
});
export type FormReply = z.infer<typeof FormReply>;

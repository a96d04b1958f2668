import { z } from "zod";

export const SelectDialog = z.object({
  title: z.string().describe("One line."),
  body: z.string().optional().describe("May have line breaks."),
  items: z.array(
    z.object({
      label: z.string().describe("One line, unique in the dialog."),
      description: z.string().optional(),
      preview: z.string().optional(),
      selected: z.boolean().optional(),
    }),
  ),
  active: z.int().optional().describe("The item to highlight first."),
  many: z.boolean().optional().describe("Let the user pick any number. Sent only to a `multiPick` host."),
});
export type SelectDialog = z.infer<typeof SelectDialog>;

export const SelectReply = z.object({ indices: z.array(z.int().min(0)) }).nullable();
export type SelectReply = z.infer<typeof SelectReply>;

export const InputDialog = z.object({
  title: z.string().describe("One line."),
  body: z.string().optional().describe("May have line breaks."),
  placeholder: z.string().optional(),
  value: z.string().optional(),
});
export type InputDialog = z.infer<typeof InputDialog>;

export const InputReply = z.object({ text: z.string() }).nullable();
export type InputReply = z.infer<typeof InputReply>;

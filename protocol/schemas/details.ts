import { z } from "zod";
import { Action, Origin, Question } from "./call.ts";

export const Ending = z.enum(["submitted", "declined", "redirected", "timedOut", "auto", "interrupted"]);
export type Ending = z.infer<typeof Ending>;

export const Source = z.enum(["user", "auto", "timeout"]);
export type Source = z.infer<typeof Source>;

export const Image = z
  .object({
    id: z.string(),
    name: z.string().describe("For the person: the name of the file that it came from."),
    path: z.string().describe("Of the copy beside the journal, which is pruned with it."),
    mimeType: z.string(),
    bytes: z.int(),
  })
  .meta({ id: "Image" });
export type Image = z.infer<typeof Image>;

export const Answer = z
  .object({
    tab: z.string(),
    kind: z
      .enum(["single", "multi", "custom", "skipped", "unanswered"])
      .describe(
        "`multi` with no options means none of them. `custom` may have only images. `unanswered` occurs only in a partial result.",
      ),
    source: Source,
    options: z.array(
      z.object({
        number: z.int().min(1),
        label: z.string(),
        note: z.string().optional(),
        preview: z.string().optional(),
      }),
    ),
    custom: z.string().optional(),
    customNote: z.string().optional(),
    secret: z.literal(true).optional().describe("The typed text went to the asker alone. `custom` holds a mask."),
    images: z.array(Image).optional(),
  })
  .meta({ id: "Answer" });
export type Answer = z.infer<typeof Answer>;

export const Details = z
  .object({
    version: z.literal(1),
    title: z.string().optional(),
    description: z.string().optional(),
    questions: z.array(Question),
    ending: z.enum([...Ending.options, "pending"]).describe("`pending` only in `ask/pending`. It has no answers."),
    source: Source,
    answers: z.array(Answer).describe("One for each question, in order."),
    about: z.string().optional().describe("Of a chat redirect: the tab that the person was on."),
    message: z.string().optional(),
    images: z.array(Image).optional().describe("Attached to the note to the assistant."),
    actions: z.array(Action).optional().describe("Of the options that a person submitted."),
    answeredOn: z.string().optional().describe("The screen where a person ended it, such as `pi` or `inbox`."),
    readByModel: z
      .literal(false)
      .optional()
      .describe("In `ask/ended` to the host: its asker said so. Keep the answers out of files that others can read."),
    origin: Origin.optional(),
    key: z.string().optional(),
  })
  .meta({ id: "Details", description: "The stored record of one questionnaire. Never sent to the model." });
export type Details = z.infer<typeof Details>;

export const AskResult = z.object({ text: z.string().describe("What the model reads."), details: Details });
export type AskResult = z.infer<typeof AskResult>;

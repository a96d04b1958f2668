import { z } from "zod";
import { WaitKind } from "./agent-wait.ts";

const Identifier = z.union([z.string(), z.number(), z.boolean()]);

export const Action = z.object({ type: z.literal("mode-switch"), mode: z.string() }).meta({ id: "Action" });
export type Action = z.infer<typeof Action>;

export const Option = z
  .object({
    label: z.string(),
    description: z.string().optional(),
    preview: z.string().optional(),
    recommended: z.literal(true).optional(),
    value: Identifier.optional(),
    action: Action.optional(),
  })
  .meta({ id: "Option" });
export type Option = z.infer<typeof Option>;

export const Question = z
  .object({
    question: z.string(),
    tab: z.string().describe("Unique within the call."),
    id: Identifier.optional(),
    context: z.string().optional(),
    options: z.array(Option).describe("Empty for a text question."),
    multiSelect: z.boolean(),
    allowSkip: z.boolean(),
    reason: z.string().optional(),
    placeholder: z.string().optional().describe("Shown in the empty editor. Never an answer."),
    secret: z.literal(true).optional().describe("What is typed is masked, and reaches only the asker."),
    omit: z.array(z.string()).optional().describe("The `omit` of its `ask`. It is never read from a call."),
    waitKind: WaitKind.optional().describe("Of its `agentWait`. Only such a question has this and the next two."),
    customLabel: z.string().optional().describe("Says what the person's own text does, in place of `Type something.`"),
    readOnly: z.literal(true).optional().describe("Its one option says where to answer, and can't be chosen."),
  })
  .meta({ id: "Question" });
export type Question = z.infer<typeof Question>;

/** A call after reading: one spelling for each meaning. Reading it again changes nothing. */
export const Call = z.object({
  title: z.string().optional(),
  description: z.string().optional(),
  questions: z.array(Question).min(1),
  timeoutSeconds: z.number().positive().optional(),
  requiresHuman: z.literal(true).optional(),
  wait: z.literal(false).optional(),
});
export type Call = z.infer<typeof Call>;

export const Start = z
  .object({
    option: z.int().min(0).optional().describe("The index of the option that has the cursor."),
    text: z.string().optional().describe("The draft in a text question's box."),
  })
  .meta({ id: "Start", description: "How a question opens. It answers nothing, and recommends nothing." });
export type Start = z.infer<typeof Start>;

/** One entry of `data.problems` in a refusal. `message` gives the cause and the fix. */
export const Problem = z.object({ path: z.string(), message: z.string() });
export type Problem = z.infer<typeof Problem>;

export const Origin = z
  .object({ name: z.string().optional(), cwd: z.string().optional() })
  .meta({ id: "Origin", description: "Who asks, and from which folder." });
export type Origin = z.infer<typeof Origin>;

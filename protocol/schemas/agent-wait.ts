// What an agent waits for in a dialog or at a prompt of its own, as its adapter reports that.
import { z } from "zod";

export const WaitKind = z.enum(["question", "reply", "approval", "plan"]);
export type WaitKind = z.infer<typeof WaitKind>;

const readOnly = z
  .enum(["needsFlag", "agentCannot", "notWhole"])
  .optional()
  .describe("Why the person must answer in the agent. No screen can then submit it.");

const InputPart = z.object({
  label: z.string().optional(),
  text: z.string().describe("Exactly as the agent has it. It is shown, and never stored or pushed."),
  as: z.enum(["shell", "diff"]).optional(),
});
export type InputPart = z.infer<typeof InputPart>;

export const AgentWait = z
  .discriminatedUnion("kind", [
    z.object({ kind: z.literal("question"), readOnly }).describe("The questions are the ask's `arguments`."),
    z
      .object({
        kind: z.literal("reply"),
        readOnly,
        question: z.string().optional().describe("For a turn that waits though its message asks nothing."),
      })
      .describe("The message is the ask's `background`."),
    z.object({
      kind: z.literal("approval"),
      readOnly,
      tool: z.string().describe("Its name alone. This is stored and pushed."),
      parts: z.array(InputPart).describe("All that decides what it will do."),
      takesReason: z.boolean().optional().describe("The agent's model gets the reason for a denial."),
    }),
    z.object({ kind: z.literal("plan"), readOnly, plan: z.string().describe("Rich text.") }),
  ])
  .meta({ id: "AgentWait" });
export type AgentWait = z.infer<typeof AgentWait>;

export const WaitAnswer = z
  .discriminatedUnion("kind", [
    z.object({ kind: z.literal("allow") }).describe("Once. It approves a plan too."),
    z.object({ kind: z.literal("deny"), reason: z.string().optional() }).describe("It sends a plan back too."),
    z.object({ kind: z.literal("text"), text: z.string() }).describe("A reply."),
    z.object({ kind: z.literal("answers") }).describe("They are in `details`."),
  ])
  .meta({ id: "WaitAnswer", description: "What a person submitted for an `agentWait`." });
export type WaitAnswer = z.infer<typeof WaitAnswer>;

// The asker's role: it sends calls, and gets their results.
import { z } from "zod";
import { AgentWait, WaitAnswer } from "./agent-wait.ts";
import { Origin, Start } from "./call.ts";
import { AskResult } from "./details.ts";

const key = z.string().max(4096);
const origin = z.union([Origin, z.string().describe("Short for `{name}`.")]).optional();

export const Audience = z.enum(["inbox", "service", "nobody"]);
export type Audience = z.infer<typeof Audience>;

export const Configuration = z.object({ auto: z.boolean(), timeouts: z.boolean() });
export type Configuration = z.infer<typeof Configuration>;

export const requests = {
  ask: {
    from: "host",
    params: z.object({
      arguments: z.unknown().optional().describe("The model's call, untouched."),
      key: key.optional().describe("Saves the questionnaire, so that asking again resumes it."),
      reopen: z.boolean().optional(),
      byPerson: z.boolean().optional().describe("The person opened it, so nobody is notified. `reopen` implies it."),
      pushesAtOnce: z.boolean().optional().describe("Its push does not wait for `notify.afterSeconds`, as for a test."),
      takesLateAnswer: z
        .boolean()
        .optional()
        .describe("With a `key`: the asker can go on after `ask/pending`, and still hand over the result."),
      pending: z.boolean().optional().describe("With `takesLateAnswer`: it has had `ask/pending` for this before."),
      joins: key.optional().describe("Of a pending ask. If it has the same questions, this one shares it."),
      startsFrom: key.optional().describe("Of an ask that ended in a chat. The same questions get its answers."),
      readByModel: z
        .boolean()
        .optional()
        .describe("False when no model gets the result, so a secret needs no warning."),
      draftsOnly: z
        .boolean()
        .optional()
        .describe("With a `key`: a result that was never delivered is not returned. Its answers come back as drafts."),
      findsDrafts: z
        .object({
          pid: z.int().min(1).describe("The asker's process. While it runs, no other gets its drafts."),
          scope: key.optional().describe("Only a call with the same one gets them."),
        })
        .optional()
        .describe("The same questions, missed before by this asker in this folder, give this call their drafts."),
      process: z
        .object({
          pid: z.int().min(1).optional().describe("The process whose terminal the person would answer in."),
          system: z
            .string()
            .max(500)
            .optional()
            .describe("Where that id holds. On a socket, `pid` counts only if this is the sidecar's own."),
          session: key.optional().describe("Tells apart the runs that share the process, or that have none."),
        })
        .optional()
        .describe("Where the asker is, for the lists. A host that leaves it out is taken to be the sidecar's parent."),
      howToGoOn: z.string().max(500).optional().describe("A sentence for the person, should the question be missed."),
      accepted: z.boolean().optional().describe("The shared sidecar died under this ask, so it needs no screen now."),
      besideDialog: z
        .boolean()
        .optional()
        .describe("The agent shows a dialog of its own too, so the shared sidecar keeps it with no screen."),
      rests: z.boolean().optional().describe("Interrupted, it is not missed while its asker stays, who may reopen it."),
      skipsService: z.boolean().optional().describe("The service alone is no reason to wait, as on a build server."),
      omit: z
        .array(z.string())
        .optional()
        .describe(
          "What the asker can't use, so that no screen offers it: `chat`, `custom`, `note`, `message`, `explain`, `attach`, `partial`.",
        ),
      start: z.array(Start).optional().describe("By question. A questionnaire that is resumed keeps its own state."),
      deadline: z
        .number()
        .optional()
        .describe("When it times out, in milliseconds since 1970. Nothing pauses or restarts this countdown."),
      origin,
      shownAs: Origin.optional().describe("Names the asker in lists and on other screens. It is no part of the key."),
      background: z.string().optional().describe("The agent's last message. Its last 16 KB are shown."),
      agentWait: AgentWait.optional().describe("What the agent waits for by itself. Only a person can answer it."),
    }),
    result: AskResult.extend({ answer: WaitAnswer.optional() }),
  },
  "ask/ack": {
    from: "host",
    params: z.object({
      key,
      origin,
      cancelled: z
        .boolean()
        .optional()
        .describe("Of an interrupted ask: the person cancelled it or answered elsewhere. Only its text is missed."),
    }),
    result: z.unknown(),
  },
} as const;

export const notifications = {
  "ask/pending": {
    from: "sidecar",
    params: AskResult.extend({ key: key.describe("Of the `ask`, which stays open for the result.") }),
  },
  configured: { from: "sidecar", params: Configuration },
} as const;

import { z } from "zod";
import { Applied, SlotText } from "./answers.ts";
import { Origin } from "./call.ts";
import { Details, Ending } from "./details.ts";

const savedAt = z.number().describe("Milliseconds since 1970.");

export const JournalItem = z
  .discriminatedUnion("kind", [
    z.object({
      kind: z.literal("questionnaire"),
      savedAt,
      origin: Origin.optional(),
      question: z.string().describe("The start of the first question, on one line."),
      status: z
        .enum(["open", "unanswered", "undelivered", "ended"])
        .describe("`open`: an asker waits for it. `undelivered`: it ended, and its result was not acknowledged."),
      ending: Ending.optional(),
    }),
    z.object({ kind: z.literal("unreadable"), savedAt, path: z.string(), cause: z.string() }),
  ])
  .meta({ id: "JournalItem" });
export type JournalItem = z.infer<typeof JournalItem>;

const Missed = z
  .object({
    cause: z.enum(["nobody", "timedOut", "withdrawn", "died", "notTaken"]),
    why: z.string().describe("The cause, as a sentence."),
    howToGoOn: z.string().describe("One line of plain text."),
  })
  .meta({ id: "Missed", description: "It ended without the person's answer arriving." });
export type Missed = z.infer<typeof Missed>;

export const PastQuestionnaire = z
  .object({
    id: z.string().optional().describe("The one that its view had."),
    askedAt: savedAt,
    endedAt: savedAt.optional(),
    asker: Origin.optional().describe("Absent where an older release asked for its own host."),
    details: Details,
    unsent: z.array(SlotText).optional().describe("Typed text that the asker does not have. Never a secret."),
    applied: Applied.optional(),
    awaited: z.boolean().optional().describe("Its asker is still there, and has not yet taken the result."),
    missed: Missed.optional().describe("Absent once it is dismissed."),
    isNotTaken: z.boolean().optional().describe("The person ended it, and its asker left without the result."),
  })
  .meta({ id: "PastQuestionnaire" });
export type PastQuestionnaire = z.infer<typeof PastQuestionnaire>;

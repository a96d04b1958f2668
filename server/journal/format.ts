// The stored format. The build turns it into a validator; at run time only the type is used.
import { z } from "zod";
import { Call, Origin } from "../../protocol/schemas/call.ts";
import { Place, Progress } from "../questionnaire/state-schema.ts";

const life = {
  askedAt: z.number().describe("Milliseconds since 1970. It keeps the queue's order across a restart."),
  endedAt: z.number().optional(),
  answeredOn: z.string().optional().describe("The screen where a person ended it."),
};

export const Entry = z.object({
  version: z.literal(3),
  ...life,
  origin: Origin.optional(),
  shownAs: Origin.optional().describe("Who asks and from where, as lists show it."),
  acknowledged: z.boolean(),
  pending: z
    .literal(true)
    .optional()
    .describe("Its asker has gone on, and expects the result until it acknowledges it."),
  lastLeft: z.array(z.string()).optional().describe("The asks that waited when it was last left for later, by id."),
  notified: z.literal(true).optional().describe("No push is due: one was sent, or the person opened it."),
  openIn: z.int().min(1).optional().describe("The process id of the sidecar, while an asker waits there."),
  deliversIn: z.int().min(1).optional().describe("The process id of the sidecar, while an asker may take the result."),
  sidecarStart: z.int().optional().describe("When that sidecar started, since its id may be used again."),
  left: z.enum(["nobody", "withdrawn", "died"]).optional().describe("Why it closed with no ending."),
  byPerson: z
    .literal(true)
    .optional()
    .describe("The person opened or cancelled it, or it is a passing wait, so only its text can be missed."),
  dismissed: z
    .literal(true)
    .optional()
    .describe("It is not listed as missed: the person said so, or it was asked again."),
  howToGoOn: z.string().optional(),
  inShared: z.literal(true).optional().describe("Its asker had no screen, so the inboxes are its own."),
  same: z.object({ topic: z.string(), pid: z.int() }).optional().describe("What finds its drafts, and whose they are."),
  startTexts: z.array(z.string()).optional().describe("By question: the text that the asker put in its box."),
  holdsUnsent: z.literal(true).optional().describe("For pruning: its text has reached no asker."),
  ...Progress.shape,
  places: z.object({ "": Place }).catchall(Place).describe("The host's, and those of other screens by id."),
  wentTo: z.string().optional().describe("The screen that the person has used since the host's last showed it."),
  earlier: Progress.omit({ explanations: true })
    .extend(life)
    .optional()
    .describe("Of a reopened questionnaire: the ending that stands unless this one replaces it."),
  call: Call,
});
export type Entry = z.infer<typeof Entry>;

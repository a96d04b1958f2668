// The stored format. The build turns it into a validator; at run time only the type is used.
import { z } from "zod";
import { Call, Origin } from "../../protocol/schemas/call.ts";
import { Place, State } from "../questionnaire/state-schema.ts";

export const Entry = z.object({
  version: z.literal([1, 2]).describe("2 only with images or a secret question."),
  origin: Origin.optional(),
  shownAs: Origin.optional().describe("Who asks and from where, as lists show it."),
  answeredOn: z.string().optional().describe("The screen where a person ended it."),
  askedAt: z.number().describe("Milliseconds since 1970. It keeps the queue's order across a restart."),
  sequence: z.int().describe("Of the last intent applied."),
  acknowledged: z.boolean(),
  pending: z
    .literal(true)
    .optional()
    .describe("Its asker has gone on, and expects the result until it acknowledges it."),
  lastLeft: z.array(z.string()).optional().describe("The asks that waited when it was last left for later, by id."),
  notified: z.literal(true).optional().describe("No push is due: one was sent, or the person opened it."),
  openIn: z.int().min(1).optional().describe("The process id of the sidecar, while an asker waits there."),
  state: State.describe("The answers, and the place of the host's screen."),
  earlier: z
    .object({ askedAt: z.number(), answeredOn: z.string().optional(), state: State })
    .optional()
    .describe("Of a reopened questionnaire: the ending that stands unless this one replaces it."),
  places: z
    .record(z.string(), z.object({ sequence: z.int(), place: Place }))
    .optional()
    .describe("Of other screens, by id."),
  call: Call,
});
export type Entry = z.infer<typeof Entry>;

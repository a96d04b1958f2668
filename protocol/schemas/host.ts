// The host's role: it starts a sidecar, configures it and stops it. A host is an asker and a screen too.
import { z } from "zod";
import { Configuration } from "./asker.ts";
import { JournalItem } from "./journal.ts";
import { Presenter } from "./screen.ts";

const id = z.string();
const nothing = z.unknown();
const ignoredFlag = z.boolean().optional().describe("Ignored. The shared sidecar outlasts every screen.");

/** What a host adds to `initialize`. */
export const HostFields = Presenter.extend({
  socket: z.string().optional().describe("Listen here. A host that restarts its sidecar passes the old path."),
  showing: id.optional().describe("After a restart: the questionnaire still on screen, which keeps its place."),
  share: z.boolean().optional().describe("False keeps this host's questionnaires off every other screen."),
  waitsForScreens: z
    .boolean()
    .optional()
    .describe("With `presents: nothing`: asks are taken all the same, and wait for a screen to open them."),
  isHeadless: z.boolean().optional().describe("This host's keys are those that it would have on a socket."),
  waitsForSocket: ignoredFlag,
  mayRestart: ignoredFlag,
});
export type HostFields = z.infer<typeof HostFields>;

export const requests = {
  configure: {
    from: "host",
    params: Configuration.partial().extend({
      presenter: Presenter.optional().describe("Replaces what `initialize` said. An open questionnaire moves over."),
    }),
    result: Configuration.extend({
      socket: z.string().optional().describe("Where the sidecar listens, in the reply to a `presenter` that presents."),
    }),
  },
  "journal/list": {
    from: "host",
    params: z.object({ limit: z.int().min(0) }),
    result: z.object({ total: z.int(), items: z.array(JournalItem).describe("The newest `limit`, newest first.") }),
  },
  "notify/test": {
    from: "host",
    params: nothing,
    result: z.object({
      targets: z
        .array(
          z.object({
            name: z.string().describe("Its setting under `notify`."),
            fault: z.string().optional().describe("The cause and the fix, if it did not take the test."),
            output: z.string().optional().describe("The end of what a failed command wrote to stderr."),
          }),
        )
        .describe("Each that is set."),
    }),
  },
  shutdown: { from: "host", params: nothing, result: nothing },
  explain: {
    from: "sidecar",
    params: z.object({ id, prompt: z.string().describe("For the host's model, after the recent conversation.") }),
    result: z.object({ text: z.string() }),
  },
} as const;

export const notifications = {
  "explain/progress": { from: "host", params: z.object({ id, text: z.string().describe("All the text so far.") }) },
} as const;

import { z } from "zod";
import { WaitKind } from "./agent-wait.ts";
import { Ending } from "./details.ts";
import { View } from "./view.ts";

export const DesktopNotice = z
  .object({ title: z.string(), body: z.string() })
  .meta({ id: "DesktopNotice", description: "The words for a notification, each as one line of plain text." });
export type DesktopNotice = z.infer<typeof DesktopNotice>;

export const Waiting = z
  .object({
    id: z.string().describe("The same as its view's, and the same again after a restart or a move."),
    kind: WaitKind.optional().describe("Release 0.1 leaves it out, and has only questions."),
    readOnly: z.boolean().optional().describe("It must be answered in its agent. `decline` dismisses it."),
    asker: z.string(),
    folder: z.string().optional(),
    pid: z.int().optional().describe("The process that has `terminal`, or else the asker's. Never one in a container."),
    terminal: z.string().optional().describe("Such as `/dev/pts/3`."),
    pane: z.string().optional().describe("If that terminal is a pane of tmux: its id, such as `%5`."),
    run: z
      .string()
      .optional()
      .describe("The same for the rows of one run of an asker. A host gets none of these four."),
    question: z.string().describe("The start of the first question, on one line, with its marks read."),
    askedAt: z.number().describe("Milliseconds since 1970."),
    questions: z.int(),
    answered: z.int(),
    countdown: View.shape.countdown,
    pending: View.shape.pending,
    secret: z.boolean().optional().describe("One of its questions asks for a secret."),
    pushed: z.boolean().optional().describe("To a `takesPushes` screen: its push is due, or was due earlier."),
    withheld: z
      .string()
      .optional()
      .describe(
        "To a `relayed` screen: a sentence on why it can't be opened there. The row tells only what a push may.",
      ),
    notification: DesktopNotice.optional().describe(
      "For when it first appears. Absent with sharing off, and where it is no news: it was resumed, or the person opened it.",
    ),
  })
  .meta({ id: "Waiting", description: "An open questionnaire, as one row of a list." });
export type Waiting = z.infer<typeof Waiting>;

/** Why a questionnaire left a screen. */
export const Closing = z.object({
  ending: Ending.optional().describe("Absent when it left without an ending."),
  answeredOn: z.string().optional().describe("The screen where the person ended it, if that was another one."),
  pending: z.boolean().optional().describe("Nobody waits for it, and it stays in the list."),
  byItself: z.boolean().optional().describe("With `pending`: no person left it, so one may be about to answer."),
});
export type Closing = z.infer<typeof Closing>;

// What the person is told of a questionnaire that closed by itself.

import type { Ending } from "../../protocol/schemas/details.ts";
import type { View } from "../../protocol/schemas/view.ts";
import type { ShownView } from "../sidecar/shown-view.ts";

const BY_THE_PERSON: (Ending | undefined)[] = ["submitted", "declined", "redirected"];

export const isWithdrawal = (ending: Ending | undefined): boolean => !BY_THE_PERSON.includes(ending);

export const whatHappened = (ending: Ending | undefined): string =>
  ending === "timedOut" ? "The question timed out." : "The question was withdrawn.";

/** The last view, with nothing left to do in it but finish the sentence. Undefined if the person ended it. */
export function withdrawnView({ view, ending }: ShownView): View | undefined {
  if (!isWithdrawal(ending)) return undefined;
  return {
    ...view,
    countdown: undefined,
    timeoutOutcome: undefined,
    notice: `${whatHappened(ending)}${view.editor ? " What you type is kept, and not sent." : ""}`,
    rows: view.rows.map((row) => ({ ...row, actions: {} })),
    actions: view.editor ? { save: "close" } : {},
  };
}

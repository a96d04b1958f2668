import { isWithdrawal, whatHappened } from "../../protocol/result/summary.ts";
import type { View } from "../../protocol/schemas/view.ts";
import type { ShownView } from "../sidecar/shown-view.ts";

/** The last view, with nothing left to do in it but finish the sentence. Undefined if the person ended it here. */
export function withdrawnView({ view, closing }: ShownView): View | undefined {
  if (!isWithdrawal(closing)) return undefined;
  return {
    ...view,
    countdown: undefined,
    timeoutOutcome: undefined,
    notice: `${whatHappened(closing)}${view.editor ? ` What you type is ${view.editor.secret ? "" : "kept, and "}not sent.` : ""}`,
    secretWarning: undefined,
    typing: undefined,
    noticeParts: undefined,
    rows: view.rows.map((row) => ({ ...row, actions: {} })),
    actions: view.editor ? { save: "close" } : {},
  };
}

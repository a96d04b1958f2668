import { Disconnected, isFailure, nobodyToAsk, presenterFailed } from "../../protocol/wire/errors.ts";
import { holdsInput } from "../questionnaire/state.ts";
import type { Presentation, ShownAsk } from "./presenter.ts";

/** A presentation made of requests to the host. Closing it withdraws the open one, and a bad reply fails the call. */
export function presentByRequests(ask: ShownAsk, run: (withdrawn: AbortSignal) => Promise<void>): Presentation {
  const withdrawal = new AbortController();
  run(withdrawal.signal).catch((error) => {
    if (withdrawal.signal.aborted || error instanceof Disconnected) return;
    if (!isFailure(error, "nobodyToAsk")) ask.fail(presenterFailed(error));
    // The host says that nobody saw this dialog. What a person gave in an earlier one is still delivered.
    else if (holdsInput(ask.entry.state)) ask.act([{ kind: "end", ending: "interrupted" }]);
    else ask.fail(nobodyToAsk());
  });
  return { close: () => withdrawal.abort() };
}

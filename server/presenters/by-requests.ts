import { Disconnected, isFailure, nobodyToAsk, presenterFailed } from "../../protocol/wire/errors.ts";
import type { Presentation, ShownAsk } from "./presenter.ts";

/** A presentation made of requests to the screen. Closing it withdraws the open one, and a bad reply fails it. */
export function presentByRequests(ask: ShownAsk, run: (withdrawn: AbortSignal) => Promise<void>): Presentation {
  const withdrawal = new AbortController();
  run(withdrawal.signal).catch((error) => {
    if (withdrawal.signal.aborted || error instanceof Disconnected) return;
    // With "nobody to ask", the screen says that nobody saw this dialog. A person may have seen an earlier one.
    ask.fail(
      isFailure(error, "nobodyToAsk")
        ? { error: nobodyToAsk(), deliversInput: true }
        : { error: presenterFailed(error) },
    );
  });
  return { close: () => withdrawal.abort() };
}

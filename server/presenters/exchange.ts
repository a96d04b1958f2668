import { Disconnected, presenterFailed } from "../../protocol/errors.ts";
import type { Presentation, Stage } from "./presenter.ts";

/** A presentation made of requests to the host. Closing it withdraws the open one, and a bad reply fails the call. */
export function exchange(stage: Stage, run: (withdrawn: AbortSignal) => Promise<void>): Presentation {
  const withdrawal = new AbortController();
  run(withdrawal.signal).catch((error) => {
    if (!withdrawal.signal.aborted && !(error instanceof Disconnected)) stage.fail(presenterFailed(error));
  });
  return { close: () => withdrawal.abort() };
}

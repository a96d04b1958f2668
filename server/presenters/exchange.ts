import { Disconnected, isFailure, nobodyToAsk, presenterFailed } from "../../protocol/errors.ts";
import { holdsInput } from "../questionnaire/state.ts";
import type { Presentation, Stage } from "./presenter.ts";

/** A presentation made of requests to the host. Closing it withdraws the open one, and a bad reply fails the call. */
export function exchange(stage: Stage, run: (withdrawn: AbortSignal) => Promise<void>): Presentation {
  const withdrawal = new AbortController();
  run(withdrawal.signal).catch((error) => {
    if (withdrawal.signal.aborted || error instanceof Disconnected) return;
    if (!isFailure(error, "nobodyToAsk")) stage.fail(presenterFailed(error));
    // The host says that nobody saw this dialog. What a person gave in an earlier one is still delivered.
    else if (holdsInput(stage.questionnaire.state)) stage.act([{ kind: "end", ending: "interrupted" }]);
    else stage.fail(nobodyToAsk());
  });
  return { close: () => withdrawal.abort() };
}

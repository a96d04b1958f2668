import { SAMPLE_CALL } from "../protocol/call/sample-call.ts";
import { digest } from "../protocol/state-folder/folders.ts";
import { paramsValidators } from "../protocol/validators.generated.js";
import { diff } from "../protocol/view.ts";
import { admit } from "./asks/admission.ts";
import { reduce } from "./questionnaire/reduce.ts";
import type { Questionnaire } from "./questionnaire/state.ts";
import { viewOf } from "./questionnaire/view.ts";

/** Takes a call that nobody sees through the pure steps, so that the first real one finds them compiled. */
export function warmUp(): void {
  const params = { arguments: SAMPLE_CALL };
  paramsValidators.ask?.(params);
  const { questionnaire } = admit({ params, keyId: "", saved: undefined, auto: false, canPresent: true });
  const project = (shown: Questionnaire) => viewOf(shown, { waiting: 0 }, true);
  diff(project(questionnaire), project(reduce(questionnaire, { kind: "move", by: 1, wrap: true })));
  digest("");
  // Node loads this global on first use.
  performance.now();
}

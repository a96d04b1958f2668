import { SAMPLE_CALL } from "../protocol/call/sample-call.ts";
import { paramsValidators } from "../protocol/validators.generated.js";
import { diff } from "../protocol/view.ts";
import { admit } from "./asks/admission.ts";
import { resumed } from "./questionnaire/places.ts";
import { reduce } from "./questionnaire/reduce.ts";
import type { Questionnaire } from "./questionnaire/state.ts";
import { viewOf } from "./questionnaire/view.ts";
import { readAsk } from "./roles/asker.ts";

/** Takes a call that nobody sees through the pure steps, so that the first real one finds them compiled. */
export function warmUp(): void {
  const params = { arguments: SAMPLE_CALL };
  paramsValidators.ask?.(params);
  const facts = { own: { id: "" }, isKeyInUse: false, auto: false, canPresent: true, isShared: false, now: 0 };
  const questionnaire = resumed(admit(readAsk({ side: "host", client: "" }, params), facts).entry);
  const project = (shown: Questionnaire) => viewOf(shown, { waiting: 0 }, true);
  diff(project(questionnaire), project(reduce(questionnaire, { kind: "move", by: 1, wrap: true })));
  // Node loads this global on first use.
  performance.now();
}

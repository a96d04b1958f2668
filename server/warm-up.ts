import { digest } from "../protocol/state-folder/folders.ts";
import { diff } from "../protocol/view.ts";
import { admit } from "./asks/admission.ts";
import { reduce } from "./questionnaire/reduce.ts";
import type { Questionnaire } from "./questionnaire/state.ts";
import { viewOf } from "./questionnaire/view.ts";

const question = (tab: string): object => ({
  question: tab,
  tab,
  options: [{ label: "One", description: "What it costs", recommended: true }, { label: "Two" }],
});

/** Takes a call that nobody sees through the pure steps, so that the first real one finds them compiled. */
export function warmUp(): void {
  const params = { arguments: { questions: [question("First"), question("Second")] } };
  const { questionnaire } = admit({ params, keyId: "", saved: undefined, auto: false, canPresent: true });
  const project = (shown: Questionnaire) => viewOf(shown, { waiting: 0 }, true);
  diff(project(questionnaire), project(reduce(questionnaire, { kind: "move", by: 1, wrap: true })));
  digest("");
  // Node loads this global on first use.
  performance.now();
}

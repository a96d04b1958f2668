import { readCall } from "../../protocol/call/read-call.ts";
import { resultOf } from "../../protocol/result/result.ts";
import { begin } from "../../server/questionnaire/begin.ts";
import { detailsOf } from "../../server/questionnaire/details.ts";
import { reduce } from "../../server/questionnaire/reduce.ts";
import { secretsOf } from "../../server/questionnaire/secrets.ts";
import { viewOf } from "../../server/questionnaire/view.ts";

const NAMED = {
  down: { kind: "move", by: 1, wrap: true },
  up: { kind: "move", by: -1, wrap: true },
  tab: { kind: "turn", by: 1, wrap: true },
  backTab: { kind: "turn", by: -1, wrap: true },
  right: { kind: "turn", by: 1, wrap: false },
  left: { kind: "turn", by: -1, wrap: false },
  timeOut: { kind: "end", ending: "timedOut" },
};

/** Drives the pure questionnaire as a person would. A number focuses the row that shows it. */
export function openQuestionnaire(call) {
  let questionnaire = begin(readCall(call).call);
  const person = {
    get questionnaire() {
      return questionnaire;
    },
    get view() {
      return viewOf(questionnaire, { waiting: 0 }, true);
    },
    get details() {
      return questionnaire.ending && detailsOf(questionnaire, questionnaire.ending);
    },
    get result() {
      return person.details && JSON.parse(resultOf(person.details, secretsOf(questionnaire.answers)).text);
    },
    do(...events) {
      for (const event of events) {
        const named = typeof event === "number" ? { kind: "focus", row: event - 1 } : (NAMED[event] ?? { kind: event });
        questionnaire = reduce(questionnaire, typeof event === "object" ? event : named);
      }
      return person;
    },
    type: (text) => person.do({ kind: "draft", editor: person.view.editor.id, text }),
    save: (text) => person.do({ kind: "save", editor: person.view.editor.id, text }),
  };
  return person;
}

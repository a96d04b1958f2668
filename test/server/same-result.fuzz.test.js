import fc from "fast-check";
import { expect, test } from "vitest";
import { isCatchAll } from "../../protocol/call/labels.ts";
import { resultOf } from "../../protocol/result/result.ts";
import { promptAt } from "../../server/presenters/dialogs/next-prompt.ts";
import { eventsOf } from "../../server/presenters/dialogs/prompt.ts";
import { begin } from "../../server/questionnaire/begin.ts";
import { detailsOf } from "../../server/questionnaire/details.ts";
import { reduce } from "../../server/questionnaire/reduce.ts";
import { secretsOf } from "../../server/questionnaire/secrets.ts";
import { arbitraryCall } from "../support/arbitrary-call.js";
import { fuzz } from "../support/fuzz.js";
import { openQuestionnaire } from "./open-questionnaire.js";

const words = fc.constantFrom("my own words", "15:00 jk n?", "自分の答え です", "two\nlines of it");
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });

/** What a person wants for one question. With no rows and no text they skip it, or say none. */
function wishFor({ options, multiSelect, allowSkip }, isAlone) {
  const rows = fc.subarray([...options.keys()], multiSelect ? {} : { maxLength: Math.min(1, options.length) });
  return fc
    .record({ rows, text: maybe(words), note: maybe(words), none: fc.boolean() })
    .map((wish) => ({ ...wish, text: multiSelect || wish.rows.length === 0 ? wish.text : undefined }))
    .map((wish) => ({ ...wish, empty: wish.rows.length === 0 && !wish.text, none: wish.none && multiSelect }))
    .filter(({ empty, none }) => !empty || (allowSkip && (none || !isAlone)));
}

const arbitraryVisit = arbitraryCall.chain((call) =>
  fc.record({
    call: fc.constant(call),
    wishes: fc.tuple(...call.questions.map((question) => wishFor(question, call.questions.length === 1))),
    message: call.questions.length > 1 ? maybe(words) : fc.constant(undefined),
    quit: maybe(fc.record({ page: fc.nat(call.questions.length - 1), by: fc.constantFrom("decline", "chat") })),
    host: fc.record({ multiPick: fc.boolean(), notePrompts: fc.boolean(), cancelsFirstBox: fc.boolean() }),
  }),
);

function byPanel({ call, wishes, message, quit, host }) {
  const person = openQuestionnaire(call);
  for (const [page, { rows, text, note, none, empty }] of wishes.entries()) {
    const { options, multiSelect, secret } = call.questions[page];
    person.do("leave");
    if (quit?.page === page) {
      return (quit.by === "chat" ? person.do(options.length + 2, "confirm") : person.do("decline", "decline"))
        .questionnaire;
    }
    for (const row of rows) {
      person.do(row + 1, "select");
      if (secret) continue;
      if (isCatchAll(options[row].label)) person.save(note ?? "");
      else if (note && host.notePrompts) person.do("note").save(note);
    }
    if (text) person.do(options.length + 1, "select").save(text);
    if (empty) person.do(...(none ? [1, "confirm", "confirm"] : ["tab"]));
    else if (multiSelect || !text) person.do("confirm");
  }
  if (message) person.do("message").save(message);
  return person.do("confirm").questionnaire;
}

/** Replies as a person would, from what the dialog shows. */
function replyTo({ kind, dialog }, { place, answers, call }, { wishes, message, quit, host }) {
  const pick = (label) => [dialog.items.findLastIndex((item) => item.label === label)];
  const wish = wishes[place.page];
  if (!wish) return kind === "input" ? message : pick(message && !answers.message ? "Note to assistant" : "Submit");
  const { options, multiSelect } = call.questions[place.page];
  const { rows, text, note, none, empty } = wish;
  if (quit?.page === place.page) {
    if (kind === "input" || quit.by === "decline") return undefined;
    return dialog.many ? [] : pick("Chat about this");
  }
  if (kind === "input") {
    if (/Note on .*\(optional\)|Say what you have in mind/s.test(dialog.title)) return note;
    if (!dialog.body?.includes("Leave it empty for a list")) return text;
    const typable = !host.cancelsFirstBox && !text && !options.some(({ label }) => /[\d１２]/.test(label));
    return typable ? rows.map((row) => row + 1).join(", ") : undefined;
  }
  if (dialog.title.includes("Nothing is sent yet")) return pick("Send it");
  if (dialog.many) return [...rows, ...(text ? [options.length] : [])];
  if (empty) return pick(none ? "Done" : "Skip");
  if (!multiSelect) return text ? pick("Type something.") : rows;
  const unchecked = [...rows, ...(text ? [options.length] : [])].find((row) => !dialog.items[row].selected);
  return unchecked === undefined ? pick("Done") : [unchecked];
}

function byDialogs(visit) {
  let questionnaire = begin(visit.call);
  let place = { kind: "page" };
  for (let dialogs = 0; !questionnaire.ending; dialogs++) {
    if (dialogs > 100) throw new Error("The dialogs go round in circles.");
    const prompt = promptAt({ questionnaire, status: { waiting: 0 }, presenter: visit.host }, place);
    const outcome = prompt.read(replyTo(prompt, questionnaire, visit));
    const { events, next } = eventsOf(outcome, place, questionnaire, questionnaire);
    questionnaire = events.reduce((before, event) => reduce(before, event), questionnaire);
    place = next;
  }
  return questionnaire;
}

test("the same choices give the same result by panel and by dialogs", () => {
  fc.assert(
    fc.property(arbitraryVisit, (visit) => {
      const resultIn = (ended) => resultOf(detailsOf(ended, ended.ending), secretsOf(ended.answers));
      const result = resultIn(byPanel(visit));
      expect(result.details.ending).toBe({ decline: "declined", chat: "redirected" }[visit.quit?.by] ?? "submitted");
      expect(resultIn(byDialogs(visit))).toEqual(result);
    }),
    fuzz(500),
  );
});

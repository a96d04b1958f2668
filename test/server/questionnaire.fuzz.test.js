import fc from "fast-check";
import { expect, test } from "vitest";
import { sendsTheSame } from "../../protocol/answers/sending.ts";
import { resultOf } from "../../protocol/result/result.ts";
import { isDetails, paramsValidators } from "../../protocol/validators.generated.js";
import { diff, patched } from "../../protocol/view.ts";
import { begin } from "../../server/questionnaire/begin.ts";
import { detailsOf } from "../../server/questionnaire/details.ts";
import { secretsOf, withoutSecrets } from "../../server/questionnaire/secrets.ts";
import { isConsistent } from "../../server/questionnaire/state.ts";
import { viewOf } from "../../server/questionnaire/view.ts";
import { arbitraryCall } from "../support/arbitrary-call.js";
import { arbitraryEvents, step } from "../support/arbitrary-events.js";
import { arbitraryIntents, inEditor } from "../support/arbitrary-intents.js";
import { fuzz } from "../support/fuzz.js";
import { serveHere } from "../support/sidecar.js";

const overTheWire = (value) => JSON.parse(JSON.stringify(value));
const view = (questionnaire) => viewOf(questionnaire, { waiting: 0 }, true);

function* play(call, events) {
  let questionnaire = begin(call);
  yield questionnaire;
  for (const event of events) {
    questionnaire = step(questionnaire, event);
    yield questionnaire;
  }
}

function expectValidResult(questionnaire, ending) {
  const details = overTheWire(detailsOf(questionnaire, ending));
  expect(isDetails(details)).toBe(true);
  for (const answer of JSON.parse(resultOf(details, secretsOf(questionnaire.answers)).text).answers) {
    const question = details.questions.find(({ tab }) => tab === answer.tab);
    const picked = answer.answers ?? [answer.answer ?? []].flat();
    expect(picked).toEqual(question.options.map(({ label }) => label).filter((label) => picked.includes(label)));
    expect(picked).toEqual(expect.arrayContaining(Object.keys(answer.notes ?? {})));
    expect(answer).not.toHaveProperty(question.multiSelect ? "answer" : "answers");
    expect(["answer", "answers", "custom", "images", "skipped"].some((field) => field in answer)).toBe(true);
    if ("skipped" in answer || question.secret) expect(answer).not.toHaveProperty("images");
    if ("answer" in answer) expect(answer).not.toHaveProperty("custom");
    if (ending === "submitted" && !question.allowSkip)
      expect(picked.length > 0 || "custom" in answer || "images" in answer).toBe(true);
  }
}

test("any sequence of intents and images keeps the state valid, also as stored, and yields a valid result", () => {
  const property = fc.property(arbitraryCall, arbitraryEvents, (call, events) => {
    const steps = [...play(call, events)];
    expect(
      [...steps, ...steps.map((each) => ({ ...each, answers: withoutSecrets(each) }))].filter(
        (each) => !isConsistent(each),
      ),
    ).toEqual([]);
    const last = steps.at(-1);
    for (const ending of last.ending ? [last.ending] : ["timedOut", "interrupted"]) expectValidResult(last, ending);
  });
  fc.assert(property, fuzz(400));
});

test("without select, confirm or save, no option is ever chosen, and only a text question is answered", () => {
  const property = fc.property(arbitraryCall, arbitraryIntents, (call, intents) => {
    const last = [
      ...play(
        call,
        intents.filter(({ kind }) => !["select", "confirm", "save"].includes(kind)),
      ),
    ].at(-1);
    expect([undefined, "declined"]).toContain(last.ending);
    const typed = intents.some(({ kind }) => kind === "draft");
    const mayBeAnswered = call.questions.filter(({ options }) => typed && options.length === 0).map(({ tab }) => tab);
    const { answers } = JSON.parse(resultOf(detailsOf(last, "declined")).text);
    expect(answers.filter(({ tab }) => !mayBeAnswered.includes(tab))).toEqual([]);
  });
  fc.assert(property, fuzz(200));
});

test("wherever it is sent, `later` and what answers it change no answer and end nothing", () => {
  const answers = [{ kind: "confirm" }, { kind: "save", text: "typed" }, { kind: "leave" }, { kind: "decline" }];
  const property = fc.property(arbitraryCall, arbitraryEvents, (call, events) => {
    for (const before of [...play(call, events)].filter(({ ending }) => !ending)) {
      const offered = step(before, { kind: "later" });
      for (const answer of answers) {
        const after = step(offered, answer);
        const goesOn = ["confirm", "save"].includes(answer.kind);
        expect([after.ending, after.place.later]).toEqual([undefined, goesOn ? "confirmed" : undefined]);
        expect([after.place.page, after.place.editorsOpened]).toEqual([before.place.page, before.place.editorsOpened]);
        expect(sendsTheSame(before, after)).toBe(true);
        if (answer.kind !== "save") expect(after.answers).toBe(before.answers);
      }
    }
  });
  fc.assert(property, fuzz(100));
});

test("a host that applies the patches always holds the sidecar's view, and the view is valid", () => {
  const property = fc.property(arbitraryCall, arbitraryEvents, (call, events) => {
    const views = [...play(call, events)].map(view);
    let held = overTheWire(views[0]);
    for (const [index, next] of views.slice(1).entries()) {
      held = patched(held, overTheWire(diff(views[index], next)));
      expect(held).toStrictEqual(next);
      expect(paramsValidators["view/open"]({ id: "", revision: 0, sequence: 0, view: held })).toBe(true);
      expect(held.rows[held.cursor]).toBeDefined();
    }
  });
  fc.assert(property, fuzz(150));
});

test("so does a strict RFC 6902 host of the real sidecar", async () => {
  const host = await serveHere({
    explains: true,
    listsPending: true,
    handlers: { explain: () => new Promise(() => {}) },
  });
  let keys = 0;
  const visits = [arbitraryCall, arbitraryIntents, fc.boolean()];
  const property = fc.asyncProperty(...visits, async ({ questions }, intents, takesLateAnswer) => {
    const abort = new AbortController();
    const asked = host.ask({ questions }, { signal: abort.signal, key: `${keys++}`, takesLateAnswer });
    await host.waitForView();
    const { id } = host;
    for (const intent of intents) {
      if (!(await host.send(inEditor(intent, host.view)))) {
        if (!host.notifications("view/close").at(-1).pending) break;
        await host.request("waiting/open", { id });
      }
      expect(host.view).toEqual((await host.request("view/sync", { id })).view);
    }
    abort.abort();
    await asked;
  });
  await fc.assert(property, fuzz(20));
});

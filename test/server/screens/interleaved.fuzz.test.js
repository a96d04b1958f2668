// Several screens work one questionnaire. Each only ever adds words to its editor, so every word must stay somewhere.
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { sendsTheSame } from "../../../protocol/answers/sending.ts";
import { readCall } from "../../../protocol/call/read-call.ts";
import { begin } from "../../../server/questionnaire/begin.ts";
import { changeOn, entered, HOST, seenFrom } from "../../../server/questionnaire/places.ts";
import { enterScreen, leaveScreen, reduce } from "../../../server/questionnaire/reduce.ts";
import { isConsistent } from "../../../server/questionnaire/state.ts";
import { viewOf } from "../../../server/questionnaire/view.ts";
import { fuzz } from "../../support/fuzz.js";
import { journalFolder } from "../../support/journal.js";
import { attachScreen, serveHere } from "../../support/sidecar.js";
import { until } from "../../support/until.js";
import { EXTRAS, LAYOUT, NAME } from "../calls.js";

const calls = fc.constantFrom([NAME], [LAYOUT], [EXTRAS], [NAME, LAYOUT], [LAYOUT, EXTRAS, NAME]);
const kinds = (...names) => fc.constantFrom(...names);
const intents = fc.oneof(
  fc.record({ kind: kinds("move", "turn"), by: kinds(-1, 1, 2), wrap: fc.boolean() }),
  fc.record({ kind: kinds("select", "note", "note", "message", "message", "confirm", "later") }),
  fc.record({ kind: kinds("draft", "draft", "save"), adds: kinds(true, true, false) }),
  fc.record({ kind: kinds("draft", "save", "leave", "clear", "reopen"), adds: fc.constant(true) }),
);
const steps = fc.array(fc.record({ screen: fc.nat(2), intent: intents, waits: fc.boolean() }), {
  maxLength: 60,
  size: "max",
});

/** A host's editor: it starts from the view's text, and after that only the person changes it. */
function typist(words) {
  let field;
  return (view, { adds, ...intent }) => {
    if (intent.kind === "reopen") field = undefined;
    else if (view.editor?.id !== field?.id) field = view.editor && { ...view.editor };
    if (!["draft", "save"].includes(intent.kind)) return intent;
    if (!field) return { kind: "touch" };
    if (adds) field.text += ` <${words.push(`<${words.length + 1}>`)}>`;
    return { ...intent, editor: field.id, text: field.text };
  };
}

const textIn = ({ answers }) => JSON.stringify(answers);

test("no word is lost, no screen moves another, and none submits what it has not seen", () => {
  const property = fc.property(calls, steps, (questions, moves) => {
    const screens = [HOST, "a", "b"];
    const words = [];
    const typists = screens.map(() => typist(words));
    const { place, ...begun } = begin(readCall({ questions }).call);
    const first = { ...begun, places: { [HOST]: place } };
    let shared = screens.reduce((all, screen) => entered(all, screen, 0, screens), first);
    const view = (screen) => viewOf(seenFrom(shared, screen), { waiting: 0 }, false);
    const places = () => screens.map(view).map(({ page, cursor, editor }) => ({ page, cursor, editor }));
    const seen = screens.map(() => shared);
    for (const { screen: at, intent, waits } of moves) {
      const [screen, before, state] = [screens[at], places(), shared];
      const event = typists[at](view(screen), intent);
      const edit = (questionnaire) => {
        if (event.kind === "reopen") return enterScreen(leaveScreen(questionnaire));
        return reduce(waits ? reduce(questionnaire, { kind: "sight" }) : questionnaire, event, {
          explains: false,
          picksTexts: at === 1,
        });
      };
      if (waits && event.kind !== "reopen") seen[at] = state;
      const hadSeenAll = sendsTheSame(seen[at], state);
      const isOffered = seenFrom(shared, screen).place.later === "offered";
      shared = changeOn(shared, screen, screens, edit);
      if (hadSeenAll || seenFrom(shared, screen).place.change === "told") seen[at] = shared;
      expect(screens.filter((each) => !isConsistent(seenFrom(shared, each)))).toEqual([]);
      expect(places().toSpliced(at, 1)).toEqual(before.toSpliced(at, 1));
      expect(words.filter((word) => !textIn(shared).includes(word))).toEqual([]);
      if (event.kind === "later" || (isOffered && ["confirm", "save", "leave"].includes(event.kind))) {
        expect([sendsTheSame(state, shared), shared.ending]).toEqual([true, undefined]);
      }
      if (shared.ending === "submitted") expect(hadSeenAll).toBe(true);
      if (shared.ending) break;
    }
  });
  fc.assert(property, fuzz(300));
});

test("on a real sidecar, intents that cross give one result, which every screen is told of", async () => {
  const host = await serveHere({ screenName: "0", listsWaiting: true });
  const screens = [host, await attachScreen(host, { screenName: "1" }), await attachScreen(host, { screenName: "2" })];
  let round = 0;
  const property = fc.asyncProperty(calls, steps, async (questions, moves) => {
    const asked = host.ask({ questions }, { key: `${++round}` });
    await Promise.all([host.waitForView(), ...screens.slice(1).map((screen) => screen.open())]);
    const { id } = host;
    const [words, taken] = [[], []];
    async function work(screen, at) {
      const type = typist(words);
      const own = moves.filter((move) => move.screen === at && move.intent.kind !== "reopen");
      const toTheEnd = Array(12)
        .fill([{ kind: "leave" }, { kind: "decline" }, { kind: "decline" }])
        .flat();
      for (const intent of [...own.map((move) => move.intent), ...toTheEnd]) {
        if (screen.id !== id) return;
        const sent = type(screen.view, intent);
        const isTaken = await screen.request("intent", { id, intent: sent }).then(
          () => true,
          ({ code }) => code !== -32602 && expect.unreachable(`An intent failed with ${code}.`),
        );
        if (isTaken) taken.push(...(sent.text?.match(/<\d+>/g) ?? []));
      }
    }
    await Promise.all(screens.map(work));
    const { ending, answeredOn } = (await asked).details;
    const closings = (screen) => screen.notifications("view/close").filter((closed) => closed.id === id);
    await until(() => screens.every((screen) => closings(screen).length > 0));
    expect(screens.map((screen) => closings(screen).map(({ sentText: _, ...closed }) => closed))).toEqual(
      screens.map((_, at) => [{ id, ending, answeredOn: `${at}` === answeredOn ? undefined : answeredOn }]),
    );
    const stored = textIn(JSON.parse(readFileSync(`${journalFolder(host.scratch)}/${id}.json`, "utf8")));
    expect(taken.filter((word) => !stored.includes(word))).toEqual([]);
  });
  await fc.assert(property, { ...fuzz(40), endOnFailure: true });
});

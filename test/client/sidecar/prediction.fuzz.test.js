// The mirror moves the cursor before the sidecar has. What it shows must be what the reducer comes to.
import { setImmediate as nextTurn } from "node:timers/promises";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { ViewMirror } from "../../../client/sidecar/view-mirror.ts";
import { readCall } from "../../../protocol/call/read-call.ts";
import { diff, predictedCursor } from "../../../protocol/view.ts";
import { begin } from "../../../server/questionnaire/begin.ts";
import { reduce } from "../../../server/questionnaire/reduce.ts";
import { viewOf } from "../../../server/questionnaire/view.ts";
import { arbitraryCall } from "../../support/arbitrary-call.js";
import { arbitraryEvents, step } from "../../support/arbitrary-events.js";
import { arbitraryIntents, inEditor } from "../../support/arbitrary-intents.js";
import { fuzz } from "../../support/fuzz.js";

const view = (questionnaire) => JSON.parse(JSON.stringify(viewOf(questionnaire, { waiting: 0 }, true)));
const move = (by, wrap = true) => ({ kind: "move", by, wrap });
const MOVES = [move(1), move(-1), move(5, false), move(-5, false), ...[0, 2, 7].map((row) => ({ kind: "focus", row }))];

test("a predicted move changes the cursor as the reducer does, and nothing else", () => {
  let predictions = 0;
  const property = fc.property(arbitraryCall, arbitraryEvents, (call, events) => {
    let questionnaire = begin(call);
    for (const event of events) {
      const before = view(questionnaire);
      for (const intent of MOVES) {
        const cursor = predictedCursor(before, intent);
        if (cursor === undefined) continue;
        predictions++;
        expect(view(reduce(questionnaire, intent))).toEqual({ ...before, cursor });
      }
      questionnaire = step(questionnaire, event);
      if (questionnaire.ending) return;
    }
  });
  fc.assert(property, fuzz(60));
  expect(predictions).toBeGreaterThan(0);
});

/** A mirror whose sidecar takes the oldest intent only when `serve` is called: the patch, then the reply. */
async function slowlyServed(call) {
  let questionnaire = begin(call);
  const opened = { id: "view", view: view(questionnaire), revision: 0, sequence: 0 };
  const mirror = new ViewMirror(opened, { progressed() {}, warn: expect.unreachable });
  const waiting = [];
  await mirror.connect({ request: (_, { intent }) => new Promise((reply) => waiting.push({ intent, reply })) }, opened);
  let revision = 0;
  async function serve() {
    const { intent, reply } = waiting.shift();
    const before = view(questionnaire);
    questionnaire = reduce(questionnaire, intent);
    mirror.apply({ revision: ++revision, patch: diff(before, view(questionnaire)) });
    reply();
    await nextTurn();
  }
  return { mirror, waiting, serve };
}

test("however late the replies come, the mirror shows what all the keys so far lead to", async () => {
  const served = fc.infiniteStream(fc.nat(2));
  const property = fc.asyncProperty(arbitraryCall, arbitraryIntents, served, async (call, intents, counts) => {
    const { mirror, waiting, serve } = await slowlyServed(call);
    let expected = begin(call);
    for (const intent of intents.flatMap((given, index) => [given, MOVES[index % MOVES.length]])) {
      const before = mirror.view;
      const addressed = inEditor(intent, before);
      expected = reduce(expected, addressed);
      if (expected.ending) return;
      void mirror.send(addressed);
      // As the panel does, wait for an intent that was not predicted.
      if (mirror.view === before) while (waiting.length > 0) await serve();
      expect(mirror.view).toEqual(view(expected));
      for (let left = counts.next().value; left > 0 && waiting.length > 0; left--) {
        await serve();
        expect(mirror.view).toEqual(view(expected));
      }
    }
  });
  await fc.assert(property, fuzz(40));
});

test("the patch that confirms a move asks for no second paint", async () => {
  const { mirror, serve } = await slowlyServed(readCall({ question: "Which?", options: ["A", "B", "C"] }).call);
  mirror.onChange = vi.fn();
  void mirror.send(move(1));
  void mirror.send(move(1));
  expect(mirror.view.cursor).toBe(2);
  await serve();
  await serve();
  expect(mirror.view.cursor).toBe(2);
  expect(mirror.onChange).not.toHaveBeenCalled();
});

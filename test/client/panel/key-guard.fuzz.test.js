// A typist and a stream of questionnaires, on a simulated clock. Each key is labelled with what the typist meant it for.
import fc from "fast-check";
import { expect, test } from "vitest";
import { KeyGuard } from "../../../client/panel/input/key-guard.ts";
import { PASTE } from "../../../client/panel/input/press-queue.ts";
import { fuzz, scaled } from "../../support/fuzz.js";

const HOST = "the host";
const ENTER = { key: "enter", text: "\r", decides: true };
const ESC = { key: "escape", decides: true };
const DOWN = { key: "down", decides: false };
const LETTER = { key: "a", text: "a", decides: false };
const between = (min, max) => fc.integer({ min, max });

/** A gesture is its presses, each `after` the one before. Once it has begun, the typist does not look up. */
const pressed = (key, after = 0) => ({ ...key, after });
const repeated = (key, after) => ({ ...key, after, isRepeat: true });
const decidingKey = fc.constantFrom(ENTER, ENTER, ESC);
const run = (key, gaps) => gaps.map((gap, at) => pressed(key, at === 0 ? 0 : gap));
const thenEnter = (key, gaps) => [...run(key, gaps.slice(1)), pressed(ENTER, gaps[0])];
const GESTURES = {
  press: decidingKey.map((key) => [pressed(key)]),
  doublePress: fc.tuple(decidingKey, between(60, 240)).map(([key, gap]) => [pressed(key), pressed(key, gap)]),
  hold: fc
    .tuple(decidingKey, between(250, 660), fc.array(between(25, 90), { minLength: 1, maxLength: 60 }))
    .map(([key, delay, gaps]) => [pressed(key), repeated(key, delay), ...gaps.map((gap) => repeated(key, gap))]),
  sentence: fc.array(between(40, 930), { minLength: 2, maxLength: 14 }).map((gaps) => thenEnter(LETTER, gaps)),
  pick: fc.array(between(80, 240), { minLength: 2, maxLength: 4 }).map((gaps) => thenEnter(DOWN, gaps)),
  fiveASecond: between(2, 5).map((count) => run(ENTER, Array(count).fill(200))),
};

/** `pause` passes before the typist looks at the screen, and `lag` between that look and the first key. */
const acts = (pause) =>
  fc.array(fc.record({ pause, lag: between(0, 690), presses: fc.oneof(...Object.values(GESTURES)) }), {
    minLength: 1,
    maxLength: 8,
  });
const questionnaires = fc.array(
  fc.record({
    after: between(0, 2500),
    paintsIn: between(0, 400),
    pages: between(1, 4),
    isText: fc.boolean(),
    /** It times out, or its asker dies. */
    lasts: fc.option(between(50, 5000), { nil: Infinity }),
  }),
  { minLength: 1, maxLength: 8 },
);
/** Someone who is about to type at the host notices a change of the screen within this time. */
const NOTICES_MS = 240;

/** Gives every press, with who got it. `readsFor` makes the typist wait until a question has stood that long. */
function simulate(arrivals, script, readsFor = 0) {
  const guard = new KeyGuard((text) => ({ key: PASTE, text, decides: false }), true);
  let arrivesAt = 0;
  const queue = arrivals.map((each, id) => {
    arrivesAt += each.after;
    return { ...each, id, arrivesAt, text: "" };
  });
  const todo = [...script];
  const presses = [];
  let [shown, coming, looksAt] = [undefined, [], todo[0].pause];

  function runHost(now) {
    if (!guard.isTaken) shown = undefined;
    if (!shown && queue[0]?.arrivesAt <= now && now >= Math.max(guard.quietAt, guard.expectedUntil)) {
      shown = queue.shift();
      shown.paintedAt = now + shown.paintsIn;
      guard.show(now, false);
    }
    if (now === shown?.paintedAt) guard.painted(now);
    if (shown && !shown.isOver && now >= shown.paintedAt + shown.lasts) {
      shown.isOver = true;
      guard.expect(now, false);
      guard.withdraw(now, shown.isText ? shown.text : undefined, false);
    }
  }

  function runTypist(now) {
    const seen = shown && !shown.isOver && now >= shown.paintedAt ? shown : undefined;
    const isReading = shown && (!seen || now < seen.paintedAt + readsFor);
    if (coming.length === 0 && todo.length > 0 && now >= looksAt && !(readsFor > 0 && isReading)) {
      const { lag, presses: gesture } = todo.shift();
      let at = now + (seen ? lag : Math.min(lag, NOTICES_MS));
      coming = gesture.map((press) => {
        at += press.after;
        return { ...press, at, meantFor: seen?.id ?? HOST, target: seen };
      });
      looksAt = at + (todo[0]?.pause ?? 0);
    }
    if (coming[0]?.at !== now) return;
    presses.push(coming[0]);
    guard.press(coming.shift(), now, shown?.isText ?? false);
  }

  function deliver(now) {
    for (let next = guard.next(now); next; next = guard.next(now)) {
      const { press, owner } = next;
      press.wasOpen = press.target !== undefined && !press.target.isOver;
      press.gotBy = owner === "questionnaire" ? shown.id : owner === "host" ? HOST : undefined;
      press.counted = owner === "questionnaire" && !shown.isOver;
      if (!press.counted) continue;
      if (!press.decides) shown.text += press.text ?? "";
      else if (press.key === ESC.key || --shown.pages === 0) {
        shown.isOver = true;
        guard.end(now);
      }
    }
  }

  for (let now = 0; todo.length > 0 || coming.length > 0 || guard.wakeAt !== undefined; now++) {
    runHost(now);
    runTypist(now);
    deliver(now);
  }
  return presses;
}

test("no key counts for a questionnaire that the typist had not seen, and no repeat counts at all", () => {
  let counted = 0;
  fc.assert(
    fc.property(questionnaires, acts(between(300, 3000)), (arrivals, script) => {
      const taken = simulate(arrivals, script).filter((press) => press.counted);
      counted += taken.length;
      expect(taken.filter(({ gotBy, meantFor, isRepeat }) => gotBy !== meantFor || isRepeat)).toEqual([]);
    }),
    fuzz(400),
  );
  expect(counted).toBeGreaterThan(scaled(400));
});

test("the repeats and second presses of a key that a questionnaire took never reach the host", () => {
  fc.assert(
    fc.property(questionnaires, acts(between(300, 3000)), (arrivals, script) => {
      const presses = simulate(arrivals, script);
      const leaked = presses.filter((press, at) => {
        const before = presses[at - 1];
        const isAgain = press.after > 0 && press.decides && press.key === before.key;
        return isAgain && press.gotBy === HOST && before.gotBy !== HOST && before.target?.isOver;
      });
      expect(leaked).toEqual([]);
    }),
    fuzz(400),
  );
});

test("someone who reads each question for a second loses no key, nor the rest of a sentence if it is withdrawn", () => {
  fc.assert(
    fc.property(questionnaires, acts(between(1000, 3000)), (arrivals, script) => {
      // Two presses as close as a key's repeats can't be told from them.
      const byHand = (press) => (press.after > 0 && !press.isRepeat ? { ...press, after: press.after + 60 } : press);
      const unhurried = script.map((act) => ({ ...act, presses: act.presses.map(byHand) }));
      const presses = simulate(arrivals, unhurried, 1000);
      const lost = presses.filter((press, at) => {
        const goesOn = press.after > 0 && press.text === "a" && presses[at - 1].gotBy === press.meantFor;
        return !press.isRepeat && (press.wasOpen || (goesOn && press.target?.isText)) && press.gotBy !== press.meantFor;
      });
      expect(lost).toEqual([]);
    }),
    fuzz(400),
  );
});

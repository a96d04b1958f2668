import { expect, test } from "vitest";
import { readOrRefuse } from "../../protocol/call/read-call.ts";

const callWith = (onCall, onFirst, onSecond) => ({
  ...onCall,
  questions: [
    { question: "First?", ...onFirst },
    { question: "Second?", ...onSecond },
  ],
});

const GOES_ON = [
  { wait: false },
  { wait: " False " },
  { wait: "no" },
  { wait: 0 },
  { blocking: false },
  { async: true },
  { async: "true" },
  { nonBlocking: true },
  { non_blocking: 1 },
  { wait: false, async: true },
  { wait: false, async: null },
  { wait: "none", async: true },
];
const WAITS = [
  {},
  { wait: true },
  { wait: null },
  { blocking: true },
  { async: false },
  { wait: false, blocking: true },
  { wait: false, async: false },
  { wait: true, nonBlocking: true },
  ...["maybe", 30, { seconds: 5 }, [false]].flatMap((value) => [
    { wait: value },
    { async: value },
    { wait: value, async: true },
    { wait: false, async: value },
  ]),
];

function expectWait(raw, wait) {
  const call = readOrRefuse(raw);
  expect(call.wait).toBe(wait);
  expect(JSON.stringify(readOrRefuse(call))).toBe(JSON.stringify(call));
}

test.each([...GOES_ON.map((said) => [said, false]), ...WAITS.map((said) => [said, undefined])])(
  "%j reads as wait: %s, on a call, on a lone question and on every question",
  (said, wait) => {
    expectWait(callWith(said), wait);
    expectWait({ question: "Only?", ...said }, wait);
    expectWait(callWith({}, said, said), wait);
    expectWait(JSON.stringify({ arguments: callWith(said) }), wait);
  },
);

test.each([
  ["only one question says so", [{}, { wait: false }, {}]],
  ["a question disagrees with the call", [{ wait: false }, {}, { blocking: true }]],
  ["a question is unclear", [{ wait: false }, { wait: "if you can" }, {}]],
  ["the call disagrees with every question", [{ wait: true }, { wait: false }, { async: true }]],
])("it waits when %s", (_, places) => expectWait(callWith(...places), undefined));

test("a question may repeat what the call says", () => expectWait(callWith({ wait: false }, { async: true }), false));

test("it is no part of the questions, so a call that waits can be the same as one that did not", () => {
  const said = { wait: false };
  expect(readOrRefuse(callWith({}, said, said)).questions).toStrictEqual(readOrRefuse(callWith()).questions);
});

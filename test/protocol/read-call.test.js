import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readCall } from "../../protocol/read-call/index.ts";
import { arbitraryCall } from "../support/arbitrary-call.js";
import { fuzz } from "../support/fuzz.js";

const cases = JSON.parse(readFileSync(new URL("../fixtures/calls.json", import.meta.url), "utf8"));

test.each(cases.filter((each) => each.means))("$name", ({ call, means }) => {
  const questions = means.questions.map((each) => ({ options: [], multiSelect: false, allowSkip: true, ...each }));
  expect(readCall(call)).toStrictEqual({ kind: "call", call: { questions } });
});
test.each(cases.filter((each) => each.refused))("$name is refused", ({ call }) => {
  expect(readCall(call).kind).toBe("refused");
});
test("reading a read call changes nothing", () => {
  fc.assert(
    fc.property(arbitraryCall, (call) => void expect(readCall(call)).toStrictEqual({ kind: "call", call })),
    fuzz(200),
  );
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { readCall, readOutline } from "../../protocol/call/read-call.ts";
import { readReply } from "../../protocol/call/read-reply.ts";
import { SPELLINGS } from "../../protocol/call/spellings.ts";
import { Call } from "../../protocol/schemas/call.ts";
import { arbitraryCall, arbitraryText } from "../support/arbitrary-call.js";
import { fuzz } from "../support/fuzz.js";

const name = fc.constantFrom(...Object.values(SPELLINGS).flat(), "__proto__", "toString", "0");
const key = fc.oneof(
  { weight: 4, arbitrary: name },
  { weight: 1, arbitrary: fc.tuple(name, fc.nat(2), name).map(([list, index, field]) => `${list}[${index}].${field}`) },
);
const word = fc.constantFrom("", "true", "1", "null", "text", "multi", "yesno", "Q1", "Other", "a (Recommended)", "[{");
const { garble } = fc.letrec((tie) => ({
  garble: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(word, arbitraryText, fc.nat(3), fc.double(), fc.boolean(), fc.constant(null)),
    fc.array(tie("garble"), { maxLength: 3 }),
    fc.dictionary(key, tie("garble"), { maxKeys: 4 }),
    tie("garble").map((value) => JSON.stringify(value)),
  ),
}));

/** Valid calls with a few fields overwritten, which reach deeper than pure noise does. */
const damagedCall = fc
  .tuple(arbitraryCall, fc.array(fc.tuple(fc.nat(), key, garble), { minLength: 1, maxLength: 2 }))
  .map(([valid, edits]) => {
    const call = structuredClone(valid);
    const objects = [call, ...call.questions, ...call.questions.flatMap(({ options }) => options)];
    for (const [at, field, value] of edits) {
      Object.defineProperty(objects[at % objects.length], field, { value, enumerable: true, configurable: true });
    }
    return call;
  });

function expectSound(raw) {
  const reading = readCall(raw);
  const outline = readOutline(raw);
  if (reading.kind === "refused") {
    expect(reading.problems.length).toBeGreaterThan(0);
    return;
  }
  expect(Call.parse(reading.call)).toStrictEqual(reading.call);
  // As text, since that is how the sidecar tells whether a call is the one that it saved.
  expect(JSON.stringify(readCall(JSON.parse(JSON.stringify(reading.call))))).toBe(JSON.stringify(reading));
  expect(outline).toEqual(reading.call.questions.map(({ tab, question }) => ({ tab, question })));
}

test("anything is refused, or read as a valid call that reads as itself", () => {
  const anything = fc.oneof(garble, damagedCall, fc.jsonValue());
  fc.assert(fc.property(anything, expectSound), fuzz(1000));
});

const PIECES = [
  ...["</question>", "</context>", "</parameter>", "</invoke>", "</b>", "<question>", "<context>", "<options>"],
  ...["options", "context", "tab", "title", "size"].map((field) => `<parameter name="${field}">`),
  ...["\\n", "\\n\\n", "\n", " ", "- ", "`", '"', "Go?", "a", '["a","b"]', "["],
];
const markup = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 8 }).map((pieces) => pieces.join(""));
const marked = (...fields) => fc.dictionary(fc.constantFrom(...fields), markup, { minKeys: 1 });

test("a call with leaked tags and escaped line breaks reads as itself", () => {
  const question = marked("question", "prompt", "context", "description", "tab", "reason", "placeholder");
  const call = fc.oneof(
    question,
    fc
      .tuple(question, marked("title", "description", "message"))
      .map(([only, rest]) => ({ ...rest, questions: [only] })),
  );
  fc.assert(fc.property(call, expectSound), fuzz(2000));
});

test("an option that the question recommends reads as itself", () => {
  expectSound({ question: "Which?", options: [{ label: "a", value: 1, action: { mode: "plan" } }], recommended: 0 });
});

const isContainer = (value) => typeof value === "object";

function flattened(value, path) {
  if (!isContainer(value)) return [[path, value]];
  const step = (field) => (Array.isArray(value) ? `${path}[${field}]` : `${path}${path && "."}${field}`);
  return Object.entries(value).flatMap(([field, child]) => flattened(child, step(field)));
}

function encoded(value) {
  if (!isContainer(value)) return value;
  const entries = Object.entries(value).map(([field, child]) => [field, encoded(child)]);
  return JSON.stringify(Array.isArray(value) ? entries.map(([, child]) => child) : Object.fromEntries(entries));
}

test("a call means the same flattened, encoded at every level, or inside a reply", () => {
  const property = fc.property(arbitraryCall, (call) => {
    const reading = { kind: "call", call };
    expect(readCall(Object.fromEntries(flattened(call, "")))).toStrictEqual(reading);
    expect(readCall(encoded(call))).toStrictEqual(reading);
    expect(readReply(`Sure:\n\`\`\`json\n${JSON.stringify(call, null, 1)}\n\`\`\`\nDone.`)).toStrictEqual(reading);
  });
  fc.assert(property, fuzz(150));
});

test("a reply that is cut short never passes for a smaller call", () => {
  const property = fc.property(arbitraryCall, fc.nat(), (call, cut) => {
    const json = JSON.stringify(call);
    expect(readReply(json.slice(0, cut % json.length)).kind).toBe("refused");
  });
  fc.assert(property, fuzz(150));
});

import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { bareLabel } from "../../protocol/call/labels.ts";
import { readCall, readOutline } from "../../protocol/call/read-call.ts";
import { LIMITS } from "../../protocol/constants.ts";

const cases = JSON.parse(readFileSync(new URL("../fixtures/calls.json", import.meta.url), "utf8"));

const spelledOut = (question) => ({ options: [], multiSelect: false, allowSkip: true, ...question });
const one = (fields) => ({ questions: [{ question: "Which?", options: ["a", "b"], ...fields }] });
const [a, b] = [{ label: "a" }, { label: "b" }];
const WHICH = spelledOut({ question: "Which?", tab: "Q1", options: [a, b] });
const B_RECOMMENDED = { options: [a, { ...b, recommended: true }] };
const times = (length, make) => Array.from({ length }, (_, index) => make(index));

function read(raw) {
  const reading = readCall(raw);
  expect(reading.problems).toBeUndefined();
  return reading.call;
}

const problemsOf = (raw) => (readCall(raw).problems ?? []).map(({ path, message }) => `${path}: ${message}`);
const expectProblems = (raw, ...patterns) =>
  expect(problemsOf(raw)).toEqual(patterns.map((each) => expect.stringMatching(each)));

describe("calls that models have sent", () => {
  test.each(cases.filter((each) => each.means))("$name", ({ call, means }) => {
    expect(read(call)).toStrictEqual({ questions: means.questions.map(spelledOut) });
    expect(read(call)).toStrictEqual(read(means));
  });

  const REFUSALS = {
    "no questions": [/^questions: There is nothing to ask/],
    "no text": [/^questions\[0\]: The question has no text/],
    "an empty option": [/^questions\[0\].options\[0\]: The option has no label/],
    "a built-in row": [/^questions\[0\].options\[1\]: "Other" is built in/],
    "one label twice": [/^questions\[0\].options\[1\]: The label "Redis" repeats that of option 0/],
    "one question twice": [/^questions\[1\]: This question repeats questions\[0\]/],
    "recommendation out of range": [/^questions\[0\].recommended: Index 2 is out of range.*the last is 1/],
    "two recommendations in a single-select": [/^questions\[0\]: .*Recommend exactly one/],
    "JSON cut short": [/^questions: This string is broken or cut-off JSON/],
    "three problems": [/^questions\[0\].options\[1\]/, /^questions\[1\]: /, /^questions\[2\].options\[1\]/],
  };
  test.each(cases.filter((each) => each.refused))("$name is refused", ({ name, call }) => {
    expectProblems(call, ...REFUSALS[name]);
  });
});

describe("a question", () => {
  test.each([
    ["names in any case", { multi_select: "True", "Allow-Skip": 0 }, { multiSelect: true, allowSkip: false }],
    ["type multi", { type: "multi", multiSelect: false }, { multiSelect: true }],
    ["type text, whatever else it has", { type: "text", multi: true }, { options: [] }],
    ["yes or no in the model's own words", { type: "yesno" }, {}],
    ["choices for options", { options: [], choices: ["a", "b"] }, {}],
    ["options as a JSON string", { options: '["a", {"label": "b"}]' }, {}],
    ["each option as a JSON string", { options: ['{"label":"a"}', '{"title":"b"}'] }, {}],
    ["options keyed by index", { options: { 0: "a", 1: "b" } }, {}],
    ["flattened options", { options: null, "options.0": "a", "options[1][label]": "b" }, {}],
    ["one object for options", { options: a }, { options: [a] }],
    ["an option's fields left blank", { options: [{ ...a, description: " ", preview: "" }, b] }, {}],
    ["numbers as options", { options: [0, 8080] }, { options: [{ label: "0" }, { label: "8080" }] }],
    ["a value for a label", { options: [{ value: 0 }] }, { options: [{ label: "0", value: 0 }] }],
    ["a preview as lines", { options: [{ ...a, preview: ["x", "y"] }] }, { options: [{ ...a, preview: "x\ny" }] }],
    ["a context and a preview", { context: "Why", preview: "┌┐" }, { context: "Why\n\n┌┐" }],
    ["a numeric id", { id: 7 }, { id: 7, tab: "7" }],
    ["a line break in a tab", { tab: "two\r\n lines\n" }, { tab: "two lines" }],
    ["a tab that shows nothing", { tab: "\x1b[0m" }, {}],
    ["every field filled with nothing", { tab: "", id: "", context: " ", reason: "", recommended: false }, {}],
    ["an index as a string", { recommended: "1" }, B_RECOMMENDED],
    ["a label for an index", { recommended: "b" }, B_RECOMMENDED],
    ["an index that counts a null", { options: ["a", null, "b"], recommended: [2] }, B_RECOMMENDED],
    ["one option recommended in two ways", { ...B_RECOMMENDED, recommended: 1 }, B_RECOMMENDED],
    ["a recommendation as a JSON string", { recommendation: '{"optionIndices":"[1]"}' }, B_RECOMMENDED],
    ["a flattened recommendation", { "recommendation.optionIndices[0]": "1" }, B_RECOMMENDED],
    ["a selection mode", { selectionMode: "multi_select" }, { multiSelect: true }],
    ["a selection mode of one", { selection_mode: "single_select" }, {}],
    ["a placeholder, on one line", { placeholder: "such as\nv1.2" }, { placeholder: "such as v1.2" }],
    ["a placeholder that is no text", { placeholder: { text: "x" }, inputPlaceholder: true }, {}],
    ["isSecret", { isSecret: true }, { secret: true }],
    ["sensitive, as a string", { sensitive: "true" }, { secret: true }],
    ["type password", { type: "password" }, { secret: true }],
    ["format password", { format: "password" }, { secret: true }],
    ["two words for secret that disagree", { secret: false, is_secret: true }, { secret: true }],
    ["no secret", { isSecret: false, format: "email" }, {}],
    ["a title beside its prompt", { question: null, prompt: "Which?", title: "Queue" }, { tab: "Queue" }],
    ["a title beside its id", { title: "Queue", id: "q" }, { tab: "Queue", id: "q" }],
    ["a title beside its tab", { title: "Queue", tab: "Q" }, { tab: "Q" }],
    ["a title for its text", { question: null, title: "Which?" }, {}],
    ["a title that is no text", { title: { en: "Queue" } }, {}],
    ["a label that repeats its text", { label: "Which?" }, { tab: "Which?" }],
    ["a reason of 500 emoji", { reason: "👍".repeat(500) }, { reason: "👍".repeat(500) }],
  ])("may have %s", (_, fields, meaning) => {
    expect(read(one(fields))).toStrictEqual({ questions: [{ ...WHICH, ...meaning }] });
  });

  test.each([
    ["a repeated recommendation", { multi: true, recommended: [1, 1] }, /recommended\[1\]: .*twice/],
    ["a negative index", { recommended: -1 }, /Index -1 is out of range/],
    ["a recommendation of no option", { recommended: "c" }, /"c" names no option/],
    ["a recommendation and no options", { options: [], recommended: 0 }, /Add options/],
    ["two recommended labels", { options: ["a (Recommended)", "b (recommended)"] }, /exactly one/],
    ["a long reason", { recommendation: { reason: "x".repeat(501) } }, /recommendation.reason: .*over 500/],
    ["options in a sentence", { options: "a, b" }, /options: This is not a list/],
    ["an option that is cut short", { options: ['{"label":"a'] }, /options\[0\]: .*cut-off JSON/],
    ["a word for a boolean", { multiSelect: "maybe" }, /multiSelect: .*true or false/],
    ["a word for secret, which must not be shown by mistake", { isSecret: "very" }, /isSecret: .*true or false/],
    ["an object for text", { context: { why: "x" } }, /context: .*Send a string/],
    ["text that shows nothing", { question: "\x1b[2J" }, /has no text/],
  ])("is refused for %s", (_, fields, pattern) => {
    expectProblems(one(fields), pattern);
  });

  test("an action is kept only when it names a mode to switch to", () => {
    const actions = [
      { type: "mode-switch", mode: "plan" },
      '{"mode":"code"}',
      { mode: "" },
      { type: "run", mode: "x" },
    ];
    const { options } = read(one({ options: actions.map((action, label) => ({ label, action })) })).questions[0];
    const switchTo = (mode) => ({ type: "mode-switch", mode });
    expect(options.map(({ action }) => action)).toEqual([switchTo("plan"), switchTo("code"), undefined, undefined]);
  });
});

describe("labels", () => {
  test("stay as the model wrote them, even when they look like code or differ only in case", () => {
    const labels = [" a ", "A", "\x1b[31mred", "[1, 2]", '{"a": 1}', "[x] done", "__proto__", "Other people", "null"];
    expect(read(one({ options: labels })).questions[0].options).toEqual(labels.map((label) => ({ label })));
  });

  test.each(["OTHER.", "type something", "Chat about this.", "Other…", " Oth\u200ber\x1b[0m", "Other (Recommended)"])(
    "%j passes for a built-in row",
    (label) => expectProblems(one({ options: ["a", label] }), /options\[1\]: .* is built in/),
  );

  test.each(["é a ", "\x1b[1mé a", "e\u0301 a", "é\u00a0a", "é\na", "é a\u200b", "é a (Recommended)"])(
    "%j looks like its other-extension",
    (label) => expectProblems(one({ options: ["é a", label] }), /options\[1\]: .* repeats/),
  );

  test.each(["", " \n", "\x1b[2J", "\u200b"])("%j is no label", (label) => {
    expectProblems(one({ options: [label] }), /has no label/);
  });

  test("a screen can drop the word Recommended, unless it is the whole label", () => {
    expect(["SQS (Recommended) ", "SQS", "(Recommended)"].map(bareLabel)).toEqual(["SQS", "SQS", "(Recommended)"]);
  });

  test.each([
    ["Worktree (recommended) - light", "Worktree - light"],
    ["Worktree (Recommended): light", "Worktree: light"],
    ["(Recommended) Worktree", "Worktree"],
    ["[RECOMMENDED] - Worktree", "Worktree"],
    ["Worktree (empfohlen)", "Worktree"],
    ["工作树（推荐）", "工作树"],
  ])("%j is recommended, and is shown as %j", (label, shown) => {
    expect(read(one({ options: ["a", label] })).questions[0].options).toEqual([a, { label, recommended: true }]);
    expect(bareLabel(label)).toBe(shown);
  });

  test.each(["Copy (not recommended)", "Recommended settings", "Drop `(recommended)` from labels"])(
    "%j is not recommended",
    (label) => {
      expect(read(one({ options: [label] })).questions[0].options).toEqual([{ label }]);
      expect(bareLabel(label)).toBe(label);
    },
  );

  test("a problem that quotes one is short and clean", () => {
    const label = `\x1b]0;x\x07${"long".repeat(999)}`;
    expectProblems(one({ options: [label, label] }), /^[ -~…]{0,200}$/);
  });
});

describe("the whole call", () => {
  const [question] = one().questions;
  test.each([
    ["a bare array", [question]],
    ["one object for questions", { questions: question }],
    ["an object for question", { question }],
    ["wrapped in arguments", { arguments: JSON.stringify(one()) }],
    ["encoded twice", JSON.stringify(JSON.stringify(one()))],
    ["fenced", `\`\`\`json\n${JSON.stringify(one())}\n\`\`\``],
    ["a list with a null", { questions: [null, JSON.stringify(question)] }],
    ["flattened and counted from 1", { "questions[1].question": "Which?", "questions[1].options": ["a", "b"] }],
    ["partly flattened", { questions: ["Which?"], "questions[0].options": ["a", "b"] }],
    ["one question with its options beside it", { questions: "Which?", options: ["a", "b"] }],
  ])("may be %s", (_, call) => {
    expect(read(call)).toStrictEqual({ questions: [WHICH] });
  });

  test("a plain question may start with a bracket", () => {
    expect(read({ questions: ["[db] Which?", "{name} or not?"] }).questions).toHaveLength(2);
  });

  test("a made-up tab never takes a real one's name", () => {
    const tabs = [undefined, "db", "db", "db-2", "Q1"];
    const { questions } = read({ questions: tabs.map((tab, index) => ({ question: `${index}?`, tab })) });
    expect(questions.map(({ tab }) => tab)).toEqual(["Q1-2", "db", "db-3", "db-2", "Q1"]);
  });

  test("one text may be asked twice with different contexts", () => {
    expect(read({ questions: ["x", "y"].map((context) => ({ ...question, context })) }).questions).toHaveLength(2);
  });

  test("a time-out may be a string, and zero means none", () => {
    const timeouts = ["30", "30s", 0.5, 0, -1, ""].map((timeoutSeconds) => read({ ...one(), timeoutSeconds }));
    expect(timeouts.map((call) => call.timeoutSeconds)).toEqual([30, 30, 0.5, undefined, undefined, undefined]);
    expectProblems({ ...one(), timeoutSeconds: "soon" }, /^timeoutSeconds: This is not a number/);
  });

  test.each([
    [
      { title: "Set\nup", description: "Two steps." },
      { title: "Set up", description: "Two steps." },
    ],
    [
      { header: "Setup", context: "Why", message: "How" },
      { title: "Setup", description: "Why\n\nHow" },
    ],
    [{ title: " ", description: { text: "x" } }, {}],
  ])("%j beside the questions is the heading %j", (fields, heading) => {
    expect(read({ ...one(), ...fields })).toStrictEqual({ ...heading, questions: [WHICH] });
  });

  test("a call that is its one question shows its title and description once", () => {
    const call = { ...question, title: "Queue", description: "Why" };
    expect(read(call)).toStrictEqual({ questions: [{ ...WHICH, tab: "Queue", context: "Why" }] });
    expect(read({ ...call, tab: "Q" })).toStrictEqual({
      title: "Queue",
      questions: [{ ...WHICH, tab: "Q", context: "Why" }],
    });
  });

  test("isSecret beside the questions holds for each", () => {
    const { questions } = read({ questions: ["User?", "Password?"], isSecret: true });
    expect(questions.map(({ secret }) => secret)).toEqual([true, true]);
  });

  test("the outline of a call that is still arriving has the questions that have a text", () => {
    const questions = [{ prompt: "Which?", title: "Queue", options: [{}] }, "Why?", { tab: "Later" }];
    expect(readOutline({ questions })).toEqual([
      { tab: "Queue", question: "Which?" },
      { tab: "Q2", question: "Why?" },
    ]);
    for (const start of [undefined, {}, { questions: '[{"question":"Wh' }]) expect(readOutline(start)).toEqual([]);
  });

  test("requiresHuman on a question holds for the call", () => {
    expect(read(one({ requiresHuman: "true" })).requiresHuman).toBe(true);
  });

  test.each([[undefined], [null], [7], ["hello"], [{}], [[]], [{ title: "Setup", questions: [] }]])(
    "%j is nothing to ask",
    (call) => {
      expectProblems(call, /nothing to ask/);
    },
  );
});

describe("limits", () => {
  const grid = (questions, options) => ({
    questions: times(questions, (index) => ({ question: `${index}?`, options: times(options, (at) => `o${at}`) })),
  });
  function ofBytes(bytes) {
    const call = grid(LIMITS.questions, LIMITS.options / LIMITS.questions);
    call.questions[0].question += "x".repeat(bytes - JSON.stringify(call).length);
    return call;
  }

  test("a call at every limit is read, and can be read again", () => {
    const call = read(ofBytes(LIMITS.callBytes));
    expect(read(call)).toEqual(call);
  });

  test("one more of anything is refused", () => {
    expectProblems(grid(21, 2), /^questions: There are 21 questions. Send at most 20/);
    expectProblems(grid(1, 2001), /options: There are 2001 options. Send at most 2000/);
    expectProblems(grid(3, 667), /^questions: There are 2001 options in all. Send at most 2000 in one call/);
    expectProblems(ofBytes(LIMITS.callBytes + 1), /over 1 MiB/);
  });

  test("size is counted in bytes of JSON", () => {
    for (const text of ['"', "\\", "\n"]) expectProblems(one({ unknown: text.repeat(600_000) }), /over 1 MiB/);
    expectProblems(one({ context: "数".repeat(400_000) }), /over 1 MiB/);
  });

  test("the list of problems has an end", () => {
    const problems = problemsOf({
      questions: times(20, (question) => ({ question, options: times(100, () => ({})) })),
    });
    expect(problems).toHaveLength(101);
    expect(problems.at(-1)).toMatch(/1900 more problems/);
  });

  test("deep nesting is ignored in an unknown field, and refused elsewhere", () => {
    const deep = `${"[".repeat(10_000)}${"]".repeat(10_000)}`;
    expect(read(one({ unknown: JSON.parse(deep) })).questions).toEqual([WHICH]);
    expect(read(one({ [`unknown${".a".repeat(10_000)}`]: 1 })).questions).toEqual([WHICH]);
    for (const questions of [deep, JSON.parse(deep)]) expectProblems({ questions }, /has no text/);
  });

  test("a huge index, a huge array and a cycle are refused", () => {
    expect(problemsOf({ "questions[999999999].question": "x" })[0]).toMatch(/Index 999999999 is past the limit/);
    expectProblems({ questions: new Array(2 ** 31) }, /over 1 MiB/);
    const cycle = one();
    cycle.self = cycle;
    expectProblems(cycle, /over 1 MiB/);
  });

  test("keys that name a prototype are unknown fields", () => {
    const call = `{"question":"Which?","options":["a","b"],"__proto__":{"multiSelect":true},
      "__proto__.polluted":1,"options.__proto__.polluted":1,"constructor.prototype.polluted":1}`;
    expect(read(JSON.parse(call))).toStrictEqual({ questions: [WHICH] });
    expect([{}.polluted, [].polluted]).toEqual([undefined, undefined]);
  });
});

import { expect, test } from "vitest";
import { readOrRefuse } from "../../protocol/call/read-call.ts";

const CHOICES = '["Commit","Cancel"]';
const COMMIT = { question: "Commit it?", options: ["Commit", "Cancel"] };

test.each([
  ["a wrong closing tag", `Commit it?</question>\n<parameter name="choices">${CHOICES}`, COMMIT],
  ["the right closing tag", `Commit it?</parameter>\n<parameter name="options">${CHOICES}</parameter>`, COMMIT],
  ["no closing tag", `Commit it?\n<parameter name="options">${CHOICES}`, COMMIT],
  ["an escaped line break", `Commit it?</question>\\n<parameter name="options">${CHOICES}`, COMMIT],
  ["a namespace", `Commit it?</x:parameter><x:parameter name="options" string="false">${CHOICES}`, COMMIT],
  ["a name after an equals sign", `Commit it?\n</parameter>\n<parameter=options>\n${CHOICES}\n</parameter>`, COMMIT],
  ["keys and values", `Commit it?</arg_value><arg_key>options</arg_key><arg_value>${CHOICES}`, COMMIT],
  ["an element for each field", `Commit it?</question><options>${CHOICES}</options>`, COMMIT],
  ["the end of the call", "Commit it?</question>\n</invoke>\n", { question: "Commit it?" }],
  ["an unknown field", 'Commit it?</question><parameter name="size">2', { question: "Commit it?" }],
  [
    "several fields",
    `Commit it?</question><parameter name="options">${CHOICES}</parameter>
     <parameter name="multi_select">true</parameter><parameter name="header">Git</parameter></invoke>`,
    { ...COMMIT, multiSelect: true, tab: "Git" },
  ],
  [
    "a secret",
    'The <b>token</b>?</question><parameter name="isSecret">true',
    { question: "The <b>token</b>?", secret: true },
  ],
])("fields that leaked into a question with %s are read", (_, question, meant) => {
  expect(readOrRefuse({ question })).toStrictEqual(readOrRefuse(meant));
  expect(readOrRefuse({ questions: [{ question }] })).toStrictEqual(readOrRefuse(meant));
});

test("they may leak into any field of a question or a call", () => {
  const context = `Two files.</context>\n<parameter name="options">${CHOICES}`;
  expect(readOrRefuse({ question: "Commit it?", context })).toEqual(readOrRefuse({ ...COMMIT, context: "Two files." }));

  const title = `Git</title>\n<parameter name="questions">${JSON.stringify([COMMIT])}`;
  expect(readOrRefuse({ title })).toEqual(readOrRefuse({ title: "Git", questions: [COMMIT] }));

  const questions = `${JSON.stringify([COMMIT])}</questions>\n<parameter name="requiresHuman">true`;
  expect(readOrRefuse({ questions })).toEqual(readOrRefuse({ ...COMMIT, requiresHuman: true }));
});

test("a field that was sent properly wins, unless it is empty", () => {
  const question = `Commit it?</question><parameter name="options">${CHOICES}`;
  expect(readOrRefuse({ question, options: ["Yes"] })).toEqual(readOrRefuse({ ...COMMIT, options: ["Yes"] }));
  expect(readOrRefuse({ question, options: [] })).toEqual(readOrRefuse(COMMIT));
});

test("options that leaked and were cut short are refused", () => {
  const question = 'Commit it?</question><parameter name="options">["Commit","Can';
  expect(() => readOrRefuse({ question })).toThrow(/options: .*cut-off JSON/);
});

test.each([
  'Why does `</question><parameter name="options">["a"]` show up?',
  'Is this right?\n```xml\n</question>\n<parameter name="options">["a"]\n```',
  "Keep <question>Why?</question><options>none</options> in the template?",
  "Keep <title>Home</title>",
  "Should the parser stop at </question> or go on?",
  "Should the parser stop at </question>",
  'Rename <parameter name="options"> in the schema?',
  'Keep <parameter name="a">1</parameter><parameter name="id">2</parameter>?',
  "Is a < b, or </div><span>?",
])("%j is about markup, and stays", (question) => {
  expect(readOrRefuse({ question }).questions).toMatchObject([{ question, options: [] }]);
  expect(readOrRefuse({ questions: JSON.stringify([{ question }]) }).questions).toMatchObject([{ question }]);
});

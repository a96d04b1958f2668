import { expect, test } from "vitest";
import { failure } from "../../protocol/wire/errors.ts";
import { serveHere } from "../support/sidecar.js";
import { Arrivals } from "../support/until.js";

const LAYOUT = { question: "Where?", tab: "layout", options: ["Sidebar", "Top bar"] };
const EXTRAS = { question: "Which extras?", tab: "extras", multiSelect: true, options: ["Dark mode", "Search"] };
const NAME = { question: "What name?", tab: "name" };

async function formHost(params = { multiPick: true }) {
  const forms = new Arrivals("a form");
  const showForm = (form, signal) =>
    new Promise((reply) =>
      forms.add({ ...form, signal, reply, submit: (values) => reply({ action: "submit", values }) }),
    );
  const host = await serveHere({ presents: "form", handlers: { "dialog/form": showForm }, ...params });
  return { host, forms };
}

async function answerTo(question, values, params) {
  const { host, forms } = await formHost(params);
  const asked = host.ask({ questions: [question] });
  (await forms.next()).submit(values);
  const { tab: _, ...answer } = (await asked).result.answers[0];
  return answer;
}

test.each([
  ["text alone replaces an option", LAYOUT, { q1_text: "Both" }, { custom: "Both" }],
  ["the custom row takes a choice back", LAYOUT, { q1: [2], q1_text: "Both" }, { custom: "Both" }],
  ["the custom row without text is no answer", LAYOUT, { q1: [2], q1_text: " " }, { skipped: true }],
  [
    "text beside an option is its note",
    LAYOUT,
    { q1: [0], q1_text: "x" },
    { answer: "Sidebar", notes: { Sidebar: "x" } },
  ],
  ["an untouched multi-select is skipped", EXTRAS, { q1: [] }, { skipped: true }],
  ["none of them is deliberate", EXTRAS, { q1: [2] }, { answers: [] }],
  ["checks come in option order", EXTRAS, { q1: [1, 2, 0, 1] }, { answers: ["Dark mode", "Search"] }],
])("%s", async (_, question, values, answer) => {
  expect(await answerTo(question, values)).toEqual(answer);
});

test("a host that can't pick several gets a text field for numbers and labels", async () => {
  expect(await answerTo(EXTRAS, { q1: "2, PDF export" }, {})).toEqual({ answers: ["Search"], custom: "PDF export" });
});

test("a missing required answer is asked for alone, and the other answers stand", async () => {
  const { host, forms } = await formHost();
  const asked = host.ask({ questions: [LAYOUT, { ...NAME, allowSkip: false }, EXTRAS] });
  (await forms.next()).submit({ q1: [1], message: "small" });
  const again = await forms.next();
  expect(again.body).toBe("Required before submitting: name");
  expect(again.fields.map(({ title }) => title)).toEqual(["name (required)", "Chat about this"]);
  again.submit({ q2: "atlas" });
  expect((await asked).result).toEqual({
    cancelled: false,
    answers: [
      { tab: "layout", answer: "Top bar" },
      { tab: "name", custom: "atlas" },
      { tab: "extras", skipped: true },
    ],
    message: "small",
  });
});

test("a host that never gives a required answer ends as interrupted", async () => {
  const host = await serveHere({ presents: "form", handlers: { "dialog/form": () => ({ action: "submit" }) } });
  const { details } = await host.ask({ questions: [{ ...NAME, allowSkip: false }] });
  expect(details.ending).toBe("interrupted");
});

test("a host that replies that nobody saw the form fails the ask as nobody to ask", async () => {
  const unseen = () => Promise.reject(failure("nobodyToAsk", "headless"));
  const host = await serveHere({ presents: "form", handlers: { "dialog/form": unseen } });
  await expect(host.ask({ questions: [NAME] })).rejects.toMatchObject({ code: -32001 });
});

test("asking to chat sends the answers so far, whatever is required", async () => {
  const { host, forms } = await formHost();
  const asked = host.ask({ questions: [LAYOUT, { ...NAME, allowSkip: false }] });
  (await forms.next()).submit({ q1: [0], chat: true });
  expect((await asked).result).toMatchObject({ chatRedirect: true, answers: [{ tab: "layout", answer: "Sidebar" }] });
});

test.each([[{ q1: [3] }], [{ q1: [0, 1] }], [{ q1: "Sidebar" }], [{ chat: "yes" }], [{ q1: [-1] }]])(
  "the values %j are an error, not an answer",
  async (values) => {
    await expect(answerTo(LAYOUT, values)).rejects.toMatchObject({ code: -32005 });
  },
);

test("no escape sequence reaches a form", async () => {
  const { host, forms } = await formHost();
  const text = "a\x1b[2J\u202eb";
  const option = { label: text, description: text, preview: text, recommended: true, action: { mode: text } };
  host.ask({ questions: [{ question: text, tab: text, context: text, reason: text, options: [option] }] });
  const { title, fields } = await forms.next();
  expect(fields[0].items[0]).toEqual({
    label: "1. ab ★ (Switches to ab mode)",
    number: 1,
    unnumbered: "ab ★ (Switches to ab mode)",
    description: "ab",
    preview: "ab",
  });
  expect(JSON.stringify([title, fields])).not.toMatch(/\\u001b|\u202e/);
});

test("a form has the call's title and description, plain text, and a placeholder as an example", async () => {
  const { host, forms } = await formHost();
  const questions = [{ ...NAME, question: "What **name**?", placeholder: "atlas" }, LAYOUT];
  host.ask({ title: "New page", description: "Two **things**.", questions });
  const { body, fields } = await forms.next();
  expect([body, fields[0].body]).toEqual(["New page\n\nTwo things.", "What name?\n\nFor example: atlas"]);
});

test.each([
  [LAYOUT, [2], { answer: "Something else" }],
  [EXTRAS, [0, 2], { answers: ["Dark mode", "Something else"] }],
])("the text beside a catch-all is asked for, and is its note", async (question, q1, answer) => {
  const { host, forms } = await formHost();
  const asked = host.ask({ ...question, options: [...question.options, "Something else"] });
  const form = await forms.next();
  expect(form.fields[1].body).toContain("If you choose “Something else”, say here what you have in mind.");
  form.submit({ q1, q1_text: "a map" });
  expect((await asked).result.answers).toEqual([
    { tab: question.tab, ...answer, notes: { "Something else": "a map" } },
  ]);
});

test("a secret's field is marked and warns, and its text is the answer, never a note", async () => {
  const { host, forms } = await formHost();
  const asked = host.ask({ ...LAYOUT, secret: true });
  const form = await forms.next();
  expect(form.fields[1]).toMatchObject({
    secret: true,
    body: expect.stringMatching(/can't hide.*model will receive/s),
  });
  form.submit({ q1: [0], q1_text: "hunter2" });
  const { result, details } = await asked;
  expect(result.answers[0].custom).toBe("hunter2");
  expect(JSON.stringify(details)).not.toContain("hunter2");
});

test.each([
  [["chat", "message", "custom", "note"], ["q1"], 2, { q1: [1] }, { answer: "Top bar" }],
  [["chat", "custom"], ["q1", "q1_text", "message"], 2, { q1: [1], q1_text: "x" }, { notes: { "Top bar": "x" } }],
  [["message", "note"], ["q1", "q1_text", "chat"], 3, { q1: [1], q1_text: "x" }, { custom: "x" }],
])("an asker that omits %j has the fields %j", async (omit, names, rows, values, answer) => {
  const { host, forms } = await formHost();
  const asked = host.ask({ questions: [LAYOUT] }, { omit });
  const form = await forms.next();
  expect(form.fields.map(({ name }) => name)).toEqual(names);
  expect(form.fields[0].items).toHaveLength(rows);
  form.submit(values);
  expect((await asked).result.answers).toMatchObject([answer]);
});

// The calls that a round asks. No option's label holds another's, so each can be told by searching a text.

const DROP = {
  tab: "Drop",
  question: "Drop the orders table?",
  options: ["Yes, drop it", "No, keep it", "Something else"],
};
const GO_ON = { tab: "Go on", question: "Go on with the deploy?", options: ["Yes, go on", "No, stop"] };
const TARGET = { tab: "Target", question: "Where should it go?", options: ["Staging", "Production", "Preview"] };
const CHECKS = {
  tab: "Checks",
  question: "Which checks should run?",
  options: ["Linter", "Types", "Smoke"],
  multiSelect: true,
};
const NAME = { tab: "Name", question: "What should it be called?" };
const TOKEN = { tab: "Token", question: "What is the API token?", secret: true };

const required = (question) => ({ ...question, required: true });

/** Rounds take these in turn, so that a short run meets them all. */
export const CALLS = [
  [DROP],
  [TARGET, NAME],
  [required(TARGET), TOKEN],
  [required(GO_ON)],
  [CHECKS, required(NAME)],
  [TOKEN, DROP, NAME],
  [TARGET, CHECKS, NAME, required(TOKEN)],
];

export function kindOf({ secret, multiSelect, options }) {
  if (secret) return "secret";
  if (!options) return "text";
  return multiSelect ? "multi" : "single";
}

/** The rows that the page adds to a question's options. */
export const OWN_ROW = "Type something.";
export const NONE_ROW = "None of them";

/** A field is `{kind: "custom", page}`, `{kind: "note", page, row}` with the row's label, or this. */
export const MESSAGE = { kind: "message" };

export function nameOfField({ kind, page, row }, questions) {
  if (kind === "message") return "the note to the assistant";
  return kind === "note" ? `the note on “${row}”` : `the box of ${questions[page].tab}`;
}

// Compares the asker's result with the document at Submit, and with what the tabs show afterwards.
import { isDeepStrictEqual } from "node:util";
import { checkedIn } from "./choices.js";
import { kindOf, NONE_ROW, OWN_ROW } from "./questions.js";
import { holdsSecret } from "./secrets.js";

const quoted = (value) => JSON.stringify(value);
const withoutEmpty = (entries) => Object.fromEntries(entries.filter(([, text]) => text));

/** What a card promises, as `{picked, custom, notes}`. A text counts only if its row is checked. */
function answerOnCard(card, question) {
  if (question.secret) return { picked: [], custom: "", notes: {} };
  const checked = checkedIn(card);
  const custom = kindOf(question) === "text" || checked.includes(OWN_ROW) ? card.text.trim() : "";
  const rows = card.rows.filter(({ label, isChecked }) => isChecked && (label !== OWN_ROW || custom));
  return {
    picked: checked.filter((label) => label !== OWN_ROW),
    custom,
    notes: withoutEmpty(rows.map(({ label, note }) => [label, note?.trim()])),
  };
}

/** The same for an answer of the result. A secret is judged apart. */
function answerInResult({ answer, answers, custom = "", notes = {}, customNote }, question) {
  const isNone = answers?.length === 0 && !custom;
  return {
    picked: isNone ? [NONE_ROW] : (answers ?? (answer === undefined ? [] : [answer])),
    custom: question.secret ? "" : custom.trim(),
    notes: withoutEmpty(Object.entries({ ...notes, [OWN_ROW]: customNote }).map(([row, note]) => [row, note?.trim()])),
  };
}

const textsIn = ({ custom, notes }) => [custom, ...Object.values(notes)].filter(Boolean);

/** The result in the form that the checks below take. */
export function readResult({ answers, message = "" }, questions) {
  const read = answers.map((answer, page) => answerInResult(answer, questions[page]));
  return {
    answers: read,
    message: message.trim(),
    secret: answers[questions.findIndex(({ secret }) => secret)]?.custom,
    texts: [...read.flatMap(textsIn), message.trim()].filter(Boolean),
  };
}

function differences({ form, isSecretRight }, sent, questions) {
  const compared = [
    ...questions.map((question, page) => [question.tab, answerOnCard(form.cards[page], question), sent.answers[page]]),
    ["The note to the assistant", form.message.trim(), sent.message],
  ];
  return [
    ...compared
      .filter(([, shown, got]) => !isDeepStrictEqual(shown, got))
      .map(([name, shown, got]) => `${name} showed ${quoted(shown)}, and the asker got ${quoted(got)}.`),
    ...(isSecretRight(sent.secret) ? [] : [`The secret's box did not hold ${quoted(sent.secret ?? "")}.`]),
  ];
}

/** Each fault is `[kind, what was seen]`. On a slow machine, the Submit that counted may not be the last one. */
export function* faultsOfResult(sent, { questions, submits, words, secrets }) {
  const found = submits.map((submit) => differences(submit, sent, questions));
  if (found.length === 0) yield ["A result came with no Submit", quoted(sent.answers)];
  else if (found.every((each) => each.length > 0))
    yield ["The asker did not get what the page showed", found.at(-1).join(" ")];
  if (sent.secret && !secrets.wasMeant(sent.secret))
    yield ["A secret was sent with what it replaced", `The asker got ${quoted(sent.secret)}.`];
  for (const text of sent.texts) {
    if (words.cancelledIn(text).length > 0) yield ["Text of a cancelled dialog was sent", quoted(text)];
    if (words.repeatedIn(text).length > 0) yield ["A word is twice in one field", `The asker got ${quoted(text)}.`];
    if (holdsSecret(text)) yield ["A secret got out", `The asker got it in ${quoted(text)}.`];
  }
}

function* faultsOfEnding({ entries, unsent }, sent, { questions, words }) {
  const saidUnder = (title) => entries.find((entry) => entry.title.includes(title))?.said ?? "";
  const flat = (text) => text.replaceAll(/\s+/g, " ");
  const hasExactly = (said, texts) =>
    texts.every((text) => flat(said).includes(flat(text))) &&
    isDeepStrictEqual(words.in(said).sort(), words.in(texts.join("\n")).sort());
  const wrong = (said, got) => ["Sent does not show the result", `It shows ${quoted(said)} for ${quoted(got)}.`];

  for (const [page, { question, options = [], secret }] of questions.entries()) {
    const [said, answer] = [saidUnder(question), sent.answers[page]];
    const labels = [...options, NONE_ROW].filter((label) => said.toLowerCase().includes(label.toLowerCase()));
    if (!said || !isDeepStrictEqual(labels, answer.picked) || !hasExactly(said, textsIn(answer)))
      yield wrong(said, answer);
    if (secret && /skipped|not answered/i.test(said) === Boolean(sent.secret)) yield wrong(said, sent.secret ?? "");
  }
  const message = saidUnder("Note to assistant");
  if (!hasExactly(message, [sent.message])) yield wrong(message, sent.message);
  for (const text of unsent) {
    if (sent.texts.includes(text)) yield ["Delivered text is listed as unsent", quoted(text)];
    if (words.repeatedIn(text).length > 0) yield ["A word is twice in one field", `Unsent: ${quoted(text)}.`];
  }
}

/** `endings` has what each tab shows, now that all are online. */
export function* faultsOfEndings(endings, sent, round) {
  if (endings.includes(undefined)) return yield ["Sent does not show the result", "A tab shows no result at all."];
  for (const ending of endings) yield* faultsOfEnding(ending, sent, round);
  const lost = round.words.missingFrom([...sent.texts, ...endings.flatMap(({ unsent }) => unsent)]);
  if (lost.length > 0) return yield ["Typed text is lost", `Neither sent nor listed as unsent: ${quoted(lost)}.`];
  for (const { unsent } of endings) {
    const lacking = round.words.missingFrom([...sent.texts, ...unsent], { onlyKnownToSidecar: true });
    if (lacking.length > 0) yield ["A tab does not list unsent text that the sidecar had", quoted(lacking)];
  }
}

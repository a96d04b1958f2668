// The dialogs of one question.

import type { Gesture } from "../../../protocol/answers/gestures.ts";
import {
  asksWhat,
  customLabelOf,
  customRow,
  customSlot,
  isAnswered,
  isTextQuestion,
  offersCustom,
  offersNotes,
  reviewPage,
} from "../../../protocol/answers/sheet.ts";
import { CHAT_LABEL } from "../../../protocol/call/labels.ts";
import { emptyTextSkips } from "../../../protocol/call/queries.ts";
import { clip } from "../../../protocol/clean-text.ts";
import { offers } from "../../../protocol/omissions.ts";
import type { Slot } from "../../../protocol/schemas/answers.ts";
import { withEarlier } from "../../questionnaire/phrase.ts";
import { cursorOf, hasNumbers, labelsOf, pageCount } from "../../questionnaire/state.ts";
import { cleanOptional, editorLabel, shownLabel } from "../../questionnaire/wording.ts";
import {
  type AtQuestion,
  aboutQuestion,
  type DialogItem,
  type Heading,
  heading,
  lastTimeOf,
  listed,
  optionItems,
  reasonOf,
  secretWarnings,
} from "../dialog-text.ts";
import { howToType, typedAnswer } from "../typed-answer.ts";
import {
  type BoxPrompt,
  boxText,
  type Choice,
  DECLINE,
  type DialogStep,
  go,
  imageChoices,
  LIST,
  type ListPrompt,
  laterChoices,
  menu,
  type Prompt,
  type PromptOutcome,
  replacing,
  take,
  textBox,
} from "./prompt.ts";

/** After these steps the question is answered with `rows`: on to their notes, and advance. */
function finish({ question, presenter }: AtQuestion, rows: number[], ...steps: DialogStep[]): PromptOutcome {
  const promptsForNotes = presenter.notePrompts && offersNotes(question);
  const noted = rows.filter((row) => (promptsForNotes ? row < customRow(question) : asksWhat(question, row)));
  return noted.length > 0 ? go({ kind: "notes", rows: noted }, ...steps) : take(...steps, { kind: "advance" });
}

/** A draft from another screen goes to a chat only once the person asks for it there. */
function customHint({ question, page, questionnaire }: AtQuestion): string | undefined {
  if (boxText(questionnaire, customSlot(question, page))) return "You have a draft. Tap here to see it.";
  return question.placeholder && `Hint: ${question.placeholder}`;
}

const customItem = (at: AtQuestion): DialogItem => ({
  label: customLabelOf(at.question),
  description: cleanOptional(clip(at.reply.custom, 200) || (at.presenter.confirmsSubmit ? customHint(at) : undefined)),
  selected: at.reply.selected.includes(customRow(at.question)) || undefined,
});

const listHeading = (at: AtQuestion): Heading =>
  heading(at, at.question.question, {
    more: aboutQuestion(at.question),
    brief: [reasonOf(at.question)],
    lastTime: lastTimeOf(at),
  });

function optionChoices(at: AtQuestion): Choice[] {
  const { page, question, reply, presenter } = at;
  return optionItems(question, reply.selected, presenter).map((item, row) => {
    if (!question.multiSelect) return { ...item, outcome: finish(at, [row], { kind: "choose", page, rows: [row] }) };
    const rows = item.selected ? reply.selected.filter((other) => other !== row) : [...reply.selected, row];
    const outcome = go({ kind: "list", active: row }, { kind: "choose", page, rows });
    const box = item.selected ? "[x]" : "[ ]";
    return { ...item, label: `${box} ${item.label}`, unnumbered: `${box} ${item.unnumbered}`, outcome };
  });
}

function done(at: AtQuestion): Choice {
  const { page, question, reply } = at;
  if (reply.selected.length > 0) return { label: "Done", outcome: finish(at, reply.selected) };
  const steps: DialogStep[] = [{ kind: "checkNone", page, checked: true }, { kind: "advance" }];
  if (question.allowSkip) return { label: "Done", description: "None of them", outcome: take(...steps) };
  return { label: "Done", description: "Check at least one first", outcome: go(LIST, ...steps) };
}

/** Its one option can't be chosen, and only says where to answer. */
export function onlyToRead(at: AtQuestion): Prompt {
  const { question, context, options } = at.question;
  const where = options.map(({ label, description = "" }) => `${label}. ${description}`);
  return menu(heading(at, question, { more: [context, ...where] }), [{ label: "Dismiss", outcome: DECLINE }], 0);
}

export function questionList(at: AtQuestion, active = at.reply.selected[0] ?? cursorOf(at.questionnaire)): Prompt {
  const { page, question, questionnaire } = at;
  const isChat = at.presenter.confirmsSubmit === true;
  const back = questionnaire.place.revising ? reviewPage(questionnaire.call) : page - 1;
  const choices: (Choice | false)[] = [
    ...optionChoices(at),
    offersCustom(question) && { ...customItem(at), outcome: go({ kind: "custom", from: "list" }) },
    question.multiSelect && done(at),
    // An image answers a question too, and nothing else would lead on from it.
    isChat && !question.multiSelect && isAnswered(at.reply) && { label: "Done", outcome: take({ kind: "advance" }) },
    ...imageChoices(at, page, LIST),
    offers(question, "chat") && { label: CHAT_LABEL, outcome: take({ kind: "chat" }) },
    back >= 0 && { label: "Back", outcome: take({ kind: "visit", page: back }) },
    question.allowSkip && { label: "Skip", outcome: take({ kind: "choose", page, rows: [] }, { kind: "advance" }) },
    ...laterChoices(at, question.options),
    // Other screens decline by dismissing the dialog.
    isChat && { label: question.waitKind ? "Dismiss" : "Decline", outcome: DECLINE },
  ];
  const offered = choices.filter((choice) => choice !== false);
  const list = menu(listHeading(at), offered, Math.min(active, customRow(question)));
  return at.presenter.typesAtLists ? withTyping(at, list) : list;
}

/** Text that is typed at the list and names no option is read as if it had been typed in the box for an own answer. */
function withTyping(at: AtQuestion, { dialog, read }: ListPrompt): ListPrompt {
  const { question, questionnaire, page } = at;
  const ownAnswer = offersCustom(question) ? customRow(question) : undefined;
  const typing = { labels: labelsOf(question), ownAnswer, toggles: question.multiSelect };
  return {
    kind: "select",
    dialog: { ...dialog, typing, secret: question.secret },
    read(indices, text) {
      if (!text || ownAnswer === undefined || indices?.[0] !== ownAnswer) return read(indices);
      const [slot, box] = [customSlot(question, page), customBox(at, "list")];
      if (!at.presenter.confirmsSubmit) return box.read(withEarlier(boxText(questionnaire, slot), text));
      const { steps, next } = box.read(text);
      const goingOn = steps.filter(({ kind }) => kind !== "pickText" && kind !== "write");
      return go(next, ...replacing(slot, text), ...goingOn);
    },
  };
}

export function multiPick(at: AtQuestion): Prompt {
  const { page, question, reply, presenter } = at;
  const items = [
    ...optionItems(question, reply.selected, presenter),
    ...(offersCustom(question) ? [customItem(at)] : []),
  ];
  const active = Math.min(cursorOf(at.questionnaire), customRow(question));
  return {
    kind: "select",
    dialog: { ...listHeading(at), items, active, many: true },
    read(rows) {
      if (!rows) return DECLINE;
      const step: Gesture = { kind: "choose", page, rows };
      if (rows.includes(customRow(question))) return go({ kind: "custom", from: "pick" }, step);
      const inOrder = [...new Set(rows)].sort((a, b) => a - b);
      return rows.length > 0 ? finish(at, inOrder, step) : go(LIST, step);
    },
  };
}

export function typedPick(at: AtQuestion): Prompt {
  const { question, presenter } = at;
  const items = optionItems(question, [], presenter);
  const how = `${howToType(question)} Leave it empty for a list.`;
  const more = [...aboutQuestion(question), listed(items), how];
  const brief = [how, items.map(({ label }) => label).join("\n"), reasonOf(question)];
  return {
    kind: "input",
    dialog: {
      ...heading(at, question.question, { more, brief, lastTime: lastTimeOf(at) }),
      field: `choices:${at.page}`,
      placeholder: hasNumbers(question) ? (question.options.length > 1 ? "1, 2" : "1") : undefined,
    },
    read(text = "") {
      const answer = typedAnswer(at, text);
      return answer ? finish(at, answer.rows, ...answer.steps) : go(LIST);
    },
  };
}

export function customBox(at: AtQuestion, from: "list" | "pick"): BoxPrompt {
  const { page, question, reply, questionnaire } = at;
  const { context, placeholder, secret } = question;
  const kept = secret && reply.custom && "Leave it empty to keep what you typed before.";
  const parts = { warnings: [...secretWarnings(at), kept], more: [context], lastTime: lastTimeOf(at) };
  const top = { ...heading(at, question.question, parts), placeholder: placeholder || undefined, secret };
  return textBox(at, customSlot(question, page), top, (text, steps) => {
    if (text?.trim() || (kept && text === "")) {
      if (question.multiSelect && from === "list") return go({ kind: "list", active: customRow(question) }, ...steps);
      return finish(at, question.multiSelect ? reply.selected : [], ...steps);
    }
    const skips = text !== undefined && isTextQuestion(question) && emptyTextSkips(questionnaire.call);
    return skips ? take(...steps, { kind: "advance" }) : go(LIST, ...steps);
  });
}

export function noteBox(at: AtQuestion, [row = 0, ...rest]: number[]): Prompt {
  const slot: Slot = { field: "note", page: at.page, row };
  const { question, questionnaire } = at;
  const label = editorLabel(questionnaire, slot);
  const picked = asksWhat(question, row) && question.options[row];
  const top = picked
    ? heading(at, `${clip(shownLabel(picked), 60)}: ${label}`, { more: [question.question] })
    : heading(at, `${label} (optional)`);
  const submits = rest.length === 0 && pageCount(questionnaire.call) === 1;
  return textBox(at, slot, top, (text, steps) =>
    text === undefined && submits ? go({ kind: "noteDismissed", row }) : finish(at, rest, ...steps),
  );
}

/**
 * Dismissing a note must not submit. A list asks what to do instead, so that a client with no text boxes can still
 * answer.
 */
export function afterDismissedNote(at: AtQuestion, row: number): Prompt {
  const choices: Choice[] = [
    { label: "Send it", outcome: take({ kind: "advance" }) },
    { label: "Back to the note", outcome: go({ kind: "notes", rows: [row] }) },
    { label: "Back to the options", outcome: go(LIST) },
  ];
  const option = at.question.options[row];
  const chosen = option && at.reply.selected.length === 1 ? clip(shownLabel(option), 60) : "your answer";
  return menu(heading(at, `Nothing is sent yet. Send ${chosen}?`, { more: [at.question.question] }), choices, 2);
}

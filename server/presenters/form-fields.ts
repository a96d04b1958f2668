// The questionnaire as one form, and what a filled-in form means. Pure.

import type { Gesture } from "../../protocol/answers/gestures.ts";
import {
  asksWhat,
  customLabelOf,
  customRow,
  customSlot,
  holdsInput,
  isMissing,
  isTextQuestion,
  MESSAGE_SLOT,
  offersCustom,
  offersMessage,
  offersNotes,
  pagesOf,
} from "../../protocol/answers/sheet.ts";
import { MESSAGE_LABEL, shortTab } from "../../protocol/answers/words.ts";
import { CHAT_LABEL } from "../../protocol/call/labels.ts";
import { cleanText, paragraphs } from "../../protocol/clean-text.ts";
import { LIMITS } from "../../protocol/constants.ts";
import type { Answers } from "../../protocol/schemas/answers.ts";
import type { Option, Question } from "../../protocol/schemas/call.ts";
import type { FormDialog, FormField, FormReply } from "../../protocol/schemas/dialog.ts";
import { offersChat } from "../questionnaire/chat.ts";
import { pageCount, withPlace } from "../questionnaire/state.ts";
import { cleanOptional, shownLabel } from "../questionnaire/wording.ts";
import {
  type AtQuestion,
  aboutQuestion,
  answersIn,
  heading,
  lastTimeOf,
  listed,
  optionItems,
  type PromptSource,
  secretWarnings,
} from "./dialog-text.ts";
import { howToType, typedAnswer } from "./typed-answer.ts";

export type Values = NonNullable<FormReply["values"]>;

/** Some fields, and the gestures that their values stand for. A field left empty changes nothing. */
interface Part {
  fields: FormField[];
  read(values: Values): Gesture[];
}

type Form = { dialog: FormDialog } & Pick<Part, "read">;

type Labels = Omit<Extract<FormField, { kind: "check" }>, "kind">;

/** A question has up to two fields. */
const positionOf = (page: number): number => 2 * page + 1;
const AFTER_QUESTIONS = positionOf(LIMITS.questions);

const textOf = (value: Values[string] | undefined): string => (typeof value === "string" && value.trim() ? value : "");

/** The question in full, since a host may show a field apart from the form's own title. */
function top(at: AtQuestion, ...more: (string | undefined)[]): Labels {
  const { question, page } = at;
  const title = `${shortTab(question)}${question.allowSkip ? "" : " (required)"}`;
  const lastTime = lastTimeOf(at);
  const body = paragraphs(question.question, ...aboutQuestion(question), ...more, lastTime);
  const brief = [cleanText(question.question)];
  return { name: `q${page + 1}`, title, body: cleanOptional(body), brief, lastTime, position: positionOf(page) };
}

const writeCustom = ({ question, page }: AtQuestion, text: string): Gesture[] =>
  text ? [{ kind: "write", slot: customSlot(question, page), text }] : [];

/** The field for a question's typed answer. A placeholder goes in its body, since a form's field has none. */
function textField(at: AtQuestion, field: Labels): FormField {
  const { placeholder, secret } = at.question;
  const body = paragraphs(...secretWarnings(at), field.body, placeholder && `For example: ${placeholder}`);
  return { kind: "text", ...field, body: cleanOptional(body), secret };
}

const catchAllIn = (question: Question): Option | undefined =>
  question.options.find((_, row) => asksWhat(question, row));

function textPart(at: AtQuestion): Part {
  const field = top(at);
  return { fields: [textField(at, field)], read: (values) => writeCustom(at, textOf(values[field.name])) };
}

/** For a host that can't pick several. */
function typedPart(at: AtQuestion): Part {
  const { question, presenter } = at;
  const catchAll = catchAllIn(question);
  const sayWhat = catchAll && `For “${shownLabel(catchAll)}”, type what you have in mind too.`;
  const items = optionItems(question, [], presenter);
  const how = howToType(question);
  const field = top(at, listed(items), how, sayWhat);
  const brief = [...(field.brief ?? []), items.map(({ label }) => label).join("\n"), how];
  return {
    fields: [textField(at, { ...field, brief })],
    read: (values) => typedAnswer(at, textOf(values[field.name]))?.steps ?? [],
  };
}

/** Undefined if the asker can use no text beside the options. */
function textMeaning(question: Question): string | undefined {
  const catchAll = catchAllIn(question);
  const sayWhat = catchAll && `If you choose “${shownLabel(catchAll)}”, say here what you have in mind.`;
  return [sayWhat, usualTextMeaning(question)].filter(Boolean).join(" ") || undefined;
}

function usualTextMeaning(question: Question): string | false {
  if (question.multiSelect) return offersCustom(question) && "Sent beside your choices.";
  if (!offersNotes(question)) return offersCustom(question) && "Your own answer, in place of a choice.";
  return offersCustom(question)
    ? "Your own answer, or a note on the option you chose."
    : "A note on the option you chose.";
}

/**
 * The options, with one more row after them. In a single-select it is the custom row, for a host that can't take a
 * choice back. In a multi-select it says "none", because an untouched field comes back as an empty list too.
 */
function choicePart(at: AtQuestion): Part {
  const { question, page, presenter } = at;
  const { multiSelect, allowSkip } = question;
  const field = top(at);
  const lastRow = multiSelect ? allowSkip && "None of them" : offersCustom(question) && customLabelOf(question);
  const items = [...optionItems(question, [], presenter), ...(lastRow ? [{ label: lastRow }] : [])];
  const textName = `${field.name}_text`;
  const body = textMeaning(question);
  const title = `${shortTab(question)}: ${customLabelOf(question)}`;
  const beside = { name: textName, title, body, position: positionOf(page) + 1, partOf: field.name };
  return {
    fields: [
      { kind: "select", ...field, items, many: multiSelect || undefined },
      ...(body ? [textField(at, beside)] : []),
    ],
    read(values) {
      const value = values[field.name];
      const picked = Array.isArray(value) ? value : [];
      const rows = picked.filter((row) => row < customRow(question));
      const text = textOf(values[textName]);
      if (rows.length === 0 && !text)
        return multiSelect && picked.length > 0 ? [{ kind: "checkNone", page, checked: true }] : [];
      const choose: Gesture = { kind: "choose", page, rows };
      const row = rows.find((each) => (multiSelect ? asksWhat(question, each) : offersNotes(question)));
      if (row === undefined) return [choose, ...writeCustom(at, text)];
      return text ? [choose, { kind: "write", slot: { field: "note", page, row }, text }] : [choose];
    },
  };
}

function questionPart(at: AtQuestion): Part {
  if (isTextQuestion(at.question)) return textPart(at);
  return at.question.multiSelect && !at.presenter.multiPick ? typedPart(at) : choicePart(at);
}

const MESSAGE_PART: Part = {
  fields: [{ kind: "text", name: "message", title: MESSAGE_LABEL, position: AFTER_QUESTIONS }],
  read: ({ message }) => (textOf(message) ? [{ kind: "write", slot: MESSAGE_SLOT, text: textOf(message) }] : []),
};

const CHAT_PART: Part = {
  fields: [
    {
      kind: "check",
      name: "chat",
      title: CHAT_LABEL,
      position: AFTER_QUESTIONS + 1,
      body: "Talk it over instead. Your answers are sent too.",
    },
  ],
  read: () => [],
};

/**
 * A submit also sends the answers of `standing`, so a form whose fields start empty lists them. After a submit that
 * lacked a required answer, the form asks only for those.
 */
export function formOf({ questionnaire, status, presenter }: PromptSource, standing: Answers): Form {
  const { call, place, answers } = questionnaire;
  const lastPage = pageCount(call) - 1;
  // A form is filled in and reviewed at once, so its heading is that of the last page.
  const source = { questionnaire: withPlace(questionnaire, { page: lastPage }), status, presenter };
  const again = place.notice === "required";
  const asked = pagesOf(questionnaire)
    .map((each, page) => ({ ...source, ...each, page }))
    .filter((at) => !again || isMissing(at));
  const parts = [
    ...asked.map(questionPart),
    ...(offersMessage(call) && !(again && answers.message) ? [MESSAGE_PART] : []),
    ...(offersChat(questionnaire) ? [CHAT_PART] : []),
  ];
  const before = { ...questionnaire, answers: standing };
  const earlier = !again && holdsInput(before) && answersIn(before);
  const warnings = [earlier && `From before, and sent unless you change it:\n${earlier}`];
  const headed = (subject: string, lastTime?: string): Pick<FormDialog, "title" | "body" | "lastTime"> => {
    const { title, body } = heading({ ...source, isOpening: !again }, subject, { warnings, lastTime });
    return { title, body, lastTime };
  };
  const [only] = asked.length === 1 ? asked : [];
  const overall = headed(only ? "1 question" : `${asked.length} questions`);
  return {
    dialog: {
      ...(only ? headed(only.question.question, lastTimeOf(only)) : overall),
      overall,
      fields: parts.flatMap(({ fields }) => fields),
    },
    read: (values) => parts.flatMap(({ read }) => read(values)),
  };
}

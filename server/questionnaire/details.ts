// What an ending sends, and the typed text that it leaves out.
import { perform, withEdits } from "../../protocol/answers/gestures.ts";
import { answerOf, isPartOfAnswer, kindOf, optionsAt, unsentIn } from "../../protocol/answers/sending.ts";
import {
  isAnswered,
  isTextQuestion,
  type Page,
  pagesOf,
  type Sheet,
  textIn,
  textsIn,
  tidy,
  writtenSlots,
} from "../../protocol/answers/sheet.ts";
import { isCatchAll } from "../../protocol/call/labels.ts";
import { defined } from "../../protocol/plain-data.ts";
import type { SlotText } from "../../protocol/schemas/answers.ts";
import type { Call, Problem } from "../../protocol/schemas/call.ts";
import type { Answer, Details, Ending, Source } from "../../protocol/schemas/details.ts";
import { withoutSecrets } from "./secrets.ts";
import { recommendedRows } from "./state.ts";
import type { Progress } from "./state-schema.ts";

/** The answer for a question that the user left open. `isBegun` says that they had begun to type their own answer. */
function fallback(call: Call, { question, reply }: Page, ending: Ending, source: Source, isBegun: boolean): Answer {
  const empty = { tab: question.tab, source, options: [] };
  // The person did answer this secret question, so it is not skipped and gets no default.
  if (reply.secretLost) return { ...empty, kind: "unanswered" };
  if (source === "user") return { ...empty, kind: ending === "submitted" ? "skipped" : "unanswered" };
  if (call.requiresHuman || question.secret || isTextQuestion(question) || isBegun)
    return { ...empty, kind: "skipped" };
  const recommended = recommendedRows(question);
  // A catch-all says nothing without its note.
  const first = Math.max(
    0,
    question.options.findIndex(({ label }) => !isCatchAll(label)),
  );
  return {
    ...empty,
    kind: kindOf(question),
    options: optionsAt(question, recommended.length > 0 ? recommended : [first]),
  };
}

const SOURCES: Partial<Record<Ending, Source>> = { timedOut: "timeout", auto: "auto" };

/** Half a sentence may say the opposite of the whole. So its text goes back to a draft, and its question is left open. */
function withoutUnfinished(sheet: Sheet): Sheet {
  const { unfinished: slot, replies } = sheet.answers;
  if (!slot || (slot.field !== "message" && !replies[slot.page]?.selected.includes(slot.row))) return sheet;
  const from = textIn(sheet.answers, slot);
  const open = slot.field === "message" ? sheet : perform(sheet, { kind: "clearQuestion", page: slot.page });
  return withEdits(open, [
    { kind: "text", slot, from, to: "", as: "saved" },
    { kind: "text", slot, from: "", to: from, as: "draft" },
  ]);
}

/**
 * What the result of this ending may hold. Only a submit sends a secret. Only an ending by a person sends unfinished
 * text.
 */
function sentBy(ending: Ending, sheet: Sheet): Sheet {
  if (ending === "submitted") return sheet;
  const rest = { call: sheet.call, answers: withoutSecrets(sheet) };
  return ending === "timedOut" || ending === "interrupted" ? withoutUnfinished(rest) : rest;
}

export function detailsOf(ended: Sheet & Pick<Progress, "chat">, ending: Ending): Details {
  const { call, chat } = ended;
  const source = SOURCES[ending] ?? "user";
  const sent = sentBy(ending, ended);
  const pages = pagesOf(sent);
  const actions = pages.flatMap(({ question, reply }) =>
    reply.selected.flatMap((row) => question.options[row]?.action ?? []),
  );
  const isBegun = (page: number): boolean => Boolean(ended.answers.replies[page]?.selected.length);
  return defined({
    version: 1,
    title: call.title,
    description: call.description,
    questions: call.questions,
    ending,
    source,
    answers: pages.map((page, at) =>
      isAnswered(page.reply) ? answerOf(page) : fallback(call, page, ending, source, isBegun(at)),
    ),
    about: ending === "redirected" ? call.questions[chat?.page ?? -1]?.tab : undefined,
    message: tidy(sent.answers.message) || undefined,
    images: sent.answers.images,
    actions: ending === "submitted" && actions.length > 0 ? actions : undefined,
  });
}

/** Every typed text that the result of this ending lacks, but for secrets. */
export function unsentBy(ended: Sheet, ending: Ending): SlotText[] {
  const sent = sentBy(ending, ended);
  const besides = writtenSlots(sent)
    .filter((slot) => !isPartOfAnswer(slot))
    .flatMap((slot) => textsIn(sent.answers, slot).map((text) => ({ slot, text })));
  return [...unsentIn(sent).map(({ slot, text }) => ({ slot, text })), ...besides, ...(sent.answers.passedOver ?? [])];
}

/** What the model must repair before auto mode can answer. Nothing is guessed. */
export function autoProblems(call: Call): Problem[] {
  return call.questions.flatMap((question, index) => {
    const problem = (field: string, fix: string): Problem => ({
      path: `questions[${index}].${field}`,
      message: `Auto mode is on, and ${fix}, or set requiresHuman to reach the user.`,
    });
    if (isTextQuestion(question)) {
      return problem("options", "can't answer a text question. Add options and recommend one");
    }
    const unrecommended = problem("options", "no option is recommended. Set recommended: true on one");
    const unexplained = problem("reason", "the reason is missing. Say why the recommendation fits");
    return [
      ...(recommendedRows(question).length > 0 ? [] : [unrecommended]),
      ...(question.reason ? [] : [unexplained]),
    ];
  });
}

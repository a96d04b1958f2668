import { isCatchAll } from "../../protocol/call/labels.ts";
import { defined } from "../../protocol/plain-data.ts";
import type { Call, Problem, Question } from "../../protocol/schemas/call.ts";
import type { Answer, Details, Ending, Source } from "../../protocol/schemas/details.ts";
import { sentBy } from "./secrets.ts";
import {
  customRow,
  isAnswered,
  isTextQuestion,
  type Page,
  pagesOf,
  type Questionnaire,
  recommendedRows,
} from "./state.ts";

function optionsAt(question: Question, rows: number[], notes: Record<string, string> = {}): Answer["options"] {
  return rows.flatMap((row) => {
    const option = question.options[row];
    if (!option) return [];
    return defined({ number: row + 1, label: option.label, note: notes[row] || undefined, preview: option.preview });
  });
}

const kindOf = (question: Question): Answer["kind"] => (question.multiSelect ? "multi" : "single");

/** The user's own answer, or `unanswered`. */
export function answerOf({ question, reply }: Page): Answer {
  const options = optionsAt(question, reply.selected, reply.notes);
  const typed = reply.selected.includes(customRow(question));
  const kind = options.length === 0 && !reply.none ? "custom" : kindOf(question);
  return defined({
    tab: question.tab,
    kind: isAnswered(reply) ? kind : "unanswered",
    source: "user",
    options,
    custom: typed ? reply.custom : undefined,
    customNote: (typed && reply.notes[customRow(question)]) || undefined,
    secret: (typed && question.secret) || undefined,
    images: reply.images,
  });
}

/** What stands for a question that the user left open. */
function fallback(call: Call, { question, reply }: Page, ending: Ending, source: Source): Answer {
  const empty = { tab: question.tab, source, options: [] };
  // They did answer it, so it is neither skipped nor open to a default.
  if (reply.secretLost) return { ...empty, kind: "unanswered" };
  if (source === "user") return { ...empty, kind: ending === "submitted" ? "skipped" : "unanswered" };
  if (call.requiresHuman || question.secret || isTextQuestion(question)) return { ...empty, kind: "skipped" };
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

/** What a question gets if time runs out before the user answers it. */
export const answerOnTimeout = (call: Call, page: Page): Answer => fallback(call, page, "timedOut", "timeout");

export function detailsOf(questionnaire: Questionnaire, ending: Ending): Details {
  const { call, state } = questionnaire;
  const source = SOURCES[ending] ?? "user";
  const pages = pagesOf(sentBy(ending, questionnaire));
  const actions = pages.flatMap(({ question, reply }) =>
    reply.selected.flatMap((row) => question.options[row]?.action ?? []),
  );
  return defined({
    version: 1,
    title: call.title,
    description: call.description,
    questions: call.questions,
    ending,
    source,
    answers: pages.map((page) => (isAnswered(page.reply) ? answerOf(page) : fallback(call, page, ending, source))),
    about: ending === "redirected" ? call.questions[state.chat?.page ?? -1]?.tab : undefined,
    message: state.message || undefined,
    images: state.images,
    actions: ending === "submitted" && actions.length > 0 ? actions : undefined,
  });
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

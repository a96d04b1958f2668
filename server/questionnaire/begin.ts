import { perform } from "../../protocol/answers/gestures.ts";
import { customSlot, isTextQuestion } from "../../protocol/answers/sheet.ts";
import type { Call, Problem, Start } from "../../protocol/schemas/call.ts";
import { visit } from "./navigation.ts";
import { type Questionnaire, recommendedRows } from "./state.ts";

/** The text is a draft, so it reaches the asker only if the person submits it. */
function withStartingText(questionnaire: Questionnaire, { text }: Start, page: number): Questionnaire {
  const question = questionnaire.call.questions[page];
  if (!question || !text) return questionnaire;
  return perform(questionnaire, { kind: "write", slot: customSlot(question, page), text, as: "draft" });
}

function faultOf(call: Call, { option, text }: Start, page: number): string | undefined {
  const question = call.questions[page];
  if (!question) return "The call has no such question. Give at most one entry for each.";
  if (option !== undefined && !question.options[option]) {
    return `Its question has ${question.options.length} options, and \`option\` counts from 0.`;
  }
  const takesText = isTextQuestion(question) && !question.secret;
  return text && !takesText ? "Only a text question that is no secret can start with a `text`." : undefined;
}

export const startProblems = (call: Call, starts: Start[] = []): Problem[] =>
  starts.flatMap((start, page) => {
    const message = faultOf(call, start, page);
    return message ? [{ path: `start[${page}]`, message }] : [];
  });

/** `starts` is in the order of the questions, and has no problems. */
export function begin(call: Call, starts: Start[] = []): Questionnaire {
  const replies = call.questions.map(() => ({ selected: [], custom: "", none: false, notes: {} }));
  const answers = { begunAt: 0, replies, message: "", drafts: {} };
  const firstRows = call.questions.map((question, page) => starts[page]?.option ?? recommendedRows(question)[0] ?? 0);
  const blank = { revising: false, typed: "", editorsOpened: 0, filter: "", collapsed: false };
  const place = { sequence: 0, page: 0, cursors: [...firstRows, 0], ...blank };
  return visit(starts.reduce(withStartingText, { call, answers, explanations: [], place }), 0);
}

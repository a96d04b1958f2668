// A person's answers as the output that makes Claude Code take them. Pure.
import type { Details } from "../../../protocol/schemas/details.ts";
import { closingNotes, entryFor } from "../own-questions/answers.ts";
import type { OwnQuestion } from "../own-questions/call.ts";

/** What Claude runs its tool with, in place of the model's input. */
export function answeredInput(questions: OwnQuestion[], details: Details): Record<string, unknown> {
  const entries = questions.flatMap((question, at) => {
    const given = details.answers[at];
    if (!given) return [];
    const { answer, notes } = entryFor(given, question);
    const closing = at === questions.length - 1 ? closingNotes(details) : [];
    return { key: question.question, answer, notes: [...notes, ...closing].join("\n") };
  });
  // Nothing else of the call is passed on: a model can fill in `answers` and `annotations` itself.
  return {
    questions,
    answers: Object.fromEntries(entries.filter(({ answer }) => answer).map(({ key, answer }) => [key, answer])),
    annotations: Object.fromEntries(entries.filter(({ notes }) => notes).map(({ key, notes }) => [key, { notes }])),
  };
}

// opencode's questions as a call of ours, and a person's answers as its lists of texts. Pure.
import type { Details } from "../../../protocol/schemas/details.ts";
import { closingNotes, entryFor } from "../own-questions/answers.ts";
import { callOf } from "../own-questions/call.ts";
import type { OpencodeQuestion } from "./sdk-data.ts";

export const callFor = (questions: OpencodeQuestion[]): object =>
  callOf(questions.map((question) => ({ ...question, multiSelect: question.multiple })));

/** opencode has no field for a note, but hands its model every text in an answer's list. */
export const answersFor = (questions: OpencodeQuestion[], details: Details): string[][] =>
  questions.map((question, at) => {
    const given = details.answers[at];
    const { answer = "", notes = [] } = given ? entryFor(given, { ...question, multiSelect: question.multiple }) : {};
    const closing = at === questions.length - 1 ? closingNotes(details) : [];
    return [answer, ...[...notes, ...closing].map((note) => `[Note: ${note}]`)].filter(Boolean);
  });

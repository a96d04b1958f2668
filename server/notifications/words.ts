// What a notification may tell, and in which words. Pure.

import { clip } from "../../protocol/clean-text.ts";
import { SCRIPT_NAME } from "../../protocol/constants.ts";
import { askerIn } from "../../protocol/result/summary.ts";
import { projectOf } from "../../protocol/result/waiting-words.ts";
import type { Call } from "../../protocol/schemas/call.ts";
import type { DesktopNotice, Waiting } from "../../protocol/schemas/waiting.ts";
import type { NotifySettings } from "../../protocol/settings/shared-schema.ts";

// ntfy takes 4,096 bytes, and a character is three at most.
const LINES = 5;
const LINE_CHARACTERS = 240;
const FOLDER_CHARACTERS = 32;

export const UNNAMED = "An agent";

export type Names = Pick<Waiting, "asker" | "folder" | "question">;

/** All that a notification may tell of one questionnaire. */
export interface NoticeSubject extends Partial<Names> {
  questions: number;
}

/** The asker's name is held back with the question, since it may quote the agent's task. */
export function subjectOf(
  { asker, folder, question }: Names,
  { questions }: Call,
  { text }: NotifySettings,
  readByModel = true,
): NoticeSubject {
  const unnamed = readByModel ? {} : { asker: SCRIPT_NAME };
  const names = text && !questions[0]?.secret ? { asker, folder, question } : unnamed;
  return { ...names, questions: questions.length };
}

function whoAsks({ asker, folder }: NoticeSubject): string {
  return askerIn({ name: asker, cwd: clip(projectOf(folder), FOLDER_CHARACTERS) }) ?? UNNAMED;
}

function whatIsAsked({ question, questions }: NoticeSubject): string {
  if (question) return questions > 1 ? `${question} (and ${questions - 1} more)` : question;
  return questions > 1 ? `${questions} questions wait for you.` : "A question waits for you.";
}

/** For several, the body has a line for each. */
export function noticeOf(subjects: NoticeSubject[]): DesktopNotice {
  const [first] = subjects;
  if (first && subjects.length === 1) return { title: `${whoAsks(first)} asks`, body: whatIsAsked(first) };
  const lines = subjects.slice(0, LINES).map((each) => clip(`${whoAsks(each)}: ${whatIsAsked(each)}`, LINE_CHARACTERS));
  const rest = subjects.length > LINES ? [`and ${subjects.length - LINES} more`] : [];
  return { title: `${subjects.length} questionnaires wait`, body: [...lines, ...rest].join("\n") };
}

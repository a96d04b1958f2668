// What a question leaves in the scrollback of the terminal that showed it: one line, with its answer.
import { cleanLine, cleanText, clip } from "../../protocol/clean-text.ts";
import { MASK } from "../../protocol/constants.ts";
import { isByUser } from "../../protocol/result/outline.ts";
import { choicesIn } from "../../protocol/result/summary.ts";
import { plainLine } from "../../protocol/rich-text/plain-text.ts";
import type { Details } from "../../protocol/schemas/details.ts";
import { hasTurn } from "../terminal/terminal-turn.ts";
import { stdoutIsTheTerminal, terminalOutput } from "../terminal/tty.ts";

const CHARACTERS = 200;

const NO_ANSWER: Partial<Record<Details["ending"], string>> = {
  submitted: "(no answer)",
  declined: "(declined)",
  redirected: "(would rather chat)",
  timedOut: "(timed out)",
};

const short = (text: string): string => clip(cleanLine(text), CHARACTERS);

const leaveLine = (question: string, answer: string): void =>
  void terminalOutput().write(`${short(question)} → ${answer}\n`);

/** `lines` are the bare answer, if there is one. Returns whether the line stands in for them on stdout. */
export function leaveScriptLine(question: string, { ending, questions }: Details, lines: string[]): boolean {
  const noAnswer = NO_ANSWER[ending];
  if (!hasTurn() || !noAnswer) return false;
  const standsIn = stdoutIsTheTerminal();
  const answer = cleanText(lines.map((line) => line.trim()).join(", "));
  if (lines.join("") === "") leaveLine(question, noAnswer);
  else leaveLine(question, questions[0]?.secret ? MASK : standsIn ? answer : short(answer));
  return standsIn;
}

/** For `ask`. A result that is printed on the terminal says all of this itself. `details` has only a mask for a secret. */
export function leaveAnswerLines({ ending, questions, answers }: Details): void {
  const noAnswer = NO_ANSWER[ending];
  if (!hasTurn() || !noAnswer || stdoutIsTheTerminal()) return;
  for (const [index, answer] of answers.entries()) {
    const given = isByUser(answer) ? short(choicesIn(answer)) : undefined;
    // The answers so far are printed with any ending.
    const said = given && ending !== "submitted" ? `${given} ${noAnswer}` : (given ?? noAnswer);
    leaveLine(plainLine(questions[index]?.question ?? "", CHARACTERS), said);
  }
}

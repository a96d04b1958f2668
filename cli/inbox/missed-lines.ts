// One missed questionnaire, as the inbox lists it.
import { shortened, spaces, wrapped } from "../../client/panel/draw/columns.ts";
import { joined } from "../../client/panel/draw/status.ts";
import type { Listed } from "../../client/panel/row-list.ts";
import { cleanLine, cleanText } from "../../protocol/clean-text.ts";
import { missedSentences, unsentTexts } from "../../protocol/result/missed-words.ts";
import { isByUser } from "../../protocol/result/outline.ts";
import { askerIn, choicesIn } from "../../protocol/result/summary.ts";
import { agoOf } from "../../protocol/result/waiting-words.ts";
import { plainLine } from "../../protocol/rich-text/plain-text.ts";
import { withTilde } from "../../protocol/state-folder/folders.ts";
import { theme } from "../terminal/themes.ts";
import type { MissedRow } from "./missed-questions.ts";

/** How many lines of the person's text or choices a row shows. Enter prints the rest. */
const INPUT_LINES = 3;

export const endOf = ({ endedAt, askedAt }: MissedRow): number => endedAt ?? askedAt;

/** The start of the unsent texts, or if there are none, the options that the person had chosen. */
function inputLines(row: MissedRow, width: number): string[] {
  const texts = unsentTexts(row).map(({ text }) => text);
  const chosen = row.details.answers.filter(isByUser).map(choicesIn).join("; ");
  const lines: string[] = [];
  for (const text of texts.length > 0 ? texts : chosen ? [`You chose: ${chosen}`] : []) {
    let sign = texts.length > 0 ? theme.fg("success", "✎ ") : "";
    for (const line of wrapped(text.trim().replace(/\n\s*\n/g, "\n"), width - 2)) {
      if (lines.length === INPUT_LINES) return [...lines, theme.fg("dim", shortened("… Enter prints it all", width))];
      lines.push(sign + line);
      sign &&= spaces(2);
    }
  }
  return lines;
}

/** The caller pads `number`, so that all rows line up. */
export function missedLines(row: Listed<MissedRow>, number: string, isFocused: boolean, width: number): string[] {
  const { asker, details, isGone } = row;
  const lead = `${isFocused ? "▸" : " "} ${number}. `;
  const room = width - lead.length;
  const question = shortened(plainLine(cleanText(details.questions[0]?.question ?? "")), room);
  const styled = isGone ? theme.fg("dim", question) : isFocused ? theme.fg("accent", theme.bold(question)) : question;
  const folder = cleanLine(withTilde(asker?.cwd ?? ""));
  const count = details.questions.length > 1 && `${details.questions.length} questions`;
  const about = joined([askerIn({ name: asker?.name }), folder, count, agoOf(endOf(row), Date.now())], " · ");
  const lines = isGone
    ? [theme.fg("warning", "no longer missed")]
    : [
        ...wrapped(about, room, (line) => theme.fg("dim", line)),
        ...wrapped(missedSentences(row), room),
        ...inputLines(row, room),
      ];
  return [theme.fg(isFocused ? "accent" : "dim", lead) + styled, ...lines.map((line) => spaces(lead.length) + line)];
}

import { wrapped } from "../../client/panel/draw/columns.ts";
import { outlineLines } from "../../client/panel/draw/outline.ts";
import { missedSentences, unsentTexts } from "../../protocol/result/missed-words.ts";
import { type OutlineDepth, outlineOf } from "../../protocol/result/outline.ts";
import { askerIn } from "../../protocol/result/summary.ts";
import type { Details } from "../../protocol/schemas/details.ts";
import type { PastQuestionnaire } from "../../protocol/schemas/journal.ts";
import { markdownTheme, theme } from "../terminal/themes.ts";

const INDENT = "  ";

const columns = (): number => process.stderr.columns || 80;

function linesOf(time: string, { asker, details }: Pick<PastQuestionnaire, "asker" | "details">, depth: OutlineDepth) {
  const heading = `${theme.fg("dim", time)} ${theme.bold(askerIn(asker) ?? "An agent")} asked:`;
  const width = columns() - INDENT.length;
  // A record can't be expanded, so its lines wrap.
  const lines = outlineLines(outlineOf(details, depth), width, true, { theme, markdownTheme });
  return [heading, ...lines.map((line) => line && INDENT + line)];
}

/** The record that an ended questionnaire leaves in the terminal. */
export const recordOf = (details: Details): string =>
  [...linesOf(new Date().toTimeString().slice(0, 5), { asker: details.origin, details }, "questions"), ""].join("\n");

/** A missed questionnaire in full. Its unsent texts are neither indented nor wrapped, so that they can be copied. */
export function missedRecordOf(past: PastQuestionnaire): string {
  const time = new Date(past.askedAt).toLocaleString("sv").slice(0, -3);
  const texts = unsentTexts(past).flatMap(({ label, text }) => [
    "",
    theme.fg("success", `✎ ${label}, not sent:`),
    text,
  ]);
  return [...linesOf(time, past, "everything"), "", ...wrapped(missedSentences(past), columns()), ...texts, ""].join(
    "\n",
  );
}

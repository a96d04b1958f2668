import { outlineLines } from "../../client/panel/draw/outline.ts";
import { outlineOf } from "../../protocol/result/outline.ts";
import { askerIn } from "../../protocol/result/summary.ts";
import type { Details } from "../../protocol/schemas/details.ts";
import { markdownTheme, theme } from "../terminal/themes.ts";

const INDENT = "  ";

/** What stays in the terminal of a questionnaire that has ended. */
export function recordOf(details: Details): string {
  const time = new Date().toTimeString().slice(0, 5);
  const heading = `${theme.fg("dim", time)} ${theme.bold(askerIn(details.origin) ?? "An agent")} asked:`;
  const width = (process.stderr.columns || 80) - INDENT.length;
  // A record can't be expanded, so its lines wrap.
  const lines = outlineLines(outlineOf(details, "questions"), width, true, { theme, markdownTheme });
  return [heading, ...lines.map((line) => INDENT + line), ""].join("\n");
}

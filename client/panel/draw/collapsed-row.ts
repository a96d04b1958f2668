import { visibleWidth } from "@mariozechner/pi-tui";
import { plainLine } from "../../../protocol/rich-text/plain-text.ts";
import type { View } from "../../../protocol/schemas/view.ts";
import { collapseKeyNames } from "../input/key-hints.ts";
import type { PanelTheme } from "../theme.ts";
import { fitted, shortened } from "./columns.ts";
import { clockOf, joined, waitingOf } from "./status.ts";

const MIN_TITLE_WIDTH = 16;

/** All that is left of a collapsed panel. The key that opens it is the last thing to go. */
export function collapsedRow(view: View, collapseKey: string, theme: PanelTheme, width: number): string {
  const questions = view.tabs.filter(({ kind }) => kind === "question");
  const answered = questions.filter((tab) => tab.answered).length;
  const separator = theme.fg("dim", " · ");
  const status = [
    questions.length > 1 && theme.fg("muted", `${answered}/${questions.length} answered`),
    waitingOf(view, theme),
    clockOf(view, theme),
    `${theme.fg("accent", collapseKeyNames(collapseKey))} ${theme.fg("muted", "to answer")}`,
  ];
  const room = (): number => width - visibleWidth(joined(status, separator)) - 6;
  while (status.length > 1 && room() < MIN_TITLE_WIDTH) status.shift();
  const title = shortened(`${view.asker ? `${view.asker} asks: ` : ""}${plainLine(view.title, 8 * width)}`, room());
  return fitted(` ${theme.fg("accent", theme.bold("?"))} ${joined([title, ...status], separator)}`, width);
}

import { visibleWidth } from "@mariozechner/pi-tui";
import { PENDING_MARK } from "../../../protocol/result/waiting-words.ts";
import { plainLine } from "../../../protocol/rich-text/plain-text.ts";
import type { View } from "../../../protocol/schemas/view.ts";
import type { Waiting } from "../../../protocol/schemas/waiting.ts";
import { collapseKeyNames } from "../input/key-hints.ts";
import type { PanelTheme } from "../theme.ts";
import { fitted, shortened } from "./columns.ts";
import { clockOf, joined, waitingOf } from "./status.ts";

const MIN_TITLE_WIDTH = 16;
/** Below this, the row of pending questions names one key and no more. */
const ROOMY_WIDTH = 60;

interface RowParts {
  lead: string;
  title: string;
  /** These parts are dropped first when the terminal is too narrow for the row. */
  status: (string | undefined | false)[];
  hint: string;
}

const hintOf = (collapseKey: string, theme: PanelTheme): string =>
  `${theme.fg("accent", collapseKeyNames(collapseKey))} ${theme.fg("muted", "to answer")}`;

/** The key that opens the questionnaire is the last thing to go. */
function oneRow(parts: RowParts, theme: PanelTheme, width: number): string {
  const separator = theme.fg("dim", " · ");
  const status = [...parts.status, parts.hint];
  const room = (): number => width - visibleWidth(parts.lead + joined(status, separator)) - 5;
  while (status.length > 1 && room() < MIN_TITLE_WIDTH) status.shift();
  return fitted(` ${parts.lead} ${joined([shortened(parts.title, room()), ...status], separator)}`, width);
}

/** All that is left of a collapsed panel. */
export function collapsedRow(view: View, collapseKey: string, theme: PanelTheme, width: number): string {
  const questions = view.tabs.filter(({ kind }) => kind === "question");
  const answered = questions.filter((tab) => tab.answered).length;
  const status = [
    questions.length > 1 && theme.fg("muted", `${answered}/${questions.length} answered`),
    waitingOf(view, theme),
    clockOf(view, theme),
  ];
  const title = `${view.asker ? `${view.asker} asks: ` : ""}${plainLine(view.title, 8 * width)}`;
  return oneRow(
    { lead: theme.fg("accent", theme.bold("?")), title, status, hint: hintOf(collapseKey, theme) },
    theme,
    width,
  );
}

/** For questionnaires that nobody waits for. `next` is the one that the key opens. */
export function pendingRow(
  count: number,
  next: Waiting,
  collapseKey: string,
  theme: PanelTheme,
  width: number,
): string {
  const lead = theme.fg("muted", `? ${count} ${PENDING_MARK}:`);
  const keys = collapseKeyNames(collapseKey);
  const hint = width < ROOMY_WIDTH ? theme.fg("accent", keys.split("/")[0] ?? keys) : hintOf(collapseKey, theme);
  return oneRow({ lead, title: next.question, status: [], hint }, theme, width);
}

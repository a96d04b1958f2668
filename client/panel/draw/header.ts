import { visibleWidth } from "@mariozechner/pi-tui";
import { plainLine } from "../../../protocol/rich-text/plain-text.ts";
import type { View } from "../../../protocol/schemas/view.ts";
import { isBareChoice } from "../input/key-hints.ts";
import type { PanelTheme } from "../theme.ts";
import { shortened, spaces } from "./columns.ts";
import type { Line, Span } from "./mouse-zones.ts";
import { clockOf, joined, waitingOf } from "./status.ts";

/** The widths to try for the labels of the tabs that are not open. At 0 only their marks are left. */
const LABEL_WIDTHS = [24, 14, 10, 7, 0];
const OPEN_LABEL_WIDTH = 24;

export const rule = (width: number, theme: PanelTheme): string => theme.fg("border", "─".repeat(Math.max(0, width)));

/** A rule with text set into it at either end. */
export function captioned(left: string, right: string, width: number, theme: PanelTheme): string {
  const start = left && `${rule(1, theme)} ${left} `;
  const end = right && ` ${right} ${rule(1, theme)}`;
  return start + rule(width - visibleWidth(start + end), theme) + end;
}

const oneLine = (text: string, width: number): string => shortened(plainLine(text, 8 * Math.max(1, width)), width);

/** Who asks, and the title of the call. */
function captionOf({ asker, callTitle }: View, width: number, theme: PanelTheme): string {
  const strong = (text: string): string => text && theme.fg("accent", theme.bold(text));
  const name = asker && shortened(asker, Math.max(4, (callTitle ? Math.floor(width / 2) : width) - 5));
  const who = name && strong(name) + theme.fg("muted", " asks");
  const title = callTitle && oneLine(callTitle, width - (who ? visibleWidth(who) + 3 : 0));
  return joined([who, title && strong(title)], theme.fg("dim", " · "));
}

function tabCell(view: View, page: number, labelWidth: number, theme: PanelTheme): string {
  const { kind = "question", label = "", answered = false } = view.tabs[page] ?? {};
  const mark = kind === "review" ? "✓" : answered ? "■" : "□";
  const name = labelWidth > 0 ? ` ${oneLine(label, labelWidth)}` : "";
  if (page === view.page) return theme.bg("selectedBg", theme.fg("accent", theme.bold(`[${mark}${name}]`)));
  const cell = theme.fg(answered ? "success" : "dim", mark) + theme.fg("muted", name);
  return labelWidth > 0 ? ` ${cell} ` : page < view.page ? `${cell} ` : ` ${cell}`;
}

/** The fullest row of tabs that fits. */
function tabCells(view: View, width: number, theme: PanelTheme): string[] {
  for (const others of LABEL_WIDTHS) {
    const open = Math.max(others, Math.min(OPEN_LABEL_WIDTH, Math.floor(width / 2)));
    const cells = view.tabs.map((_, page) => tabCell(view, page, page === view.page ? open : others, theme));
    if (visibleWidth(cells.join("")) <= width) return cells;
  }
  return view.tabs.map((_, page) => (page === view.page ? tabCell(view, page, width - 4, theme) : ""));
}

/** With a `start` it is set into a rule. */
function tabBar(view: View, start: string, status: string, width: number, theme: PanelTheme): Line {
  const cells = tabCells(view, width - visibleWidth(start + status) - 2, theme);
  let column = visibleWidth(start);
  const spans = cells.map((cell, page): Span => {
    const from = column;
    column += visibleWidth(cell);
    return { from, to: column, target: { kind: "tab", page } };
  });
  const gap = width - 1 - column - visibleWidth(status);
  const filler = start.trim() && gap > 2 ? ` ${rule(gap - 2, theme)} ` : spaces(gap);
  return { text: start + cells.join("") + filler + status, spans };
}

/** Who asks, the tabs, the queue and the clock: under a rule if there is a line for it, else all in one line. */
export function headerLines(view: View, width: number, hasRule: boolean, theme: PanelTheme): Line[] {
  const clock = clockOf(view, theme);
  const isTight = !hasRule && width < 60;
  const waiting = isTight && view.waiting > 0 ? theme.fg("muted", `+${view.waiting}`) : waitingOf(view, theme);
  if (view.tabs.length === 1) {
    const status = joined([waiting, clock], "  ");
    const room = width - visibleWidth(status) - 8;
    const caption = captionOf(view, room, theme);
    const tab = oneLine(
      isBareChoice(view) ? "" : (view.tabs[0]?.label ?? ""),
      Math.min(OPEN_LABEL_WIDTH, room - visibleWidth(caption) - 3),
    );
    const left = joined([caption, tab && theme.fg("accent", tab)], theme.fg("dim", " · "));
    return [{ text: captioned(left, status, width, theme) }];
  }
  const position = view.kind !== "review" && theme.fg("dim", `[${view.page + 1}/${view.tabs.length - 1}]`);
  if (hasRule) {
    const caption = captionOf(view, width - visibleWidth(waiting ?? "") - 8, theme);
    const top = { text: captioned(caption, waiting ?? "", width, theme) };
    return [top, tabBar(view, " ", joined([position, clock], "  "), width, theme)];
  }
  const caption = captionOf(view, Math.floor(width / 3), theme);
  const status = joined([waiting, !(isTight && (caption || clock)) && position, clock], " ");
  return [tabBar(view, `${rule(1, theme)}${caption && ` ${caption}`} `, status, width, theme)];
}

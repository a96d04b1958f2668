import { visibleWidth } from "@mariozechner/pi-tui";
import type { View } from "../../../protocol/schemas/view.ts";
import type { PanelTheme } from "../theme.ts";
import { shortened, spaces } from "./columns.ts";
import type { Line, Span } from "./mouse-zones.ts";
import { clockOf, joined, waitingOf } from "./status.ts";

/** The widths to try for the labels of the tabs that are not open. At 0 only their marks are left. */
const LABEL_WIDTHS = [24, 14, 10, 7, 0];
const OPEN_LABEL_WIDTH = 24;

export const rule = (width: number, theme: PanelTheme): string => theme.fg("border", "─".repeat(Math.max(0, width)));

/** A rule with text set into it at either end. */
function captioned(left: string, right: string, width: number, theme: PanelTheme): string {
  const start = left && `${rule(1, theme)} ${left} `;
  const end = right && ` ${right} ${rule(1, theme)}`;
  return start + rule(width - visibleWidth(start + end), theme) + end;
}

const askerOf = ({ asker }: View, width: number, theme: PanelTheme): string =>
  asker ? theme.fg("accent", theme.bold(shortened(asker, Math.max(4, width - 5)))) + theme.fg("muted", " asks") : "";

function tabCell(view: View, page: number, labelWidth: number, theme: PanelTheme): string {
  const { kind = "question", label = "", answered = false } = view.tabs[page] ?? {};
  const mark = kind === "review" ? "✓" : answered ? "■" : "□";
  const name = labelWidth > 0 ? ` ${shortened(label, labelWidth)}` : "";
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
    const asker = askerOf(view, room, theme);
    const tab = shortened(view.tabs[0]?.label ?? "", Math.min(OPEN_LABEL_WIDTH, room - visibleWidth(asker) - 3));
    const caption = joined([asker, tab && theme.fg("accent", tab)], theme.fg("dim", " · "));
    return [{ text: captioned(caption, status, width, theme) }];
  }
  const position = view.kind !== "review" && theme.fg("dim", `[${view.page + 1}/${view.tabs.length - 1}]`);
  if (hasRule) {
    const asker = askerOf(view, width - visibleWidth(waiting ?? "") - 8, theme);
    const top = { text: captioned(asker, waiting ?? "", width, theme) };
    return [top, tabBar(view, " ", joined([position, clock], "  "), width, theme)];
  }
  const asker = askerOf(view, Math.floor(width / 3), theme);
  const status = joined([waiting, !(isTight && (asker || clock)) && position, clock], " ");
  return [tabBar(view, `${rule(1, theme)}${asker && ` ${asker}`} `, status, width, theme)];
}

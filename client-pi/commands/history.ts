// `/ask-user history`: a list that scrolls where the panel is used, and pages of pi's `select` elsewhere.

import {
  DynamicBorder,
  getMarkdownTheme,
  getSelectListTheme,
  keyHint,
  rawKeyHint,
} from "@mariozechner/pi-coding-agent";
import { matchesKey, SelectList, TruncatedText, truncateToWidth } from "@mariozechner/pi-tui";
import { historyOf } from "../../client/history.ts";
import { outlineLines } from "../../client/panel/draw/outline.ts";
import { outlineOf } from "../../protocol/result/outline.ts";
import { summarise } from "../../protocol/result/summary.ts";
import type { Session } from "../session.ts";
import { pastCalls } from "../transcript/calls.ts";
import { ownDialog } from "../waits/other-dialogs.ts";
import { reopenCall } from "./reopen.ts";

type Purpose = "show" | "reopen";

interface Picked {
  index: number;
  purpose: Purpose;
}

const TITLES: Record<Purpose, string> = {
  show: "Questions on this branch, newest first",
  reopen: "Reopen which call?",
};
/**
 * Switches Enter between showing and reopening. It is not a letter, which a sentence meant for pi's editor could
 * contain.
 */
const SWITCH_KEY = "tab";
const PAGE = { most: 20, fewest: 3 };
/** What a page needs besides its calls: pi's frame and footer, and the rows below. */
const AROUND_PAGE = { rows: 17, columns: 6 };
const [OLDER, NEWER, REOPEN] = ["Older calls…", "Newer calls…", "Reopen a call…"];

function pickFromList({ ctx }: Session, lines: string[]): Promise<Picked | undefined> {
  return ctx.ui.custom<Picked | undefined>((tui, theme, _keys, done) => {
    const items = lines.map((label, index) => ({ value: `${index}`, label }));
    const list = new SelectList(items, Math.max(1, Math.floor(tui.terminal.rows / 2) - 3), getSelectListTheme(), {
      truncatePrimary: ({ text, maxWidth }) => truncateToWidth(text, maxWidth, "…"),
    });
    let purpose: Purpose = "show";
    list.onSelect = ({ value }) => done({ index: Number(value), purpose });
    list.onCancel = () => done(undefined);
    const rule = new DynamicBorder((line) => theme.fg("border", line));
    function render(width: number): string[] {
      const heading = new TruncatedText(theme.fg("accent", theme.bold(TITLES[purpose])), 1);
      const hints = [
        keyHint("tui.select.confirm", purpose === "show" ? "show all of it" : "reopen it"),
        rawKeyHint(SWITCH_KEY, purpose === "show" ? "reopen…" : "back"),
        keyHint("tui.select.cancel", "close"),
      ];
      return [rule, heading, list, new TruncatedText(hints.join("  "), 1), rule].flatMap((part) => part.render(width));
    }
    function handleInput(data: string): void {
      if (matchesKey(data, SWITCH_KEY)) purpose = purpose === "show" ? "reopen" : "show";
      else list.handleInput(data);
    }
    return { render, handleInput, invalidate: () => list.invalidate() };
  });
}

/** On a terminal, pi's `select` wraps its options, and on old pi it never scrolls. */
function pageAt(start: number, lines: string[], hasTerminal: boolean): { size: number; rows: string[] } {
  if (!hasTerminal) return { size: PAGE.most, rows: lines.slice(start, start + PAGE.most) };
  const { rows = 24, columns = 80 } = process.stdout;
  const size = Math.min(PAGE.most, Math.max(PAGE.fewest, rows - AROUND_PAGE.rows));
  const fitted = (line: string): string => truncateToWidth(line, columns - AROUND_PAGE.columns, "…");
  return { size, rows: lines.slice(start, start + size).map(fitted) };
}

async function pickFromPages({ ctx, hasTerminal, branchLeft }: Session, lines: string[]): Promise<Picked | undefined> {
  let purpose: Purpose = "show";
  let start = 0;
  while (!branchLeft.aborted) {
    const { size, rows } = pageAt(start, lines, hasTerminal);
    const others: string[] = [
      ...(start + size < lines.length ? [OLDER] : []),
      ...(start > 0 ? [NEWER] : []),
      ...(purpose === "show" ? [REOPEN] : []),
    ];
    const reply = await ctx.ui.select(TITLES[purpose], [...rows, ...others]);
    if (reply === OLDER) start += size;
    else if (reply === NEWER) start = Math.max(0, start - size);
    else if (reply === REOPEN) purpose = "reopen";
    else return reply && rows.includes(reply) ? { index: start + rows.indexOf(reply), purpose } : undefined;
  }
  return undefined;
}

export async function showHistory(session: Session): Promise<void> {
  const { ctx, hasTerminal, settings, branchLeft, tell } = session;
  const history = historyOf(pastCalls(session));
  if (history.length === 0) return tell("Nothing has been asked on this branch yet.");
  const lines = history.map(({ line }) => line);
  if (!ctx.hasUI) return tell(lines.join("\n"));
  const picked = await ownDialog((hasTerminal && settings.panel ? pickFromList : pickFromPages)(session, lines));
  const call = picked && history[picked.index];
  if (!call || branchLeft.aborted) return;
  const { headline, details } = call;
  if (picked.purpose === "reopen") return reopenCall(session, details);
  const plain = [headline, ...summarise(details, "everything").map(({ text }) => text)].join("\n");
  session.tellDrawn(plain, (width, theme) => {
    const themes = { theme, markdownTheme: getMarkdownTheme() };
    const drawn = outlineLines(outlineOf(details, "everything"), width, false, themes);
    // pi dims a notice, so each line undoes that.
    return [theme.bold(headline), ...drawn].map((line) => theme.fg("text", line)).join("\n");
  });
}

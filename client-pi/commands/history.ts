import { DynamicBorder, getMarkdownTheme, getSelectListTheme, keyHint } from "@mariozechner/pi-coding-agent";
import { Container, SelectList, TruncatedText, truncateToWidth } from "@mariozechner/pi-tui";
import { historyOf } from "../../client/history.ts";
import { outlineLines } from "../../client/panel/draw/outline.ts";
import { outlineOf } from "../../protocol/result/outline.ts";
import { summarise } from "../../protocol/result/summary.ts";
import type { Details } from "../../protocol/schemas/details.ts";
import type { Session } from "../session.ts";
import { storedResults } from "../transcript/entries.ts";
import { noticeWidth } from "../transcript/notice-width.ts";

/** pi's `select` wraps its options and never scrolls, so twenty long ones would not fit a terminal. */
function pickLine(session: Session, title: string, lines: string[]): Promise<string | undefined> {
  const { ui } = session.ctx;
  if (!session.hasTerminal || !session.settings.panel) return ui.select(title, lines);
  return ui.custom<string | undefined>((tui, theme, _keys, done) => {
    const items = lines.map((value) => ({ value, label: value }));
    const list = new SelectList(items, Math.max(1, Math.floor(tui.terminal.rows / 2) - 3), getSelectListTheme(), {
      truncatePrimary: ({ text, maxWidth }) => truncateToWidth(text, maxWidth, "…"),
    });
    list.onSelect = ({ value }) => done(value);
    list.onCancel = () => done(undefined);
    const rule = new DynamicBorder((line) => theme.fg("border", line));
    const heading = new TruncatedText(theme.fg("accent", theme.bold(title)), 1);
    const hints = `${keyHint("tui.select.confirm", "show all of it")}  ${keyHint("tui.select.cancel", "close")}`;
    const picker = new Container();
    for (const part of [rule, heading, list, new TruncatedText(hints, 1), rule]) picker.addChild(part);
    return Object.assign(picker, { handleInput: (data: string) => list.handleInput(data) });
  });
}

function showWhole(session: Session, headline: string, details: Details): void {
  const width = noticeWidth();
  if (!session.hasTerminal || width === undefined) {
    session.notices.tell([headline, ...summarise(details, "everything").map(({ text }) => text)].join("\n"));
  } else if (!session.ended.aborted) {
    const { ui } = session.ctx;
    const { theme } = ui;
    const lines = outlineLines(outlineOf(details, "everything"), width, false, {
      theme,
      markdownTheme: getMarkdownTheme(),
    });
    // Not through `notices`, which would take the styles out. pi dims a notice, so each line undoes that.
    ui.notify([theme.bold(headline), ...lines].map((line) => theme.fg("text", line)).join("\n"), "info");
  }
}

export async function showHistory(session: Session): Promise<void> {
  const { ctx, notices } = session;
  const history = historyOf(storedResults(ctx));
  if (history.length === 0) return notices.tell("Nothing has been asked on this branch yet.");
  const lines = history.map(({ line }) => line);
  if (!ctx.hasUI) return notices.tell(lines.join("\n"));
  const line = await pickLine(session, "Questions on this branch, newest first", lines);
  const picked = history.find((each) => each.line === line);
  if (picked) showWhole(session, picked.headline, picked.details);
}

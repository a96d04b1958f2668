import { DynamicBorder, getSelectListTheme, keyHint } from "@mariozechner/pi-coding-agent";
import { Container, SelectList, TruncatedText, truncateToWidth } from "@mariozechner/pi-tui";
import { historyOf } from "../../client/history.ts";
import type { Session } from "../session.ts";
import { storedResults } from "../transcript/entries.ts";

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

export async function showHistory(session: Session): Promise<void> {
  const { ctx, notices } = session;
  const history = historyOf(storedResults(ctx));
  if (history.length === 0) return notices.tell("Nothing has been asked on this branch yet.");
  const lines = history.map(({ line }) => line);
  if (!ctx.hasUI) return notices.tell(lines.join("\n"));
  const line = await pickLine(session, "Questions on this branch, newest first", lines);
  const picked = history.find((each) => each.line === line);
  if (picked) notices.tell(picked.whole());
}

import { DynamicBorder, getSelectListTheme, keyHint } from "@mariozechner/pi-coding-agent";
import { Container, SelectList, TruncatedText, truncateToWidth } from "@mariozechner/pi-tui";
import type { Session } from "../session.ts";

/** pi's `select` wraps its options and never scrolls, so twenty long ones would not fit a terminal. */
export function pickLine(session: Session, title: string, lines: string[]): Promise<string | undefined> {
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

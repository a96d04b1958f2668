// The terminal's own sixteen colours, so that the panel suits a light or a dark background.
import { WriteStream } from "node:tty";
import type { MarkdownTheme } from "@mariozechner/pi-tui";
import type { PanelTheme } from "../../client/panel/index.ts";

const style =
  (on: number, off: number) =>
  (text: string): string =>
    `\x1b[${on}m${text}\x1b[${off}m`;
const unstyled = (text: string): string => text;
/** `hasColors` goes by the environment alone, and honours NO_COLOR. */
const colour = (code: number): typeof unstyled => (WriteStream.prototype.hasColors() ? style(code, 39) : unstyled);

const bold = style(1, 22);
const faint = style(2, 22);
const COLOURS = {
  accent: colour(36),
  border: colour(34),
  borderMuted: faint,
  success: colour(32),
  warning: colour(33),
  error: colour(31),
  muted: unstyled,
  dim: faint,
};

export const theme: PanelTheme = { fg: (name, text) => COLOURS[name](text), bg: (_, text) => text, bold };

export const markdownTheme: MarkdownTheme = {
  heading: bold,
  link: COLOURS.accent,
  linkUrl: faint,
  code: COLOURS.accent,
  codeBlock: COLOURS.success,
  codeBlockBorder: faint,
  quote: unstyled,
  quoteBorder: faint,
  hr: faint,
  listBullet: COLOURS.accent,
  bold,
  italic: style(3, 23),
  strikethrough: style(9, 29),
  underline: style(4, 24),
};

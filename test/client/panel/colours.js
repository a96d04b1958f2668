import { stripVTControlCharacters } from "node:util";
import xterm from "@xterm/headless";

const sgr = (on, off) => (text) => `\x1b[${on}m${text}\x1b[${off}m`;
const PALETTE = ["code", "error", "success", "warning", "bullet", "heading", "accent", "muted", "dim", "link", "block"];
const colour = (name) => sgr(`38;5;${PALETTE.indexOf(name)}`, 39);

/** Themes that give each role a colour of its own, and end a style as pi's do. */
export const themes = {
  theme: { fg: (name, text) => colour(name)(text), bold: sgr(1, 22) },
  markdownTheme: {
    code: colour("code"),
    codeBlock: colour("block"),
    heading: colour("heading"),
    link: colour("link"),
    listBullet: colour("bullet"),
  },
};

export const unstyled = (lines) => Array.from(lines, (line) => stripVTControlCharacters(line));

/** Each line as a real terminal shows it, with styled stretches written `<bold code:text>`. */
export async function seen(lines) {
  const all = [...lines];
  const terminal = new xterm.Terminal({ cols: 200, rows: all.length, allowProposedApi: true });
  await new Promise((resolve) => terminal.write(all.join("\r\n"), resolve));
  return all.map((_, y) => {
    const stretches = [];
    for (let x = 0; x < terminal.cols; x++) {
      const cell = terminal.buffer.active.getLine(y).getCell(x);
      if (cell.getChars() === "") continue;
      const style = [cell.isBold() && "bold", PALETTE[cell.getFgColor()]].filter(Boolean).join(" ");
      if (stretches.at(-1)?.style !== style) stretches.push({ style, text: "" });
      stretches.at(-1).text += cell.getChars();
    }
    return stretches.map(({ style, text }) => (style ? `<${style}:${text}>` : text)).join("");
  });
}

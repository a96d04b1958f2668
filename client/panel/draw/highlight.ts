// Code in colour. The host's highlighter gives escape sequences, which are turned back into pieces that can be cut.
import type { Colour, Themes } from "../theme.ts";
import { PIECE_CHARACTERS, type Style } from "./columns.ts";
import { type StyledPiece, textOf } from "./styled-text.ts";

const DIFF_COLOURS: Record<string, Colour> = { "+": "success", "-": "error", "@": "accent" };

const ESCAPE = "\x1b";
const SEQUENCE = new RegExp(`${ESCAPE}\\[([\\d;]*)m`);
const PARAMETER = /[34]8;5;\d+|[34]8;2;\d+;\d+;\d+|\d+/g;
/** The parameter that turns off each attribute, and those that turn it on. */
const ATTRIBUTES = Object.entries({ 22: /^[12]$/, 23: /^3$/, 24: /^4$/, 39: /^(?:3[0-7]$|38;|9[0-7]$)/ });

/** The attributes that are on, by the parameter that turns each off. */
interface Pen {
  active: Map<string, string>;
  on: string;
  style: Style;
}

const sequences = (parameters: Iterable<string>): string => Array.from(parameters, (it) => `${ESCAPE}[${it}m`).join("");

function penAfter(parameters: string, before: Pen, base: Style): Pen {
  const active = new Map(before.active);
  for (const parameter of parameters.match(PARAMETER) ?? ["0"]) {
    if (parameter === "0") active.clear();
    active.delete(parameter);
    const [off] = ATTRIBUTES.find(([, on]) => on.test(parameter)) ?? [];
    if (off) active.set(off, parameter);
  }
  const [on, off] = [sequences(active.values()), sequences(active.keys())];
  return { active, on, style: (part) => base(on + part + off) };
}

/** A comment or string may go on over several lines, and so does its style. */
function parsed(lines: string[], base: Style): StyledPiece[][] {
  // Code has thousands of changes of style, and only a few different ones.
  const changes = new Map<string, Pen>();
  let pen: Pen = { active: new Map(), on: "", style: base };
  return lines.map((line) =>
    line.split(SEQUENCE).flatMap((text, at) => {
      if (at % 2 === 0) return text === "" ? [] : { text, style: pen.style };
      const change = pen.on + text;
      pen = changes.get(change) ?? penAfter(text, pen, base);
      changes.set(change, pen);
      return [];
    }),
  );
}

/**
 * The host's highlighting. Undefined if the host has no highlighter, or its highlighter fails or changes a character.
 */
function byHost(
  lines: string[],
  language: string,
  { markdownTheme }: Themes,
  base: Style,
): StyledPiece[][] | undefined {
  if (!language || !markdownTheme.highlightCode || lines.some((line) => line.length > PIECE_CHARACTERS)) return;
  const code = lines.join("\n");
  try {
    const pieces = parsed(markdownTheme.highlightCode(code, language), base);
    return pieces.map(textOf).join("\n") === code ? pieces : undefined;
  } catch {
    return;
  }
}

export function highlighted(lines: string[], language: string, themes: Themes, base: Style): StyledPiece[][] {
  const { theme, markdownTheme } = themes;
  if (language === "diff" || language === "patch") {
    return lines.map((text) => {
      const colour = DIFF_COLOURS[text.charAt(0)];
      return [{ text, style: colour ? (part) => base(theme.fg(colour, part)) : base }];
    });
  }
  const style: Style = (part) => base(markdownTheme.codeBlock(part));
  return byHost(lines, language, themes, base) ?? lines.map((text) => [{ text, style }]);
}

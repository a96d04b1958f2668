import type { Prose } from "../../../protocol/rich-text/blocks.ts";
import { type Run, runsOf } from "../../../protocol/rich-text/runs.ts";
import type { Themes } from "../theme.ts";
import { type Style, spaces, unstyled, withoutTabs } from "./columns.ts";
import { betweenWords, linesOf, MIN_WIDTH, painted, type StyledPiece } from "./styled-text.ts";

/** `base` goes outside, so that a span's own colour wins. */
export function* piecesOf(runs: Iterable<Run>, { theme, markdownTheme }: Themes, base: Style): Generator<StyledPiece> {
  const styles: Record<Run["role"], Style> = {
    text: unstyled,
    code: (text) => markdownTheme.code(text),
    link: (text) => markdownTheme.link(text),
    url: (text) => theme.fg("dim", text),
  };
  for (const { text, role, isBold } of runs) {
    const own = styles[role];
    yield { text: text.replaceAll("\t", "    "), style: (part) => base(isBold ? theme.bold(own(part)) : own(part)) };
  }
}

/** Whether lines can hang under the end of `lead`, and still have half the width. */
export const roomAfter = (lead: string, width: number): boolean =>
  width - lead.length >= Math.max(MIN_WIDTH, width / 2);

/** Wrapped lines that hang under the end of `lead`. Where they can't, it is wrapped with the rest. */
export function* hanging(lead: StyledPiece, pieces: Iterable<StyledPiece>, width: number): Generator<string> {
  const room = width - lead.text.length;
  const hangs = roomAfter(lead.text, width);
  function* all(): Generator<StyledPiece> {
    if (!hangs) yield lead;
    yield* pieces;
  }
  let start = hangs ? painted([lead]) : "";
  for (const line of linesOf(all(), betweenWords, hangs ? room : width)) {
    yield start + painted(line);
    if (hangs) start = spaces(lead.text.length);
  }
}

export function proseLines({ kind, lead, spans }: Prose, width: number, themes: Themes, base: Style): Iterable<string> {
  const { theme, markdownTheme } = themes;
  const style: Style = kind === "heading" ? (text) => base(markdownTheme.heading(theme.bold(text))) : base;
  const leadStyle: Style = kind === "item" ? (text) => base(markdownTheme.listBullet(text)) : style;
  return hanging({ text: withoutTabs(lead), style: leadStyle }, piecesOf(runsOf(spans), themes, style), width);
}

/** Plain text whose wrapped lines keep their indent, and hang under a mark such as `✓ `. */
export const indentedLines = (text: string, width: number): string[] =>
  text.split("\n").flatMap((written) => {
    const line = withoutTabs(written);
    const lead = /^ *(?:[?✓•–✎★◉○│] )?/.exec(line)?.[0] ?? "";
    const rest = { text: line.slice(lead.length), style: unstyled };
    return [...hanging({ text: lead, style: unstyled }, [rest], Math.max(MIN_WIDTH, width))];
  });

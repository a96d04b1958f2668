// A result's outline in a terminal.
import { laterLead, type OutlineEntry, type Phrase, type Tone } from "../../../protocol/result/outline.ts";
import type { PanelTheme, Themes } from "../theme.ts";
import { fitted, type Style, unstyled, withoutTabs } from "./columns.ts";
import { hanging, roomAfter } from "./prose.ts";
import { onOneLine, richText } from "./rich-text.ts";
import { betweenWords, CHARACTERS_PER_COLUMN, cutLine, linesOf, painted, type StyledPiece } from "./styled-text.ts";

/** Of a question or label in a digest that wraps. */
const PHRASE_CHARACTERS = 400;

const stylesOf = (theme: PanelTheme): Record<Tone, Style> => ({
  title: (text) => theme.bold(text),
  answer: unstyled,
  chosen: (text) => theme.fg("success", theme.bold(text)),
  unchosen: (text) => theme.fg("warning", text),
  detail: (text) => theme.fg("muted", text),
  faint: (text) => theme.fg("dim", text),
});

function phrasePieces({ text, isRich }: Phrase, characters: number, themes: Themes, style: Style): StyledPiece[] {
  if (!isRich) return [{ text: text.replace(/[\t\n]+/g, " "), style }];
  const { pieces, isAll } = onOneLine(text, characters, themes, style);
  return isAll ? pieces : [...pieces, { text: "…", style }];
}

function* bodyLines({ text, isRich }: Phrase, width: number, themes: Themes, style: Style): Generator<string> {
  if (isRich) return yield* richText(text, width, themes, style);
  for (const line of text.split("\n")) {
    for (const part of linesOf([{ text: withoutTabs(line), style }], betweenWords, width)) yield painted(part);
  }
}

function* entryLines(entry: OutlineEntry, width: number, wraps: boolean, themes: Themes): Generator<string> {
  const styles = stylesOf(themes.theme);
  const lead = { text: entry.lead.text, style: styles[entry.lead.tone] };
  if (entry.kind === "line") {
    const characters = wraps ? PHRASE_CHARACTERS : width * CHARACTERS_PER_COLUMN;
    const pieces = entry.phrases.flatMap((phrase) => phrasePieces(phrase, characters, themes, styles[phrase.tone]));
    return yield* wraps ? hanging(lead, pieces, width) : [cutLine([lead, ...pieces], true, width, unstyled).line];
  }
  // A narrow terminal gives up the indent first, and then the mark's place on the same line.
  if (!roomAfter(lead.text, width)) lead.text = lead.text.trimStart();
  if (!roomAfter(lead.text, width)) {
    yield* hanging(lead, [], width);
    lead.text = "";
  }
  const later = painted([{ ...lead, text: laterLead(lead.text) }]);
  let start = painted([lead]);
  for (const line of bodyLines(entry.body, width - lead.text.length, themes, styles[entry.body.tone])) {
    yield start + line;
    start = later;
  }
}

/** An entry that is a digest is cut to the width, unless it `wraps`. */
export const outlineLines = (entries: OutlineEntry[], width: number, wraps: boolean, themes: Themes): string[] =>
  entries.flatMap((entry) => [...entryLines(entry, width, wraps, themes)]).map((line) => fitted(line, width));

// The one rule for a model's text, on every screen: only unmistakable markup is read, and all else stays as written.
// Reading takes linear time, and goes little further than the blocks that are asked for.
import { diffAmong } from "./diff.ts";
import { Lines } from "./lines.ts";
import { type InlineSpan, spansOf } from "./spans.ts";
import { startsTable, type Table, tableParts } from "./table.ts";

/** One line. `lead` is its indent and its own mark, such as `## ` or `  1. `. */
export interface Prose {
  kind: "paragraph" | "heading" | "item";
  lead: string;
  spans: Iterable<InlineSpan>;
}

export type Block =
  | Prose
  | Table
  | { kind: "code"; language: string; lines: string[] }
  /** Every space counts. In a sketch, so does what stands above and below it. */
  | { kind: "aligned" | "sketch"; lines: string[] };

const PART = { lines: 50, characters: 4000 };

/** A longer run of tildes is more often an underline. */
const FENCE = /^\s*(?:(`{3,})([^`]*)|(~~~)(\w*)\s*)$/;
const LANGUAGE = /^[\w+#-]{1,20}(?=\s|$)/;
const NO_LANGUAGE = /^(?:|te?xt|plain(?:text)?|ascii)$/;
const LEAD = /^(?:(#{1,6} +)|([ \t]*(?:[-*+•]|\d{1,9}[.)]) +)|[ \t]*)/;
const DRAWING = /[\u2500-\u259f]|\+[-=]{2}|[-=]{2}\+/;
const ALIGNED = /\S(?: {3}| *\t)|^\|.*\|$/;
/** Two spaces suggest aligned columns, except after a sentence, where some writers put two. */
const SPACED = /[^\s.?!] {2}\S/;
/** Code that has backticks of its own and no indent to tell it by: an assignment, a call, a statement's end. */
const STATEMENT = /\w[=(]`|^(?:const|let|var) \w+ = |[;{]$/;

const isOverlong = (line: string): boolean => line.length > PART.characters;
const isBlank = (line: string): boolean => line.trim() === "";
const isFence = (line: string): boolean => !isOverlong(line) && FENCE.test(line);
const isSketch = (lines: string[]): boolean => lines.length > 1 && lines.some((line) => DRAWING.test(line));

function proseOf(line: string): Prose {
  const [lead = "", heading, item] = LEAD.exec(line) ?? [];
  return { kind: heading ? "heading" : item ? "item" : "paragraph", lead, spans: spansOf(line.slice(lead.length)) };
}

/** Which lines show that their spaces matter. A line by itself has nothing to line up with. */
function fixedAmong(lines: string[], prose: Prose[], isInList: boolean): boolean[] {
  const bodies = lines.map((line, at) => line.slice(prose[at]?.lead.length).trimEnd());
  const isScript = lines[0]?.startsWith("#!");
  const hasColumns = bodies.filter((body) => SPACED.test(body)).length > 1;
  return bodies.map((body, at) => {
    const { kind, lead } = prose[at] ?? {};
    if (kind === "paragraph" && !isInList && body !== "" && lead !== "") return true;
    if (kind === "paragraph" && body.includes("`") && (isScript || STATEMENT.test(body))) return true;
    return lines.length > 1 && (DRAWING.test(body) || ALIGNED.test(body) || (hasColumns && SPACED.test(body)));
  });
}

function* unfenced(lines: string[], prose: Prose[], isInList: boolean): Generator<Block> {
  const isFixed = fixedAmong(lines, prose, isInList);
  const [from, to] = [isFixed.indexOf(true), isFixed.lastIndexOf(true) + 1];
  if (from < 0) return yield* prose;
  const fixed = lines.slice(from, to);
  yield* prose.slice(0, from);
  yield { kind: isSketch(fixed) ? "sketch" : "aligned", lines: fixed };
  yield* prose.slice(to);
}

function* aroundDiff(lines: string[], prose: Prose[], [from, to]: [number, number]): Generator<Block> {
  yield* unfenced(lines.slice(0, from), prose.slice(0, from), false);
  yield { kind: "code", language: "diff", lines: lines.slice(from, to) };
  yield* unfenced(lines.slice(to), prose.slice(to), false);
}

function* fenced(lines: Lines): Generator<Block> {
  const opening = lines.take() ?? "";
  const [, ticks, afterTicks, tildes, afterTildes] = FENCE.exec(opening) ?? [];
  const fence = ticks ?? tildes ?? "";
  const info = (afterTicks ?? afterTildes ?? "").trim();
  const language = LANGUAGE.exec(info)?.[0].toLowerCase() ?? "";
  const isInside = (line: string): boolean => !(line.trim().startsWith(fence) && /^(?:`+|~+)$/.test(line.trim()));
  const first = lines.peek();
  if (first === undefined || !isInside(first)) {
    lines.take();
    return yield { kind: "aligned", lines: first === undefined ? [opening] : [opening, first] };
  }
  // Such as the name of a file.
  if (info.length > language.length) yield { kind: "aligned", lines: [info] };
  for (const part of lines.parts(PART, isInside)) {
    const isDrawn = NO_LANGUAGE.test(language) && isSketch(part);
    yield isDrawn ? { kind: "sketch", lines: part } : { kind: "code", language, lines: part };
  }
  lines.take();
}

/** Without the blank lines at its start and the space at its end. */
const trimmed = (text: string): string => text.trimEnd().replace(/^\s*\n/, "");

export function* blocksOf(text: string): Generator<Block> {
  const lines = new Lines(trimmed(text));
  const isUnfenced = (line: string): boolean => !isBlank(line) && !isFence(line) && !startsTable(lines);
  // Under a list's item, an indent is no sign of code.
  let isInList = false;
  let isAfterDiff = false;
  for (let line = lines.peek(); line !== undefined; line = lines.peek()) {
    if (isBlank(line)) {
      lines.take();
      yield proseOf("");
    } else if (isFence(line)) {
      isAfterDiff = false;
      yield* fenced(lines);
    } else if (startsTable(lines)) {
      isAfterDiff = false;
      yield* tableParts(lines, isFence);
    } else {
      for (const part of lines.parts(PART, isUnfenced)) {
        const prose = part.map(proseOf);
        const diff = diffAmong(part, { isAfterDiff, isSketch: isSketch(part) });
        isAfterDiff = diff?.[1] === part.length;
        isInList = prose.some(({ kind }) => kind === "item") || (isInList && prose[0]?.lead !== "");
        yield* diff ? aroundDiff(part, prose, diff) : unfenced(part, prose, isInList);
      }
    }
  }
}

/** One line with nothing to read in it. Most texts are, and they can skip the reader. */
export const isBareLine = (text: string): boolean => !/[\n\t`*[]|^(?:[\s#+•-]|\d+[.)] )|\s$/.test(text);

// Splits a preview into blocks that can be drawn one at a time, and tells sketches from Markdown.
import { PIECE_CHARACTERS } from "./columns.ts";

export type Block =
  { kind: "markdown" | "plain" | "sketch"; lines: string[] } | { kind: "code"; lines: string[]; language: string };

/** A longer block is drawn in parts, so that its first screen does not wait for the rest. */
const PART = { lines: 50, characters: PIECE_CHARACTERS };
/** Markdown's parser can take minutes over unpaired or nested marks, so no more than this many reach it at once. */
const MAX_MARKS = 120;

const FENCE = /^(\s*)(`{3,}|~{3,})\s*([^\s`]*)[^`]*$/;
const HEADING = /^#{1,6} /;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[\s|:-]+$/;
const DRAWING = /[\u2500-\u259f]|\+[-=]{2,}|[-=]{2,}\+/;
const ALIGNED = /\S( {3}|\t)\s*\S|^\s*\|.*\|\s*$/;
const SPACED = /\S {2}\S/;
const LIST_ITEM = /^\s*([-*+]|\d+[.)]) /;
const MARKUP = /[*_`~[<>#|\\$]|^\s*([-+]|\d+[.)]) |^[-=]{3}/;

const MARK = /[*_[<~`]/g;
const DEEPLY_NESTED = /^(?: *(?:>|[-*+] |\d+[.)] )){8}/;

const marksIn = (line: string): number => line.match(MARK)?.length ?? 0;
const isOverlong = (line: string): boolean => line.length > PIECE_CHARACTERS;
const isDrawing = (lines: string[]): boolean => lines.some((line) => DRAWING.test(line));
const cellCount = (line = ""): number =>
  line
    .trim()
    .replace(/^\||\|$/g, "")
    .split("|").length;

/** The index of the line under a Markdown table's header, or -1. */
const tableRule = (lines: string[]): number =>
  lines.findIndex((line, at) => at > 0 && TABLE_RULE.test(line) && cellCount(line) === cellCount(lines[at - 1]));

function isAligned(lines: string[]): boolean {
  if (lines.some((line) => ALIGNED.test(line)) || lines.filter((line) => SPACED.test(line)).length > 1) return true;
  return lines.some((line) => /^\s/.test(line)) && !lines.some((line) => LIST_ITEM.test(line));
}

/** A line that is past a limit by itself is a part of its own. */
function* parts(lines: string[], marksOf: (line: string) => number): Generator<string[]> {
  let part: string[] = [];
  let [characters, marks] = [0, 0];
  for (const line of lines) {
    characters += line.length;
    marks += marksOf(line);
    if (part.length > 0 && (part.length === PART.lines || characters > PART.characters || marks > MAX_MARKS)) {
      yield part;
      [part, characters, marks] = [[], line.length, marksOf(line)];
    }
    part.push(line);
  }
  if (part.length > 0) yield part;
}

const isTooIntricate = (line: string): boolean => marksIn(line) > MAX_MARKS || DEEPLY_NESTED.test(line);

function* unfenced(run: string[]): Generator<Block> {
  let header: string[] = [];
  for (const lines of parts(run, (line) => (isDrawing([line]) ? 0 : marksIn(line)))) {
    if (lines.some(isOverlong)) {
      yield { kind: "plain", lines };
    } else if (isDrawing(lines)) {
      yield { kind: "sketch", lines };
    } else if (lines.some(isTooIntricate)) {
      yield { kind: "code", lines, language: "" };
    } else if (header.length > 0 || tableRule(lines) > 0) {
      yield { kind: "markdown", lines: [...header, ...lines] };
      if (header.length === 0) header = lines.slice(tableRule(lines) - 1, tableRule(lines) + 1);
    } else if (isAligned(lines)) {
      yield { kind: "code", lines, language: "" };
    } else {
      yield { kind: lines.some((line) => MARKUP.test(line)) ? "markdown" : "plain", lines };
    }
  }
}

function* fenced(run: string[], indent: string, language: string): Generator<Block> {
  for (const part of parts(run, () => 0)) {
    const lines = part.map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line));
    if (lines.some(isOverlong)) yield { kind: "plain", lines };
    else yield isDrawing(lines) ? { kind: "sketch", lines } : { kind: "code", lines, language };
  }
}

export function* blocksOf(text: string): Generator<Block> {
  const lines = text.trimEnd().replace(/^\n+/, "").split("\n");
  const fenceOf = (line: string): RegExpExecArray | null => (isOverlong(line) ? null : FENCE.exec(line));
  const standsAlone = (line: string): boolean => line.trim() === "" || HEADING.test(line);
  const next = (from: number, isEnd: (line: string) => boolean): number => {
    let at = from;
    while (at < lines.length && !isEnd(lines[at] ?? "")) at++;
    return at;
  };

  for (let at = 0; at < lines.length; ) {
    const first = lines[at] ?? "";
    const [, indent = "", fence, language = ""] = fenceOf(first) ?? [];
    if (fence) {
      const end = next(at + 1, (line) => line.trim().startsWith(fence) && /^[`~]+$/.test(line.trim()));
      yield* fenced(lines.slice(at + 1, end), indent, language);
      at = end + 1;
    } else {
      const end = standsAlone(first) ? at + 1 : next(at + 1, (line) => standsAlone(line) || fenceOf(line) !== null);
      yield* unfenced(lines.slice(at, end));
      at = end;
    }
  }
}

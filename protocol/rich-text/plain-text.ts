// A model's text for screens with no styles. Inline code keeps its backticks, as nothing else would show where it ends.
import { clip } from "../clean-text.ts";
import { type Block, blocksOf, isBareLine } from "./blocks.ts";
import { type Run, runsOf, runsOnOneLine } from "./runs.ts";
import { paddingOf, type Table } from "./table.ts";

/** A wider cell sticks out, and does not widen every row. */
const WIDEST_COLUMN = 40;
const WIDE =
  /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60\u{20000}-\u{3fffd}\p{Emoji_Presentation}]/gu;
const NO_WIDTH = /[\p{Mark}\p{Default_Ignorable_Code_Point}]/gu;
/** Marks and spaces are dropped, so a line is made from more characters than it has. */
const READ_PER_CHARACTER = 4;

/** An estimate, since the font is the host's. */
const columnsOf = (text: string): number => [...text.replace(NO_WIDTH, "").replace(WIDE, "..")].length;

const written = ({ text, role }: Run): string =>
  role !== "code" ? text : text.includes("`") ? `\`\` ${text} \`\`` : `\`${text}\``;

const joined = (runs: Iterable<Run>): string => Array.from(runs, written).join("");

/** The bars keep the cells apart in a font whose letters differ in width. */
function tableText({ alignments, header, rows, isContinued }: Table): string {
  const cells = [header, ...rows].map((row) => row.map((cell) => joined(runsOf(cell))));
  const widths = header.map((_, at) =>
    Math.min(WIDEST_COLUMN, Math.max(...cells.map((row) => columnsOf(row[at] ?? "")))),
  );
  const padded = (cell: string, at: number): string => {
    const [before, after] = paddingOf(alignments[at], (widths[at] ?? 0) - columnsOf(cell));
    return before + cell + after;
  };
  const [top = "", ...body] = cells.map((row) => row.map(padded).join(" | ").trimEnd());
  return (isContinued ? body : [top, widths.map((width) => "-".repeat(width)).join("-|-"), ...body]).join("\n");
}

function blockText(block: Block): string {
  if ("spans" in block) return block.lead + joined(runsOf(block.spans));
  return "lines" in block ? block.lines.join("\n") : tableText(block);
}

/** Without bold's marks and fences, with a link as `text (url)`, and with tables aligned. */
export const plainText = (text: string): string =>
  isBareLine(text) ? text : Array.from(blocksOf(text), blockText).join("\n");

/** Like `plainText`, but on one line, which ends in `…` if it was cut. */
export function plainLine(text: string, maxCharacters = Number.POSITIVE_INFINITY): string {
  if (isBareLine(text)) return clip(text, maxCharacters);
  const { runs, isAll } = runsOnOneLine(blocksOf(text), (maxCharacters + 1) * READ_PER_CHARACTER);
  return clip(joined(runs).trimEnd() + (isAll ? "" : "…"), maxCharacters);
}

/** A label on one line. If it is all code it loses its backticks, which may only be there to keep it as written. */
export function plainLabel(label: string): string {
  const [run, next] = isBareLine(label) ? [] : runsOnOneLine(blocksOf(label), Number.POSITIVE_INFINITY).runs;
  return run?.role === "code" && !next ? run.text : plainLine(label);
}

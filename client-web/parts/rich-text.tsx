// A model's text as elements. It is never read as HTML, and the reader makes links only of http and https.
import type { ComponentChildren, JSX } from "preact";
import { useMemo } from "preact/hooks";
import { type Block, blocksOf, type Prose } from "../../protocol/rich-text/blocks.ts";
import { type InlineSpan, spansOf } from "../../protocol/rich-text/spans.ts";
import type { Table } from "../../protocol/rich-text/table.ts";
import { columnsOf, highlighted, isDiff } from "./highlight.tsx";

type Fixed = Extract<Block, { lines: string[] }>;

/** A corner or a vertical line of a box. A horizontal line alone is more often a rule in a comment. */
const BOX_LINE = /[\u2502\u2503\u250c-\u254b\u2551-\u2570]/;
const COLUMNS = /\S {3,}\S|^\s*\|.*\|$/;
/** A longer first line of a question is a paragraph, and tiring in bold. */
const TITLE_CHARACTERS = 240;
/** A longer cell of a table gets a column wide enough for a few words. */
const SHORT_CELL_CHARACTERS = 32;

const lengthOf = (spans: Iterable<InlineSpan>): number =>
  Array.from(spans).reduce((sum, span) => sum + ("text" in span ? span.text.length : lengthOf(span.spans)), 0);

function hostOf(url: string): string | undefined {
  try {
    return new URL(url).host;
  } catch {
    return undefined;
  }
}

function drawSpan(span: InlineSpan): ComponentChildren {
  switch (span.kind) {
    case "text":
      return span.text;
    case "code":
      return <code>{span.text}</code>;
    case "bold":
      return <strong>{drawSpans(span.spans)}</strong>;
    case "link": {
      // A finger can't hover, and nobody should be sent to a site that they did not see.
      const host = hostOf(span.url);
      if (!host) return [drawSpans(span.spans), ` (${span.url})`];
      return (
        <a href={span.url} title={span.url} target="_blank" rel="noopener noreferrer">
          {drawSpans(span.spans)} <span class="host">({host})</span>
        </a>
      );
    }
  }
}

const drawSpans = (spans: Iterable<InlineSpan>): ComponentChildren => Array.from(spans, drawSpan);

function drawProse({ kind, lead, spans }: Prose): JSX.Element {
  const mark = lead.trim();
  if (kind === "heading") return <span class={`heading level-${mark.length}`}>{drawSpans(spans)}</span>;
  const indent = columnsOf(lead) - columnsOf(lead.trimStart());
  const style = indent > 0 ? { "--indent": indent } : undefined;
  return (
    <span class={kind} style={style}>
      {kind === "item"
        ? [<span class="mark">{mark.replace(/[-*]/, indent > 0 ? "◦" : "•")} </span>, <span>{drawSpans(spans)}</span>]
        : drawSpans(spans)}
    </span>
  );
}

/** A box for content that can't wrap. It scrolls sideways, and takes the focus so that a keyboard can scroll it. */
const Scroller = ({ kind, children }: { kind: string; children: ComponentChildren }): JSX.Element => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: Safari gives a scrolling box no tab stop by itself
  <div class={`boxed scroller ${kind}`} tabIndex={0}>
    {children}
  </div>
);

function drawTable(parts: Table[]): JSX.Element {
  const [{ header = [], alignments = [] } = {}] = parts;
  return (
    <Scroller kind="table">
      <table>
        <thead>
          <tr>
            {header.map((cell, at) => (cell.length > 0 ? <th class={alignments[at]}>{drawSpans(cell)}</th> : <td />))}
          </tr>
        </thead>
        <tbody>
          {parts
            .flatMap(({ rows }) => rows)
            .map((row) => (
              <tr>
                {row.map((cell, at) => (
                  <td class={`${alignments[at]} ${lengthOf(cell) > SHORT_CELL_CHARACTERS ? "wordy" : ""}`}>
                    {drawSpans(cell)}
                  </td>
                ))}
              </tr>
            ))}
        </tbody>
      </table>
    </Scroller>
  );
}

const languageOf = (block: Block): string => (block.kind === "code" ? block.language : "");

/** Whether the block's lines must stay aligned, so that wrapping a line would spoil the picture. */
function isPicture(block: Fixed): boolean {
  const language = languageOf(block);
  if (block.kind === "sketch") return true;
  if (isDiff(language)) return false;
  return block.lines.filter((line) => BOX_LINE.test(line) || (!language && COLUMNS.test(line))).length > 1;
}

function drawFixed(parts: Fixed[]): JSX.Element {
  const lines = parts.flatMap((part) => part.lines);
  const language = parts[0] ? languageOf(parts[0]) : "";
  // Under a list's item a diff is indented, and its signs with it.
  const margin = isDiff(language)
    ? lines.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity)
    : 0;
  const code = (
    <pre>
      {parts.map((part) =>
        highlighted(
          part.lines.map((line) => line.slice(margin)),
          language,
        ),
      )}
    </pre>
  );
  return parts.some(isPicture) ? (
    <Scroller kind={parts[0]?.kind ?? ""}>{code}</Scroller>
  ) : (
    <div class="boxed wrapping">{code}</div>
  );
}

/** The rich-text reader splits a long block into parts. This groups them, since they belong in one box. */
function wholeBlocks(text: string): Block[][] {
  const groups: Block[][] = [];
  for (const block of blocksOf(text)) {
    const last = groups.at(-1);
    const [first] = last ?? [];
    const isAlike = "lines" in block && first?.kind === block.kind && languageOf(first) === languageOf(block);
    if (last && (isAlike || (block.kind === "table" && block.isContinued))) last.push(block);
    else groups.push([block]);
  }
  return groups;
}

function drawBlock(parts: Block[]): ComponentChildren {
  const [first] = parts;
  if (first && "spans" in first) return drawProse(first);
  return first?.kind === "table" ? drawTable(parts as Table[]) : drawFixed(parts as Fixed[]);
}

export const RichText = ({ text, kind = "" }: { text: string; kind?: string }): JSX.Element =>
  useMemo(
    () => (
      <div class={`rich ${kind}`} dir="auto">
        {wholeBlocks(text).map(drawBlock)}
      </div>
    ),
    [text, kind],
  );

const titleClassOf = ({ kind, spans }: Prose): string =>
  `title ${kind === "heading" ? "level-1" : lengthOf(spans) > TITLE_CHARACTERS ? "lengthy" : ""}`;

/** A question's text. Only its first line is a heading, since the rest may be a whole plan. */
export const RichTitle = ({ id, text }: { id: string; text: string }): JSX.Element =>
  useMemo(() => {
    const blocks = wholeBlocks(text);
    const first = blocks[0]?.[0];
    const title = first?.kind === "paragraph" || first?.kind === "heading" ? first : undefined;
    const rest = blocks.slice(title ? 1 : 0);
    return (
      <>
        <h2 id={id} class={title ? titleClassOf(title) : "unseen"} dir="auto">
          {title ? drawSpans(title.spans) : "Question"}
        </h2>
        {rest.length > 0 && (
          <div class="rich" dir="auto">
            {rest.map(drawBlock)}
          </div>
        )}
      </>
    );
  }, [id, text]);

/** For a label or a tab, in which a leading `-` or `#` is no mark. */
export const RichLine = ({ text }: { text: string }): JSX.Element =>
  useMemo(() => <>{drawSpans(spansOf(text))}</>, [text]);

// A model's text as elements. It is never read as HTML, and the reader makes links only of http and https.
import type { ComponentChildren, JSX } from "preact";
import { useMemo } from "preact/hooks";
import { type Block, blocksOf, type Prose } from "../../protocol/rich-text/blocks.ts";
import { type InlineSpan, spansOf } from "../../protocol/rich-text/spans.ts";
import type { Table } from "../../protocol/rich-text/table.ts";
import { highlighted } from "./highlight.tsx";

type Fixed = Extract<Block, { lines: string[] }>;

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
  if (kind !== "item") return <span class={kind}>{drawSpans(spans)}</span>;
  return (
    <span class="item">
      <span class="mark">{lead.replace(/[-*]/, "•")}</span>
      <span>{drawSpans(spans)}</span>
    </span>
  );
}

/** It can be reached by keyboard, to be scrolled. */
const Scroller = ({ kind, children }: { kind: string; children: ComponentChildren }): JSX.Element => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: Safari gives a scrolling box no tab stop by itself
  <div class={`scroller ${kind}`} tabIndex={0}>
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
                  <td class={alignments[at]}>{drawSpans(cell)}</td>
                ))}
              </tr>
            ))}
        </tbody>
      </table>
    </Scroller>
  );
}

const languageOf = (block: Block): string => (block.kind === "code" ? block.language : "");

const drawFixed = (parts: Fixed[]): JSX.Element => (
  <Scroller kind={parts[0]?.kind ?? ""}>
    <pre>{parts.map((part) => highlighted(part.lines, languageOf(part)))}</pre>
  </Scroller>
);

/** The reader gives a long block in parts, which belong in one box. */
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

/** For a label or a tab, in which a leading `-` or `#` is no mark. */
export const RichLine = ({ text }: { text: string }): JSX.Element =>
  useMemo(() => <>{drawSpans(spansOf(text))}</>, [text]);

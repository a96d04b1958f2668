// Spans laid end to end, for screens that show characters in a row and have no elements.
import type { Block } from "./blocks.ts";
import type { InlineSpan } from "./spans.ts";

export interface Run {
  text: string;
  role: "text" | "code" | "link" | "url";
  isBold: boolean;
}

const plainRun = (text: string): Run => ({ text, role: "text", isBold: false });

/** A link is `text (url)`, so that nobody is sent to an address they did not see. */
export function* runsOf(spans: Iterable<InlineSpan>, role: Run["role"] = "text", isBold = false): Generator<Run> {
  for (const span of spans) {
    if (span.kind === "bold") {
      yield* runsOf(span.spans, role, true);
    } else if (span.kind === "link") {
      const label = [...runsOf(span.spans, "link", isBold)];
      yield* label;
      if (label.map(({ text }) => text).join("") !== span.url)
        yield { text: ` (${span.url})`, role: "url", isBold: false };
    } else {
      yield { text: span.text, role: span.kind === "code" ? "code" : role, isBold };
    }
  }
}

function* runsInBlock(block: Block): Generator<Run> {
  if ("spans" in block) {
    yield plainRun(block.lead);
    yield* runsOf(block.spans);
  } else if ("lines" in block) {
    yield plainRun(block.lines.join("\n"));
  } else {
    for (const [at, row] of (block.isContinued ? block.rows : [block.header, ...block.rows]).entries()) {
      for (const [column, cell] of row.entries()) {
        yield plainRun(column > 0 ? " | " : at > 0 ? "\n" : "");
        yield* runsOf(cell);
      }
    }
  }
}

/** The start of a text on one line, from about `characters` of it. Each stretch of space with a break or tab is one space. */
export function runsOnOneLine(blocks: Iterable<Block>, characters: number): { runs: Run[]; isAll: boolean } {
  const runs: Run[] = [];
  let left = characters;
  let isAfterSpace = true;
  for (const block of blocks) {
    for (const part of [[plainRun("\n")], runsInBlock(block)]) {
      for (const run of part) {
        const start = run.text.slice(0, left).replace(/[\ud800-\udbff]$/, "");
        const joined = start.replace(/\s+/g, (space) => (/[\t\n]/.test(space) ? " " : space));
        const text: string = isAfterSpace ? joined.trimStart() : joined;
        if (text) {
          runs.push({ ...run, text });
          isAfterSpace = text.endsWith(" ");
        }
        if (run.text.length > left) return { runs, isAll: false };
        left -= run.text.length;
      }
    }
  }
  return { runs, isAll: true };
}

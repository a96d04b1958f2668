// Calls and results as they stand in a host's transcript.
import { type Component, truncateToWidth, wrapTextWithAnsi } from "@mariozechner/pi-tui";
import { cleanLine, clip } from "../../protocol/clean-text.ts";
import { askerIn, type SummaryLine, summarise } from "../../protocol/result/summary.ts";
import type { Details } from "../../protocol/schemas/details.ts";
import { isDetails } from "../../protocol/validators.generated.js";

const COLOURS = { title: "toolTitle", answer: "text", unchosen: "warning", detail: "muted", error: "error" } as const;
export const LONGEST_LINE = 1000;

export interface BlockLine {
  tone: SummaryLine["tone"] | "title" | "error";
  text: string;
}

interface BlockTheme {
  fg(colour: (typeof COLOURS)[BlockLine["tone"]], text: string): string;
  bold(text: string): string;
}

/** Lines that are cut to the width, or with `wraps` wrapped. A transcript is drawn on every key, so they are kept. */
export function block(lines: BlockLine[], wraps: boolean, theme: BlockTheme): Component {
  let drawn: { width: number; lines: string[] } | undefined;
  const fit = ({ tone, text }: BlockLine, width: number): string[] => {
    const plain = text.replaceAll("\t", "    ");
    const pieces = wraps && width > 2 ? wrapTextWithAnsi(plain, width) : [clip(cleanLine(plain), LONGEST_LINE)];
    return pieces
      .map((piece) => truncateToWidth(piece, width, "…"))
      .map((piece) => theme.fg(COLOURS[tone], tone === "title" ? theme.bold(piece) : piece));
  };
  return {
    invalidate() {
      drawn = undefined;
    },
    render(width) {
      const margin = width > 1 ? " " : "";
      if (drawn?.width !== width) {
        drawn = { width, lines: lines.flatMap((line) => fit(line, width - margin.length)).map((row) => margin + row) };
      }
      return drawn.lines;
    },
  };
}

export const headingOf = ({ origin }: Details): string => (origin ? `${askerIn(origin)} asked` : "Your answers");

/** A result outside a tool call: a subagent's, or one that came late. */
export function drawDetails(details: unknown, expanded: boolean, theme: BlockTheme): Component | undefined {
  if (!isDetails(details)) return undefined;
  // No pending call has shown these questions.
  const lines = summarise(details, expanded ? "everything" : details.origin ? "questions" : "answers");
  return block([{ tone: "title", text: headingOf(details) }, ...lines], expanded, theme);
}

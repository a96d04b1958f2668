// Calls and results as they stand in a host's transcript.
import type { Component, MarkdownTheme } from "@mariozechner/pi-tui";
import { cleanLine } from "../../protocol/clean-text.ts";
import { type OutlineDepth, outlineOf, type Tone } from "../../protocol/result/outline.ts";
import { askerIn } from "../../protocol/result/summary.ts";
import type { Details } from "../../protocol/schemas/details.ts";
import { isDetails } from "../../protocol/validators.generated.js";
import { fitted, type Style, shortened } from "./draw/columns.ts";
import { outlineLines } from "./draw/outline.ts";
import { indentedLines } from "./draw/prose.ts";
import type { PanelTheme, Themes } from "./theme.ts";

const COLOURS = {
  title: "toolTitle",
  answer: "text",
  chosen: "success",
  unchosen: "warning",
  detail: "muted",
  faint: "dim",
  error: "error",
} as const;

export interface BlockLine {
  tone: Tone | "error";
  text: string;
}

interface BlockTheme {
  fg(colour: (typeof COLOURS)[BlockLine["tone"]], text: string): string;
  bold(text: string): string;
}

/** Lines behind a margin. A transcript is drawn on every key, so they are kept. */
function kept(draw: (width: number) => string[]): Component {
  let drawn: { width: number; lines: string[] } | undefined;
  return {
    invalidate() {
      drawn = undefined;
    },
    render(width) {
      const margin = width > 1 ? " " : "";
      if (drawn?.width !== width) drawn = { width, lines: draw(width - margin.length).map((line) => margin + line) };
      return drawn.lines;
    },
  };
}

function plainLines({ tone, text }: BlockLine, width: number, wraps: boolean, theme: BlockTheme): string[] {
  const style: Style = (part) => theme.fg(COLOURS[tone], tone === "title" ? theme.bold(part) : part);
  const lines = wraps ? indentedLines(text, width) : [shortened(cleanLine(text), width)];
  return lines.map((line) => style(fitted(line, width)));
}

/** Plain lines that are cut to the width, or with `wraps` wrapped under their indent. */
export const block = (lines: BlockLine[], wraps: boolean, theme: BlockTheme): Component =>
  kept((width) => lines.flatMap((line) => plainLines(line, width, wraps, theme)));

/** The result of a tool call, under the call's own line. */
export const drawResult = (details: Details, expanded: boolean, themes: Themes): Component =>
  kept((width) => outlineLines(outlineOf(details, expanded ? "everything" : "answers"), width, false, themes));

export const headingOf = ({ origin, ending }: Details): string =>
  origin ? `${askerIn(origin)} asked` : ending === "pending" ? "Your questions" : "Your answers";

/** A result outside a tool call: a subagent's, or one that came late. */
export function drawDetails(
  details: unknown,
  expanded: boolean,
  theme: BlockTheme & PanelTheme,
  markdownTheme: MarkdownTheme,
): Component | undefined {
  if (!isDetails(details)) return undefined;
  // The questions are repeated, since the call may be far above in the transcript, or not in it at all.
  const extent: OutlineDepth = expanded ? "everything" : "questions";
  const heading: BlockLine = { tone: "title", text: headingOf(details) };
  return kept((width) => [
    ...plainLines(heading, width, expanded, theme),
    ...outlineLines(outlineOf(details, extent), width, false, { theme, markdownTheme }),
  ]);
}

import type { Theme } from "@mariozechner/pi-coding-agent";
import { type Component, truncateToWidth, wrapTextWithAnsi } from "@mariozechner/pi-tui";
import { readCall } from "../../protocol/call/read-call.ts";
import { cleanLine, cleanText, clip } from "../../protocol/clean-text.ts";
import { askerIn, type SummaryLine, summarise } from "../../protocol/result/summary.ts";
import type { Details } from "../../protocol/schemas/details.ts";
import { isDetails } from "../../protocol/validators.generated.js";
import type { ToolRenderers } from "../compat/pi-versions.ts";

const COLOURS = { answer: "text", unchosen: "warning", detail: "muted" } as const;
const LONGEST_LINE = 1000;

/** Lines that are cut to the width, or with `wraps` wrapped. pi draws the transcript on every key, so they are kept. */
function block(lines: { text: string; paint(text: string): string }[], wraps: boolean): Component {
  let drawn: { width: number; lines: string[] } | undefined;
  const fit = (text: string, width: number): string[] => {
    const plain = text.replaceAll("\t", "    ");
    const pieces = wraps && width > 2 ? wrapTextWithAnsi(plain, width) : [clip(cleanLine(plain), LONGEST_LINE)];
    return pieces.map((piece) => truncateToWidth(piece, width, "…"));
  };
  return {
    invalidate() {
      drawn = undefined;
    },
    render(width) {
      const margin = width > 1 ? " " : "";
      if (drawn?.width !== width) {
        const room = width - margin.length;
        drawn = {
          width,
          lines: lines.flatMap(({ text, paint }) => fit(text, room).map((line) => margin + paint(line))),
        };
      }
      return drawn.lines;
    },
  };
}

const painted = (theme: Theme, lines: SummaryLine[]): Parameters<typeof block>[0] =>
  lines.map(({ tone, text }) => ({ text, paint: (line) => theme.fg(COLOURS[tone], line) }));

const title = (theme: Theme, text: string): Parameters<typeof block>[0][number] => ({
  text,
  paint: (line) => theme.fg("toolTitle", theme.bold(line)),
});

export const headingOf = ({ origin }: Details): string => (origin ? `${askerIn(origin)} asked` : "Your answers");

/** A result outside a tool call: a subagent's, or one that came late. */
export function drawDetails(details: unknown, expanded: boolean, theme: Theme): Component | undefined {
  if (!isDetails(details)) return undefined;
  // No pending call has shown these questions.
  const lines = summarise(details, expanded ? "everything" : details.origin ? "questions" : "answers");
  return block([title(theme, headingOf(details)), ...painted(theme, lines)], expanded);
}

/** An error, or the result of another extension's tool of this name. */
function plainResult(content: { type: string; text?: unknown }[]): string {
  const text = cleanText(content.map((part) => (typeof part?.text === "string" ? part.text : "")).join("\n"));
  return /^\s*[{[]/.test(text) ? text.replace(/[{}[\]"]/g, "").replace(/([:,])(?=\S)/g, "$1 ") : text;
}

export const toolRenderers = (toolName: string): ToolRenderers => ({
  // Without pi's padded box or a title, a pending call leaves the end of the reply in view on a short terminal.
  renderShell: "self",
  renderCall(args, theme, { isPartial, state }) {
    const reading = isPartial ? readCall(args) : undefined;
    // A call that is still streaming is often unreadable for a moment.
    const memory = state as { questions?: SummaryLine[] };
    if (reading?.kind === "call") {
      memory.questions = reading.call.questions.map(({ tab, question }) => ({
        tone: "detail",
        text: `? ${tab}: ${question}`,
      }));
    }
    return block(isPartial && memory.questions ? painted(theme, memory.questions) : [title(theme, toolName)], false);
  },
  renderResult({ content, details }, { expanded }, theme, { isError }) {
    if (isDetails(details)) {
      return block(painted(theme, summarise(details, expanded ? "everything" : "answers")), expanded);
    }
    const text = plainResult(Array.isArray(content) ? content : []);
    const paint = (line: string): string => theme.fg(isError ? "error" : "muted", line);
    return block([{ text: expanded ? text : clip(text, LONGEST_LINE), paint }], true);
  },
});

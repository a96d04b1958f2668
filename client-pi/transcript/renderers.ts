import { getMarkdownTheme, type Theme } from "@mariozechner/pi-coding-agent";
import type { Component } from "@mariozechner/pi-tui";
import { block, drawDetails, drawResult } from "../../client/panel/transcript-block.ts";
import { cleanText, clip } from "../../protocol/clean-text.ts";
import { isDetails } from "../../protocol/validators.generated.js";
import type { ToolRenderers } from "../compat/pi-versions.ts";
import { callRenderer } from "./open-call.ts";
import { asSeenInPi } from "./screen-name.ts";

const SHORT_RESULT_CHARACTERS = 1000;

/** An error, or the result of another extension's tool of this name. */
function plainResult(content: { type: string; text?: unknown }[]): string {
  const text = cleanText(content.map((part) => (typeof part?.text === "string" ? part.text : "")).join("\n"));
  return /^\s*[{[]/.test(text) ? text.replace(/[{}[\]"]/g, "").replace(/([:,])(?=\S)/g, "$1 ") : text;
}

/** The details in a message or a session entry. */
export const renderDetails = (details: unknown, expanded: boolean, theme: Theme): Component | undefined =>
  drawDetails(asSeenInPi(details), expanded, theme, getMarkdownTheme());

export const toolRenderers = (toolName: string, isPanelOpen: () => boolean): ToolRenderers => ({
  // Without pi's padded box or a title, an open call leaves the end of the reply in view on a short terminal.
  renderShell: "self",
  renderCall: callRenderer(toolName, isPanelOpen),
  renderResult({ content, details }, { expanded }, theme, { isError }) {
    if (isDetails(details))
      return drawResult(asSeenInPi(details), expanded, { theme, markdownTheme: getMarkdownTheme() });
    const text = plainResult(Array.isArray(content) ? content : []);
    return block(
      [{ tone: isError ? "error" : "detail", text: expanded ? text : clip(text, SHORT_RESULT_CHARACTERS) }],
      true,
      theme,
    );
  },
});

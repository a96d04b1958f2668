// How calls, results and records stand in pi's transcript.
import { type ExtensionAPI, getMarkdownTheme, type Theme } from "@mariozechner/pi-coding-agent";
import { type BlockLine, block, drawDetails, drawResult } from "../../client/panel/transcript-block.ts";
import { readOutline } from "../../protocol/call/read-call.ts";
import { cleanText, clip } from "../../protocol/clean-text.ts";
import { plainLine } from "../../protocol/rich-text/plain-text.ts";
import { isDetails } from "../../protocol/validators.generated.js";
import { newApi, type ToolRenderers } from "../compat/pi-versions.ts";
import { ANSWERS_MESSAGE, asSeenInPi, detailsIn } from "./entries.ts";

const SHORT_RESULT_CHARACTERS = 1000;
/** More than a terminal shows in a line. */
const LINE_CHARACTERS = 500;

interface Memory {
  args?: unknown;
  outline?: ReturnType<typeof readOutline>;
}

const questionLine = (text: string): BlockLine => ({ tone: "detail", text: `? ${text}` });

/** A line for each question. The panel shows them itself, so under it they take one row, unless they are expanded. */
const callRenderer =
  (toolName: string, isPanelOpen: () => boolean): ToolRenderers["renderCall"] =>
  (args, theme, { isPartial, expanded, state }) => {
    const memory = state as Memory;
    const read = isPartial && args !== memory.args ? readOutline(args) : [];
    memory.args = args;
    // A call that is still streaming is often unreadable for a moment.
    if (read.length > 0) memory.outline = read;
    const { outline } = memory;
    if (!isPartial || !outline) return block([{ tone: "title", text: toolName }], false, theme);

    const plain = (text: string): string => plainLine(text, LINE_CHARACTERS);
    const rows = (texts: string[]) => block(texts.map(questionLine), false, theme);
    const each = rows(outline.map(({ tab, question }) => `${plain(tab)}: ${plain(question)}`));
    if (expanded || outline.length === 1) return each;
    const all = rows([`${outline.length} questions: ${outline.map(({ tab }) => plain(tab)).join(", ")}`]);
    return {
      render: (width) => (isPanelOpen() ? all : each).render(width),
      invalidate() {
        each.invalidate();
        all.invalidate();
      },
    };
  };

/** An error, or the result of another extension's tool of this name. */
function plainResult(content: { type: string; text?: unknown }[]): string {
  const text = cleanText(content.map((part) => (typeof part?.text === "string" ? part.text : "")).join("\n"));
  return /^\s*[{[]/.test(text) ? text.replace(/[{}[\]"]/g, "").replace(/([:,])(?=\S)/g, "$1 ") : text;
}

const renderResult: ToolRenderers["renderResult"] = ({ content, details }, { expanded }, theme, { isError }) => {
  if (isDetails(details))
    return drawResult(asSeenInPi(details), expanded, { theme, markdownTheme: getMarkdownTheme() });
  const whole = plainResult(Array.isArray(content) ? content : []);
  const text = expanded ? whole : clip(whole, SHORT_RESULT_CHARACTERS);
  return block([{ tone: isError ? "error" : "detail", text }], true, theme);
};

const renderDetails = (details: unknown, { expanded }: { expanded: boolean }, theme: Theme) =>
  isDetails(details) ? drawDetails(asSeenInPi(details), expanded, theme, getMarkdownTheme()) : undefined;

/** Returns the renderers that belong in the tool's definition. */
export function registerRenderers(pi: ExtensionAPI, toolName: string, isPanelOpen: () => boolean): ToolRenderers {
  // Without pi's padded box or a title, an open call leaves the end of the reply in view on a short terminal.
  const ofTool: ToolRenderers = { renderShell: "self", renderCall: callRenderer(toolName, isPanelOpen), renderResult };
  pi.registerMessageRenderer(ANSWERS_MESSAGE, ({ details }, ...how) => renderDetails(details, ...how));
  newApi(pi).registerEntryRenderer?.("ask-user-record", (entry, ...how) => renderDetails(detailsIn(entry), ...how));
  // New pi redraws the transcript on /reload before the tool is registered again.
  newApi(pi).registerToolRenderer?.((name, next) => next() ?? (name === toolName ? ofTool : undefined));
  return ofTool;
}

import { type BlockLine, block } from "../../client/panel/transcript-block.ts";
import { readOutline } from "../../protocol/call/read-call.ts";
import { plainLine } from "../../protocol/rich-text/plain-text.ts";
import type { ToolRenderers } from "../compat/pi-versions.ts";

/** More than a terminal shows in a line. */
const LINE_CHARACTERS = 500;

interface Memory {
  args?: unknown;
  outline?: ReturnType<typeof readOutline>;
}

const line = (text: string): BlockLine => ({ tone: "detail", text: `? ${text}` });

/** A line for each question. The panel shows them itself, so under it they take one row, unless they are expanded. */
export const callRenderer =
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
    const lines = outline.map(({ tab, question }) => line(`${plain(tab)}: ${plain(question)}`));
    const each = block(lines, false, theme);
    if (expanded || lines.length === 1) return each;
    const all = block(
      [line(`${lines.length} questions: ${outline.map(({ tab }) => plain(tab)).join(", ")}`)],
      false,
      theme,
    );
    return {
      render: (width) => (isPanelOpen() ? all : each).render(width),
      invalidate() {
        each.invalidate();
        all.invalidate();
      },
    };
  };

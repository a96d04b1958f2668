import { type BlockLine, block } from "../../client/panel/transcript-block.ts";
import { readOutline } from "../../protocol/call/read-call.ts";
import type { ToolRenderers } from "../compat/pi-versions.ts";

export const callRenderer =
  (toolName: string): ToolRenderers["renderCall"] =>
  (args, theme, { isPartial, state }) => {
    const outline = isPartial ? readOutline(args) : [];
    // A call that is still streaming is often unreadable for a moment.
    const memory = state as { questions?: BlockLine[] };
    if (outline.length > 0) {
      memory.questions = outline.map(({ tab, question }) => ({ tone: "detail", text: `? ${tab}: ${question}` }));
    }
    return block(isPartial && memory.questions ? memory.questions : [{ tone: "title", text: toolName }], false, theme);
  };

// What a result does in pi, whether a tool call or a message carries it.
import { createReadTool, type ExtensionAPI, SettingsManager } from "@mariozechner/pi-coding-agent";
import { contentOf } from "../../protocol/result/content.ts";
import type { AskResult, Details } from "../../protocol/schemas/details.ts";

/**
 * A provider refuses a large image, and with it every later turn. Only the new line of pi scales those of a tool result,
 * and neither does for a message. Both do in their `read` tool.
 */
export const contentForPi = (result: AskResult, cwd: string): ReturnType<typeof contentOf> =>
  contentOf(result, async (_, path) => {
    try {
      const read = createReadTool(cwd, { autoResizeImages: SettingsManager.create(cwd).getImageAutoResize() });
      return (await read.execute("image", { path })).content.find((part) => part.type === "image");
    } catch {
      return undefined;
    }
  });

export function emitActions(pi: ExtensionAPI, { actions = [] }: Details): void {
  for (const { mode } of actions) pi.events.emit("pi-ask:mode-switch", { mode });
}

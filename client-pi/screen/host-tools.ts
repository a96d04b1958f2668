import { join } from "node:path";
import { type ExtensionAPI, type ExtensionContext, getAgentDir } from "@mariozechner/pi-coding-agent";
import type { TUI } from "@mariozechner/pi-tui";
import type { HostTools } from "../../client/panel/index.ts";
import { newApi } from "../compat/pi-versions.ts";

/** The folder, the editor and the `fd` of pi's own prompt. */
export const hostToolsIn = (pi: ExtensionAPI, { cwd }: ExtensionContext, tui: TUI): HostTools => ({
  cwd,
  editorCommand: () => newApi(pi).getSettings?.().externalEditor,
  toolsFolder: join(getAgentDir(), "bin"),
  async lendTerminal(work) {
    tui.stop();
    try {
      return await work("inherit");
    } finally {
      tui.start();
      tui.requestRender(true);
    }
  },
});

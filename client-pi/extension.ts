import { join } from "node:path";
import { type ExtensionAPI, getAgentDir, getMarkdownTheme } from "@mariozechner/pi-coding-agent";
import { warmUpPanel } from "../client/panel/index.ts";
import { messageOf } from "../protocol/wire/errors.ts";
import { registerCommands } from "./commands/index.ts";
import { loadIntoChildren } from "./compat/pi-subagents.ts";
import { ProcessSidecar } from "./process-sidecar.ts";
import { markAborts, recover } from "./recovery/outside-tool-calls.ts";
import { Session } from "./session.ts";
import { loadSettings } from "./settings.ts";
import { offerTool } from "./tool/definition.ts";
import { registerRenderers } from "./transcript/renderers.ts";
import { listOtherDialogs } from "./waits/other-dialogs.ts";

/** Long enough for pi to have painted its first screen. */
const START_DELAY_MS = 200;
const REPLACED =
  "This is another build of pi-ask-sidecar, so its sidecar was replaced. A subagent's open question goes on to an inbox, " +
  "or else `ask-sidecar history --missed` has it, with what you had typed.";

async function warmUp(session: Session, ownsTool: boolean): Promise<void> {
  if (session.ended.aborted) return;
  const { kind } = await session.router.prepare();
  if (ownsTool && !session.ended.aborted) await recover(session);
  if (kind === "screen" && !session.ended.aborted) warmUpPanel(session.ctx.ui.theme, getMarkdownTheme());
}

/** pi calls this anew for each session. */
export function activate(pi: ExtensionAPI, sidecarScript: string, entry: string): void {
  const settingsPath = join(getAgentDir(), "ask-user.json");
  const { settings, warning } = loadSettings(settingsPath);
  const { toolName } = settings;
  const shared = new ProcessSidecar(sidecarScript);
  let current: Session | undefined;
  const toolRenderers = registerRenderers(pi, toolName, () => current?.screen?.isPanelOpen ?? false);
  registerCommands(pi, () => current);
  listOtherDialogs(pi, sidecarScript);

  pi.on("session_start", async (_, ctx) => {
    const replacesAnother = ctx.hasUI && (await shared.stopOtherVersions());
    // Old pi in RPC mode starts a session twice.
    if (current) return;
    const session = new Session(pi, ctx, settings, shared);
    current = session;
    const { warn } = session;
    markAborts(session);
    pi.on("session_shutdown", ({ reason }) => session.end(reason === "quit"));
    if (warning) warn(warning);
    // On /reload, old pi redraws its transcript after this event, without the notices.
    if (replacesAnother) setTimeout(warn, START_DELAY_MS, REPLACED);
    // Registering the tool at load would make pi exit when another extension has the name.
    const owner = pi.getAllTools().find(({ name }) => name === toolName);
    if (owner) {
      warn(
        `${owner.sourceInfo.path} already provides ${toolName}, so pi-ask-sidecar's tool is off. ` +
          `Remove one of them, or set "toolName" in ${settingsPath}.`,
      );
      pi.on("before_agent_start", async () => void (await session.router.prepare()));
    } else {
      offerTool(session, toolRenderers);
      loadIntoChildren(entry, ctx.sessionManager.getSessionId(), session.ended);
    }
    if (ctx.hasUI) setTimeout(() => warmUp(session, !owner).catch((error) => warn(messageOf(error))), START_DELAY_MS);
  });
}

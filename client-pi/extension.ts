import { join } from "node:path";
import { type ExtensionAPI, getAgentDir, getMarkdownTheme } from "@mariozechner/pi-coding-agent";
import { warmUpPanel } from "../client/panel/index.ts";
import { messageOf } from "../protocol/wire/errors.ts";
import { registerCommands } from "./commands/index.ts";
import { watchIdleness } from "./compat/pi-idle.ts";
import { loadIntoChildren } from "./compat/pi-subagents.ts";
import { withDroppedArguments, withNobodyToAsk } from "./compat/pi-tool-errors.ts";
import { addToSystemPrompt, newApi } from "./compat/pi-versions.ts";
import { withLapsedResults } from "./later/lapsed.ts";
import { deliverIntoTurns, withoutRepeats } from "./later/running-turn.ts";
import { ProcessSidecar } from "./process-sidecar.ts";
import { markAborts } from "./recovery/aborts.ts";
import { Recap } from "./recovery/compaction.ts";
import { withLostResults } from "./recovery/lost-results.ts";
import { recover } from "./recovery/outside-tool-calls.ts";
import { Session } from "./session.ts";
import { loadSettings } from "./settings.ts";
import { askUserTool } from "./tool/definition.ts";
import { Guidance } from "./tool/guidance.ts";
import { ANSWERS_MESSAGE } from "./transcript/entries.ts";
import { Records } from "./transcript/records.ts";
import { renderDetails, toolRenderers } from "./transcript/renderers.ts";

/** Long enough for pi to have painted its first screen. */
const START_DELAY_MS = 200;
const REPLACED =
  "This is another build of pi-ask-sidecar, so its sidecar was replaced. Any subagent whose question was open is told " +
  "that nobody answered, and what you had typed stays in the journal (`ask-sidecar doctor`).";

export function activate(pi: ExtensionAPI, sidecarScript: string, entry: string): void {
  const settingsPath = join(getAgentDir(), "ask-user.json");
  const { settings, warning } = loadSettings(settingsPath);
  const { toolName } = settings;
  const records = new Records(pi);
  const shared = new ProcessSidecar(sidecarScript);
  const guidance = new Guidance();
  const recap = new Recap();
  const isIdle = watchIdleness(pi);
  let current: Session | undefined;
  let ownsTool = false;

  function session(): Session {
    if (!current) throw new Error("pi has not started its session yet.");
    return current;
  }

  // Registering at load would make pi exit when another extension has the name.
  function claimToolName(): void {
    const owner = pi.getAllTools().find(({ name }) => name === toolName);
    if (owner) {
      session().notices.warn(
        `${owner.sourceInfo.path} already provides ${toolName}, so pi-ask-sidecar's tool is off. ` +
          `Remove one of them, or set "toolName" in ${settingsPath}.`,
      );
    } else {
      pi.registerTool(askUserTool(toolName, session));
    }
    ownsTool = !owner;
  }

  async function warmUp(started: Session): Promise<void> {
    if (started.ended.aborted) return;
    const { kind } = await started.router.prepare();
    if (ownsTool && !started.ended.aborted) await recover(started);
    if (kind === "screen" && !started.ended.aborted) warmUpPanel(started.ctx.ui.theme, getMarkdownTheme());
  }

  pi.on("session_start", async (_, ctx) => {
    const replacesAnother = ctx.hasUI && (await shared.stopOtherVersions());
    // Old pi in RPC mode starts a session twice.
    if (current && !current.ended.aborted) return;
    const started = new Session({ pi, settings, shared, records, isIdle }, ctx);
    current = started;
    const { warn } = started.notices;
    if (warning) warn(warning);
    // On /reload, old pi redraws its transcript after this event, without the notices.
    if (replacesAnother) setTimeout(warn, START_DELAY_MS, REPLACED);
    if (!ownsTool) claimToolName();
    if (ownsTool) loadIntoChildren(entry, ctx.sessionManager.getSessionId(), started.ended);
    if (ctx.hasUI) setTimeout(() => warmUp(started).catch((error) => warn(messageOf(error))), START_DELAY_MS);
  });
  markAborts(pi, () => current);
  pi.on("session_tree", () => current?.followBranch());
  pi.on("session_shutdown", ({ reason }) => current?.end(reason === "quit"));
  pi.on("before_agent_start", async (event) => {
    if (!ownsTool) return void (await current?.router.prepare());
    const text = await guidance.prepareRun(session());
    return text ? addToSystemPrompt(event, text) : undefined;
  });
  pi.on("context", ({ messages }, ctx) => {
    current?.acknowledgeStored();
    if (!ownsTool) return undefined;
    const repaired = withLostResults(withNobodyToAsk(withoutRepeats(messages), toolName), toolName);
    const isOpen = (key: string): boolean => current?.asks.isOpen(key) ?? false;
    return { messages: recap.addTo(withLapsedResults(repaired, ctx, isOpen), ctx, toolName) };
  });
  pi.on("message_end", ({ message }) =>
    ownsTool && message.role === "assistant" ? { message: withDroppedArguments(message, toolName) } : undefined,
  );
  // With a handler here, old pi stores the model's message before it runs the tool, whose key names that entry.
  pi.on("tool_call", () => current?.acknowledgeStored());
  // A result is acknowledged ahead of each long step. If pi died in that step, the result would be listed as missed.
  pi.on("message_start", () => current?.acknowledgeStored());
  pi.on("turn_end", () => {
    if (current?.screen) current.screen.hasMadeWay = false;
    current?.acknowledgeStored();
  });
  deliverIntoTurns(pi, () => current?.outbox);
  pi.on("input", ({ source }, ctx) => {
    if (source !== "extension" && !ctx.isIdle()) void current?.screen?.makeWayForMessage();
  });

  pi.registerMessageRenderer(ANSWERS_MESSAGE, ({ details }, { expanded }, theme) =>
    renderDetails(details, expanded, theme),
  );
  // New pi redraws the transcript on /reload before the tool is registered again.
  newApi(pi).registerToolRenderer?.(
    (name, next) =>
      next() ?? (name === toolName ? toolRenderers(toolName, () => current?.screen?.isPanelOpen ?? false) : undefined),
  );
  registerCommands(pi, session);
}

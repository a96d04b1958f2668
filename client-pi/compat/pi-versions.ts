// Where pi's two lines differ. The types are the old line's; what only the new one has is detected.

import type { AssistantMessageEventStream, Context } from "@mariozechner/pi-ai";
import { streamSimple } from "@mariozechner/pi-ai";
import type {
  BeforeAgentStartEvent,
  ExtensionAPI,
  ExtensionContext,
  Theme,
  ToolDefinition,
} from "@mariozechner/pi-coding-agent";
import { SettingsManager } from "@mariozechner/pi-coding-agent";
import type { Component, TUI } from "@mariozechner/pi-tui";

export type ToolRenderers = Pick<ToolDefinition, "renderShell" | "renderCall" | "renderResult">;
type EntryRenderer = (entry: { data?: unknown }, options: { expanded: boolean }, theme: Theme) => Component | undefined;

interface NewApi {
  getSettings?(): { terminal?: { showTerminalProgress?: boolean } };
  registerEntryRenderer?(customType: string, renderer: EntryRenderer): void;
  registerToolRenderer?(
    resolver: (name: string, next: () => ToolRenderers | undefined) => ToolRenderers | undefined,
  ): void;
}

export const newApi = (pi: ExtensionAPI): NewApi => pi as NewApi;

/**
 * Returns what `before_agent_start` must return. On the new line a returned prompt replaces the whole, and drops the
 * sections that later handlers add, such as the user's MCP servers. So that is only for a prompt already replaced.
 */
export function addToSystemPrompt(event: BeforeAgentStartEvent, text: string): { systemPrompt: string } | undefined {
  const options = event.systemPromptOptions as { sections?: Record<string, string>; forceSystemPrompt?: string };
  if (!options.sections || options.forceSystemPrompt !== undefined) {
    return { systemPrompt: `${event.systemPrompt}\n\n${text}` };
  }
  options.sections.ask_user = text;
  return undefined;
}

/** The old line replaces an open dialog with the next one, and closing either brings the editor back. */
export const stacksDialogs = (ctx: ExtensionContext): boolean => "mode" in ctx;

/** Options for `ui.custom` that report pi as waiting for the user. */
export const blockedOn = (message: string): object => ({ blocked: { kind: "question", message } });

export function showsProgress(pi: ExtensionAPI, ctx: ExtensionContext): boolean {
  const settings = newApi(pi).getSettings?.();
  if (settings) return settings.terminal?.showTerminalProgress ?? false;
  return SettingsManager.create(ctx.cwd).getShowTerminalProgress();
}

/** pi's terminal, if it has one. Only there is a widget's factory called, on either line. */
export function terminalOf({ ui }: ExtensionContext): TUI | undefined {
  let found: TUI | undefined;
  ui.setWidget("ask-user-probe", (tui) => {
    found = tui;
    return { render: () => [], invalidate() {} };
  });
  if (found) ui.setWidget("ask-user-probe", undefined);
  return found;
}

export function focusedIn(tui: TUI): Component | undefined {
  const internals = tui as unknown as { getFocusedComponent?(): Component | null; focusedComponent?: Component | null };
  return internals.getFocusedComponent?.() ?? internals.focusedComponent ?? undefined;
}

/** pi has given the terminal to the user's editor (Ctrl+G) or to the shell (Ctrl+Z). */
export const isSuspended = (tui: TUI): boolean => (tui as unknown as { stopped?: boolean }).stopped === true;

/** What pi's text box holds. Its promise gives nothing unless the user confirms. */
export const textInDialog = (dialog: Component | undefined): string =>
  (dialog as { input?: { getValue?(): string } } | undefined)?.input?.getValue?.() ?? "";

/** False while a dialog, a selector or an overlay has the keys. */
export function editorHasFocus(tui: TUI): boolean {
  const focused = focusedIn(tui);
  return !focused || "getText" in focused;
}

export async function streamFromModel(
  { model, modelRegistry }: ExtensionContext,
  context: Context,
  signal: AbortSignal,
): Promise<AssistantMessageEventStream> {
  if (!model) throw new Error("No model is selected. Pick one with /model.");
  const registry = modelRegistry as { streamSimple?: typeof streamSimple };
  if (registry.streamSimple) return registry.streamSimple(model, context, { signal });
  const auth = await modelRegistry.getApiKeyAndHeaders(model);
  if (!auth.ok) throw new Error(auth.error);
  return streamSimple(model, context, { apiKey: auth.apiKey, headers: auth.headers, signal });
}

// Where the public API of pi's two lines differs. What only the new one has is detected, and checked against its types.

import { type AssistantMessageEventStream, type Context, streamSimple } from "@mariozechner/pi-ai";
import type {
  BeforeAgentStartEvent,
  CustomEntry,
  ExtensionAPI,
  ExtensionContext,
  Theme,
  ToolDefinition,
} from "@mariozechner/pi-coding-agent";
import { SettingsManager } from "@mariozechner/pi-coding-agent";
import type { Component } from "@mariozechner/pi-tui";
import { isRecord } from "../../protocol/plain-data.ts";
import { tuiOf } from "./pi-tui.ts";

export type ToolRenderers = Pick<ToolDefinition, "renderShell" | "renderCall" | "renderResult">;
type EntryRenderer = (entry: CustomEntry, options: { expanded: boolean }, theme: Theme) => Component | undefined;

interface NewApi extends Pick<ExtensionAPI, "on"> {
  getSettings?(): { terminal?: { showTerminalProgress?: boolean }; externalEditor?: string };
  registerEntryRenderer?(customType: string, renderer: EntryRenderer): void;
  registerToolRenderer?(
    resolver: (name: string, next: () => ToolRenderers | undefined) => ToolRenderers | undefined,
  ): void;
}

export const newApi = (pi: ExtensionAPI): NewApi => pi;

/**
 * Returns what `before_agent_start` must return. On the new line a returned prompt replaces the whole, and drops the
 * sections that later handlers add, such as the user's MCP servers. So that is only for a prompt already replaced.
 */
export function addToSystemPrompt(event: BeforeAgentStartEvent, text: string): { systemPrompt: string } | undefined {
  const options = event.systemPromptOptions as { sections?: unknown; forceSystemPrompt?: unknown } | undefined;
  if (!isRecord(options?.sections) || options.forceSystemPrompt !== undefined) {
    return { systemPrompt: `${event.systemPrompt}\n\n${text}` };
  }
  options.sections.ask_user = text;
  return undefined;
}

export const isNewLine = (ctx: ExtensionContext): boolean => "mode" in ctx;

export interface NewEvents {
  agent_settled: { aborted: boolean };
  ui_prompt_start: { kind: string; title?: string };
  ui_prompt_end: object;
}

/** The old line accepts a handler for an event that it lacks, and never calls it. */
export function onNewEvent<Name extends keyof NewEvents>(
  pi: ExtensionAPI,
  name: Name,
  handler: (event: NewEvents[Name], ctx: ExtensionContext) => void,
): void {
  (pi as unknown as { on(name: string, handler: unknown): void }).on(name, handler);
}

/** The old line only tells of the end of a run, which a retry or a compaction may follow. */
export function onTurnOver(pi: ExtensionAPI, ctx: ExtensionContext, handler: () => void): void {
  if (isNewLine(ctx)) onNewEvent(pi, "agent_settled", ({ aborted }) => aborted || handler());
  else pi.on("agent_end", handler);
}

/** The old line replaces an open dialog with the next one, and closing either brings the editor back. */
export const stacksDialogs = (ctx: ExtensionContext): boolean => isNewLine(ctx);

/** New pi has `ctx.mode`. On old pi, only the presence of a TUI tells a terminal from RPC mode. */
export const hasTerminal = (ctx: ExtensionContext): boolean =>
  ctx.hasUI && (("mode" in ctx && ctx.mode === "tui") || tuiOf(ctx) !== undefined);

/** On the new line this keeps scripts from calling the tool: their calls leave no entry to recover from. */
export const MODEL_ONLY = { exposure: "model-only" } as const;

/** Options for `ui.custom` that report pi as waiting for the user. */
export const blockedOn = (message: string) => ({ overlay: false, blocked: { kind: "question", message } }) as const;

export function showsProgress(pi: ExtensionAPI, ctx: ExtensionContext): boolean {
  const settings = newApi(pi).getSettings?.();
  if (settings) return settings.terminal?.showTerminalProgress ?? false;
  return SettingsManager.create(ctx.cwd).getShowTerminalProgress();
}

export async function streamFromModel(
  { model, modelRegistry }: ExtensionContext,
  context: Context,
  signal: AbortSignal,
): Promise<AssistantMessageEventStream> {
  if (!model) throw new Error("No model is selected. Pick one with /model.");
  const registry: { getAll: unknown; streamSimple?: typeof streamSimple } = modelRegistry;
  if (registry.streamSimple) return registry.streamSimple(model, context, { signal });
  const auth = await modelRegistry.getApiKeyAndHeaders(model);
  if (!auth.ok) throw new Error(auth.error);
  return streamSimple(model, context, { apiKey: auth.apiKey, headers: auth.headers, signal });
}

import type { ExtensionAPI, ToolDefinition } from "@mariozechner/pi-coding-agent";
import { refusal } from "../../protocol/errors.ts";
import { readCall } from "../../protocol/read-call/index.ts";
import { interruptedResult } from "../../protocol/result.ts";
import type { Details } from "../../protocol/schemas/details.ts";
import { TOOL } from "../../protocol/tool.ts";
import type { Session } from "../session.ts";
import { runningKey } from "../transcript/asked.ts";
import { toolRenderers } from "../transcript/renderers.ts";

export function emitActions(pi: ExtensionAPI, { actions = [] }: Details): void {
  for (const { mode } of actions) pi.events.emit("pi-ask:mode-switch", { mode });
}

export function askUserTool(toolName: string, session: () => Session): ToolDefinition {
  const definition: ToolDefinition = {
    name: toolName,
    label: "Ask user",
    description: TOOL.description,
    parameters: TOOL.inputSchema,
    executionMode: "sequential",
    ...toolRenderers(toolName),
    // pi validates next, and would refuse spellings that have one clear meaning.
    prepareArguments(raw) {
      const reading = readCall(raw);
      if (reading.kind === "refused") throw refusal(reading.problems);
      return reading.call;
    },
    async execute(callId, call, signal, _onUpdate, ctx) {
      const current = session();
      const key = runningKey(ctx, toolName, callId);
      const stop = AbortSignal.any([current.ended, ...(signal ? [signal] : [])]);
      // Old pi runs the rest of a message's calls after an abort. They must not ring or flash up.
      const { text, details } = stop.aborted
        ? interruptedResult(call, key)
        : await current.ask({ arguments: call, key }, stop);
      if (!current.ended.aborted) emitActions(current.pi, details);
      return { content: [{ type: "text", text }], details };
    },
  };
  // On new pi this keeps scripts from calling it: their calls leave no entry to recover from.
  return Object.assign(definition, { exposure: "model-only" });
}

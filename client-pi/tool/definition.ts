import type { ToolDefinition } from "@mariozechner/pi-coding-agent";
import { TOOL } from "../../protocol/call/tool.ts";
import { interruptedResult } from "../../protocol/result/result.ts";
import { MODEL_ONLY } from "../compat/pi-versions.ts";
import type { Session } from "../session.ts";
import { runningKey } from "../transcript/asked.ts";
import { toolRenderers } from "../transcript/renderers.ts";
import { emitActions } from "./actions.ts";
import { askForModel } from "./ask-for-model.ts";
import { contentForPi } from "./content.ts";
import { callIn, prepareCall } from "./prepared-call.ts";

export function askUserTool(toolName: string, session: () => Session): ToolDefinition {
  return {
    name: toolName,
    label: "Ask user",
    description: TOOL.description,
    parameters: TOOL.inputSchema,
    executionMode: "sequential",
    ...MODEL_ONLY,
    ...toolRenderers(toolName, () => session().screen?.isPanelOpen ?? false),
    prepareArguments: prepareCall,
    async execute(callId, prepared, signal, _onUpdate, ctx) {
      const call = callIn(prepared);
      const current = session();
      // A context can't be read once its session has ended.
      const { cwd } = ctx;
      const key = runningKey(ctx, toolName, callId);
      const stop = AbortSignal.any([current.ended, ...(signal ? [signal] : [])]);
      // Old pi runs the rest of a message's calls after an abort. They must not ring or flash up.
      const result = stop.aborted ? interruptedResult(call, key) : await askForModel(current, call, key, stop);
      const { details } = result;
      if (!current.ended.aborted) emitActions(current.pi, details);
      return { content: await contentForPi(result, cwd), details };
    },
  };
}

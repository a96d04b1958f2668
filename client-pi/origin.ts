import type { ExtensionAPI, ExtensionContext } from "@mariozechner/pi-coding-agent";
import { cleanLine, clip } from "../protocol/clean-text.ts";
import type { Origin } from "../protocol/schemas/call.ts";
import { agentNameIn } from "./compat/pi-subagents.ts";

const TASK_CHARACTERS = 36;

function taskOf({ sessionManager }: ExtensionContext): string {
  for (const entry of sessionManager.getBranch()) {
    if (entry.type !== "message" || entry.message.role !== "user") continue;
    const { content } = entry.message;
    return typeof content === "string" ? content : (content.find((part) => part.type === "text")?.text ?? "");
  }
  return "";
}

/** How a pi is named on another's screen. With no name, its task tells it from its siblings. */
export function originOf(pi: ExtensionAPI, ctx: ExtensionContext): Origin {
  const agent = agentNameIn(ctx.getSystemPrompt());
  const task = clip(cleanLine(taskOf(ctx)), TASK_CHARACTERS);
  return { name: agent ?? pi.getSessionName() ?? (task ? `pi “${task}”` : "pi"), cwd: ctx.cwd };
}

// `ask-sidecar hook`. When it fails, it prints nothing and exits with 0: an agent shows or obeys anything else.
import { isatty } from "node:tty";
import { trace } from "../../protocol/wire/trace.ts";
import { AGENT_FOLDERS, type HookOptions } from "./agents.ts";
import type { AgentName } from "./titles.ts";

const PURPOSE =
  "An agent runs `ask-sidecar hook` itself, to show what it waits for in your inboxes. " +
  "Install it with `ask-sidecar setup`, then answer in `ask-sidecar inbox`.";

export async function runHook(agent: string, options: HookOptions): Promise<void> {
  if (isatty(0)) throw new Error(PURPOSE);
  async function giveUp(error: unknown): Promise<void> {
    try {
      (await import("../../client/waits/adapter-faults.ts")).noteError(agent, "Its hook failed", error);
    } finally {
      process.exit(0);
    }
  }
  process.on("uncaughtException", giveUp);
  try {
    const hook = await AGENT_FOLDERS[agent as AgentName]?.hook?.();
    if (hook) await hook.default(options);
    else trace("hook ignored", { cause: "unknown agent" });
  } catch (error) {
    await giveUp(error);
  }
}

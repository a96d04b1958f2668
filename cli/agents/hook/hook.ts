// `ask-sidecar hook`. When it fails, it prints nothing and exits with 0: Claude shows or obeys anything else.
import { text } from "node:stream/consumers";
import { isatty } from "node:tty";
import { trace } from "../../../protocol/wire/trace.ts";
import { AFTER_SIGNAL } from "./claude-events.ts";
import { type ClaudeEvent, readClaudeEvent } from "./claude-input.ts";
import { endTurn } from "./markers.ts";

const PURPOSE =
  "Claude Code runs `ask-sidecar hook claude` itself, to show its questions in your inboxes. " +
  "Install it with `ask-sidecar setup claude`, then answer in `ask-sidecar inbox`.";

/** Claude shows the stderr of a background hook that exits with 1 to the person, and not to its model. */
async function reportFaultySettings(): Promise<void> {
  const { warning } = (await import("../../../protocol/settings/shared.ts")).loadSharedSettings();
  if (!warning) return;
  (await import("../../exit.ts")).complain(warning);
  process.exitCode = 1;
}

async function handle(event: ClaudeEvent): Promise<void> {
  switch (event.kind) {
    case "asked": {
      // Loaded only here, since the end of a turn needs no sidecar and must stay light.
      const reply = await (await import("./ask-inboxes.ts")).askInboxes(event);
      if (reply) process.stdout.write(`${JSON.stringify(reply)}\n`);
      return;
    }
    case "answered":
      await (await import("./outcome.ts")).afterAnswers(event);
      return reportFaultySettings();
    case "turnEnded":
      return endTurn(event.conversation);
    case "ignored":
      return trace("hook ignored", { cause: event.cause });
  }
}

async function giveUp(error: unknown): Promise<void> {
  try {
    const { cluesIn } = await import("../../../protocol/wire/trace-fields.ts");
    trace("hook failure", { clues: cluesIn(String(error)) });
  } finally {
    process.exit(0);
  }
}

export async function runHook(agent: string): Promise<void> {
  if (isatty(0)) throw new Error(PURPOSE);
  process.on("uncaughtException", giveUp);
  try {
    const stdin = await text(process.stdin);
    if (agent === AFTER_SIGNAL) return await (await import("./outcome.ts")).afterSignal(stdin);
    await handle(agent === "claude" ? readClaudeEvent(stdin) : { kind: "ignored", cause: "unknown agent" });
  } catch (error) {
    await giveUp(error);
  }
}

// `ask-sidecar hook claude`, for each of the events that `setup` names.
import { text } from "node:stream/consumers";
import { trace } from "../../../protocol/wire/trace.ts";
import { AFTER_SIGNAL } from "./claude-events.ts";
import { type ClaudeEvent, readClaudeEvent } from "./claude-input.ts";
import { endTurn } from "./markers.ts";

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
      if (event.cause.startsWith("unknown"))
        (await import("../../../client/waits/adapter-faults.ts")).noteFault(
          "claude",
          `Its hook met an ${event.cause}.`,
        );
      return trace("hook ignored", { cause: event.cause });
  }
}

export default async function runHook(): Promise<void> {
  const stdin = await text(process.stdin);
  if (stdin.startsWith(AFTER_SIGNAL))
    await (await import("./outcome.ts")).afterSignal(stdin.slice(AFTER_SIGNAL.length));
  else await handle(readClaudeEvent(stdin));
}

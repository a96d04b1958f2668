// Lists another extension's dialog while it waits for the user. Only new pi tells of dialogs, and it takes no answer.
import type { ExtensionAPI } from "@mariozechner/pi-coding-agent";
import { noteError } from "../../client/waits/adapter-faults.ts";
import { hasTerminal, onNewEvent } from "../compat/pi-versions.ts";
import { AGENT, reportFromPi } from "./report.ts";

let ownDialogs = 0;

/** Every dialog of ours must be opened through this, because pi's events do not say whose dialog it is. */
export function ownDialog<Reply>(replied: Promise<Reply>): Promise<Reply> {
  ownDialogs++;
  const closed = (): void => void ownDialogs--;
  Promise.resolve(replied).then(closed, closed);
  return replied;
}

/** Call it when the extension loads, since an earlier extension may open a dialog before our session starts. */
export function listOtherDialogs(pi: ExtensionAPI, script: string): void {
  /** Starts less ends. Another extension's slow handler can make a start reach us after its end. */
  let open = 0;
  let listed: AbortController | undefined;
  const withdraw = (): void => listed?.abort();

  onNewEvent(pi, "ui_prompt_start", ({ kind, title }, ctx) => {
    // A custom component may be a loader or a game. Outside a turn it holds up no work.
    if (++open <= 0 || ownDialogs > 0 || !hasTerminal(ctx) || (kind === "custom" && ctx.isIdle())) return;
    withdraw();
    listed = new AbortController();
    // A title may quote a command, and `tool` is stored and pushed.
    const parts = title ? [{ text: title }] : [];
    try {
      const wait = { kind: "approval", tool: "an extension's dialog", parts, readOnly: "agentCannot" } as const;
      void reportFromPi({ pi, ctx, script }, wait, listed.signal);
    } catch (error) {
      noteError(AGENT, "An extension's dialog could not be listed", error);
    }
  });
  onNewEvent(pi, "ui_prompt_end", () => {
    if (--open <= 0) withdraw();
  });
  pi.on("session_shutdown", withdraw);
}

import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import { isKeyRelease, type TUI, truncateToWidth } from "@mariozechner/pi-tui";
import { isUserBusy, LOOK_MS, waitOnDoorstep } from "./doorstep.ts";
import { StrayKeys } from "./panel/index.ts";
import { editorHasFocus } from "./pi-lines.ts";

interface Guarded<Reply> {
  ctx: ExtensionContext;
  tui: TUI;
  key: string;
  /** A questionnaire's later dialogs follow the user's own reply, and need no guard. */
  isFirst: boolean;
  signal: AbortSignal;
  show(signal: AbortSignal): Promise<Reply>;
}

function untilFree({ ctx, tui, key, signal }: Guarded<unknown>): Promise<void> {
  return new Promise((resolve) => {
    const withdraw = (): void => {
      leave();
      resolve();
    };
    const leave = waitOnDoorstep({
      ctx,
      tui,
      key,
      opensItself: true,
      row: (_, width) => truncateToWidth(` ? A question waits. Press ${key} to answer.`, width),
      open() {
        signal.removeEventListener("abort", withdraw);
        resolve();
      },
    });
    signal.addEventListener("abort", withdraw);
  });
}

/** Gives one of pi's terminal dialogs the panel's care: no stray key answers it, and it returns when displaced. */
export async function guardDialog<Reply>(guarded: Guarded<Reply>): Promise<Reply> {
  const { ctx, tui, isFirst, signal, show } = guarded;
  if (isFirst && isUserBusy(ctx, tui)) await untilFree(guarded);
  signal.throwIfAborted();
  const strayKeys = new StrayKeys();
  if (isFirst) strayKeys.guard();
  const stopListening = ctx.ui.onTerminalInput((data) =>
    isKeyRelease(data) || strayKeys.admits(data) ? undefined : { consume: true },
  );
  const displaced = new AbortController();
  const looking = setInterval(() => editorHasFocus(tui) && displaced.abort(), LOOK_MS);
  try {
    const reply = await show(AbortSignal.any([signal, displaced.signal]));
    if (!displaced.signal.aborted) return reply;
  } finally {
    clearInterval(looking);
    stopListening();
  }
  return guardDialog({ ...guarded, isFirst: true });
}

// Two pis can have one session open. The sidecar gives each question to the first, and the second leaves it alone.
import type { ExtensionContext } from "@mariozechner/pi-coding-agent";

export class InAnotherPi extends Error {
  override message =
    "This session's question is open in another pi, or was answered there. " +
    "Go on in that pi or in `ask-sidecar inbox`, or close both and resume the session again.";
}

// The session's file is the other pi's too, so it can't hold the keys. A module's variable would not outlast /reload.
const REFUSED = Symbol.for("pi-ask-sidecar.refused-keys");

/** The keys that another pi has. This pi never reads that pi's results, so they last until it reads the session again. */
export function keysOfAnotherPi({ sessionManager }: ExtensionContext): Set<string | undefined> {
  const processWide = globalThis as { [REFUSED]?: WeakMap<object, Set<string | undefined>> };
  processWide[REFUSED] ??= new WeakMap();
  // pi makes a new header each time that it reads a session.
  const header = sessionManager.getHeader() ?? sessionManager;
  const keys = processWide[REFUSED].get(header) ?? new Set();
  processWide[REFUSED].set(header, keys);
  return keys;
}

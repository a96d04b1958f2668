// Where time itself is the behaviour. Nothing on the screen says when the key guard starts to take keys.
import { setTimeout as sleep } from "node:timers/promises";
import { TIME_TO_READ_MS } from "../../protocol/constants.ts";
import { KEY_TIMES } from "../../protocol/key-times.ts";

/** A panel ignores keys for 250 ms after it appears. In the place of something else, that is 500 ms. */
const PAST_THE_GUARD_MS = { first: 300, later: 750 };
/** Late enough to count on a first panel, and too soon on one that follows another. */
export const TOO_SOON_MS = PAST_THE_GUARD_MS.first;
/** Longer than any wait of the key guard, and than the quiet after which a collapsed panel opens. */
export const READING_MS = KEY_TIMES.quiet + 200;
/** Longer than a client takes to dismiss a dialog or a form by itself. */
export const ATTENDED_MS = TIME_TO_READ_MS + 100;

/** Long enough for a countdown of this length to have ended, had it been running. */
export const outlastCountdown = (seconds) => sleep(seconds * 1000 + 200);

const hadAPanel = new WeakSet();
/** The focused row, or the hints of a text question. */
const PANEL = /▸|Enter save/;

/** Waits for the panel on any terminal, or for `expected` in it, and then until it takes keys. */
export async function waitForPanel(terminal, expected = PANEL, { followsAnother = hadAPanel.has(terminal) } = {}) {
  await terminal.waitFor(expected);
  await sleep(PAST_THE_GUARD_MS[followsAnother ? "later" : "first"]);
  hadAPanel.add(terminal);
  return terminal.screen();
}

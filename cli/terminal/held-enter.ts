// An Enter that is held down repeats, and would answer whatever reads the terminal after this command.
import { complain } from "../exit.ts";
import { closeKeyboard, openKeyboard } from "./tty.ts";

/** The first repeat comes within `delay` of the press, and each later one within `gap` of the one before. */
const REPEAT_MS = { delay: 700, gap: 250 };

/** A Windows console gives an unfinished line to whoever is reading, so a read in line mode would drop it in silence. */
const READS_KEYS = process.platform === "win32";

let mayRepeatUntil = Number.NEGATIVE_INFINITY;

/** Any other key, or the release of Enter, ends a hold. */
export function noteKey(isEnter: boolean): void {
  mayRepeatUntil = isEnter ? performance.now() + REPEAT_MS.delay : Number.NEGATIVE_INFINITY;
}

export const mayBeRepeat = (): boolean => performance.now() < mayRepeatUntil;

/** Infinity unless the last key was Enter. */
export const sinceEnter = (): number => performance.now() - (mayRepeatUntil - REPEAT_MS.delay);

/**
 * Reads repeats until none can follow. The terminal must be back in line mode, where a read gets only finished lines, so
 * what the person has begun to type for the next program stays there. A finished line can't be put back.
 */
export async function takeRepeats(signal: AbortSignal): Promise<void> {
  const left = mayRepeatUntil - performance.now();
  if (left <= 0 || signal.aborted) return;
  const keyboard = openKeyboard();
  if (READS_KEYS) keyboard.setRawMode(true);
  let timer: NodeJS.Timeout | undefined;
  let take: (line: Buffer | string) => void = () => {};
  await new Promise<void>((resolve) => {
    const waitFor = (ms: number): void => {
      clearTimeout(timer);
      // Repeats that came while this process was busy are read before the wait counts as over.
      const set = setTimeout(() => setImmediate(() => set === timer && resolve()), ms);
      timer = set;
    };
    take = (line) => {
      if (/^[\r\n]*$/.test(`${line}`)) {
        waitFor(Math.max(REPEAT_MS.gap, mayRepeatUntil - performance.now()));
        return;
      }
      complain("That line came too soon for the next program. Type it again.");
      resolve();
    };
    waitFor(left);
    signal.addEventListener("abort", () => resolve());
    keyboard.on("data", take).on("end", resolve).on("error", resolve).resume();
  });
  clearTimeout(timer);
  // The same command may prompt again.
  keyboard.off("data", take);
  if (READS_KEYS) keyboard.setRawMode(false);
  closeKeyboard(keyboard);
}

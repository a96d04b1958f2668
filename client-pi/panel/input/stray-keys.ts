import { isKeyRepeat, parseKey } from "@mariozechner/pi-tui";

const GUARD_MS = 250;
/** The longest usual pause before a held key starts to repeat, and between its repeats. */
const FIRST_REPEAT_MS = 700;
const NEXT_REPEAT_MS = 150;

interface HeldKey {
  key: string;
  /** Until then, the same key again may be a repeat. Most terminals don't say. */
  until: number;
}

/** Shared by all panels, because a held key outlasts the questionnaire that it ended. */
let lastPress: HeldKey | undefined;

/** Tells keys meant for this questionnaire from those that were on their way to something else. */
export class StrayKeys {
  #guardedUntil = 0;
  #carried: HeldKey | undefined;
  #hasFreshPress = false;

  guard(): void {
    this.#guardedUntil = performance.now() + GUARD_MS;
    this.#carried = lastPress;
    this.#hasFreshPress = false;
  }

  admits(data: string): boolean {
    const now = performance.now();
    const key = parseKey(data) ?? data;
    const isCarried = isKeyRepeat(data) || (key === this.#carried?.key && now < this.#carried.until);
    if (now < this.#guardedUntil || (isCarried && !this.#hasFreshPress)) {
      this.#carried = { key, until: now + NEXT_REPEAT_MS };
      return false;
    }
    this.#hasFreshPress = true;
    lastPress = { key, until: now + FIRST_REPEAT_MS };
    return true;
  }
}

// A person's hands. A line break that comes in one read with text is part of a paste, so Enter is pressed apart.
import { setTimeout as sleep } from "node:timers/promises";
import { KEY_TIMES } from "../../protocol/key-times.ts";
import { isBusy } from "./processes.js";

/** Text that has not changed the screen by then is not going to, unless the program is busy. */
const NO_ECHO_MS = 600;
/** A program that is busy for longer is stuck. */
const BUSY_MS = 10_000;
const APART_MS = 30;
/** In typed input: long enough that what follows is not the rest of a phrase that a shortcut such as `n` began. */
export const PAUSE = "\ue000";
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are escape sequences
const KEYS = /\x1b\[200~.*?\x1b\[201~|\x1b\[[0-?]*[@-~]|\x1bO.|\x1b.?|[^\x00-\x1f\x7f\ue000]+|./gs;

const kindOf = (key) => (/^[\r\n\t\ue000]$/.test(key) ? "break" : key >= " " && key !== "\x7f" ? "text" : "other");

/** Cuts input wherever text meets Enter or Tab. */
export function piecesOf(input) {
  const pieces = [];
  for (const key of input.match(KEYS) ?? []) {
    const [kind, last] = [kindOf(key), pieces.at(-1)];
    if (last && ![key, last.bytes].includes(PAUSE) && !mustPart(last.ends, kind))
      Object.assign(last, { bytes: last.bytes + key, ends: kind });
    else pieces.push({ bytes: key, starts: kind, ends: kind });
  }
  return pieces;
}

const mustPart = (a, b) => a !== b && a !== "other" && b !== "other";

/** Sends input in order, and at once unless it must wait for the program to show the piece before it. */
export class Hands {
  #write;
  #look;
  #readers;
  #waiting = [];
  #last = { ends: "other" };

  /** `look` gives the screen, and `readers` the processes that may read the keys. */
  constructor(write, look, readers) {
    this.#write = write;
    this.#readers = readers;
    // A spinner turns whether or not a key was read.
    this.#look = () => look().replace(/[\u2800-\u28ff]/g, "");
  }

  type(input) {
    const isIdle = this.#waiting.length === 0;
    this.#waiting.push(...piecesOf(input));
    if (isIdle) void this.#send();
  }

  async #send() {
    while (this.#waiting.length > 0) {
      const [{ bytes, starts, ends }] = this.#waiting;
      if (mustPart(this.#last.ends, starts) && Date.now() < this.#last.at + NO_ECHO_MS) await this.#waitUntilRead();
      this.#last = { ends, screen: ends === "other" ? "" : this.#look(), at: Date.now() };
      if (bytes === PAUSE) await sleep(KEY_TIMES.quiet);
      else this.#write(bytes);
      this.#waiting.shift();
    }
  }

  /** A changed screen is not proof enough, since it may be the late frame of an earlier key. */
  async #waitUntilRead() {
    const { screen, at } = this.#last;
    while (this.#look() === screen && Date.now() < at + NO_ECHO_MS) await sleep(5);
    for (const pid of this.#readers()) while (isBusy(pid) && Date.now() < at + BUSY_MS) await sleep(5);
    await sleep(APART_MS);
  }
}

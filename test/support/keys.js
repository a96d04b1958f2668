import { PAUSE } from "./hands.js";

const NAMED = {
  pause: PAUSE,
  up: "\x1b[A",
  down: "\x1b[B",
  right: "\x1b[C",
  left: "\x1b[D",
  home: "\x1b[H",
  end: "\x1b[F",
  pageup: "\x1b[5~",
  pagedown: "\x1b[6~",
  delete: "\x1b[3~",
  backspace: "\x7f",
  enter: "\r",
  space: " ",
  tab: "\t",
  // A bare ESC byte would join the next key in one sequence. pi-tui reads this unambiguous form as the same key.
  esc: "\x1b[27u",
  escape: "\x1b[27u",
  f1: "\x1bOP",
  f2: "\x1bOQ",
  f3: "\x1bOR",
  f4: "\x1bOS",
  "alt+l": "\x1bl",
  "alt+w": "\x1bw",
  "alt+z": "\x1bz",
  "shift+tab": "\x1b[Z",
  "shift+enter": "\x1b[13;2u",
  "alt+enter": "\x1b[13;3u",
};

/** The bytes of one key: a name from the table, `ctrl+x`, or a single character. */
export function bytesOfKey(key) {
  const name = key.toLowerCase();
  if (Object.hasOwn(NAMED, name)) return NAMED[name];
  if (/^ctrl\+.$/.test(name)) return String.fromCharCode(name.charCodeAt(5) & 0x1f);
  if ([...key].length === 1) return key;
  throw new Error(`No key is named ${JSON.stringify(key)}. Use type() for text, or: ${Object.keys(NAMED).join(", ")}.`);
}

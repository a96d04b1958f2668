import { setTimeout as sleep } from "node:timers/promises";
import xterm from "@xterm/headless";
import { onCleanUp } from "./cleanup.js";
import { Hands } from "./hands.js";
import { bytesOfKey } from "./keys.js";
import { killTrees, readersOf, signal } from "./processes.js";
import { spawnOnPty } from "./pty.js";
import { until } from "./until.js";

/** Shows the frames this late and one at a time, as a busy machine may, to find tests that read an old one. */
const LAG_MS = Number(process.env.ASK_TEST_LAG_MS ?? 0);
/** Longer than `until` pauses, so that a wait ends on the first frame that satisfies it. */
const BETWEEN_FRAMES_MS = 25;
/** Before and after a frame, and before a title. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are escape sequences
const FRAME_EDGE = /(?=\x1b\[\?2026h|\x1b\][02];)|(?<=\x1b\[\?2026l)/;
const [FRAME_START, FRAME_END] = ["\x1b[?2026h", "\x1b[?2026l"];

/** Where the frame that `output` leaves unfinished starts, or else its length. A read may end inside either mark. */
function unfinishedAt(output) {
  const start = output.indexOf(FRAME_START, output.lastIndexOf(FRAME_END));
  if (start >= 0) return start;
  const lastEscape = output.lastIndexOf("\x1b");
  return lastEscape >= 0 && FRAME_START.startsWith(output.slice(lastEscape)) ? lastEscape : output.length;
}

function matches(expected, text) {
  if (typeof expected === "function") return expected(text);
  return typeof expected === "string" ? text.includes(expected) : expected.test(text);
}

/** A program on a real pty, seen through a terminal emulator. Columns and rows count from 0. */
export class Terminal {
  title = "";
  /** Every title so far, in order. */
  titles = [];
  bells = 0;
  /** All that the program wrote, escapes included. */
  output = "";
  /** `{code, signal}` once the program has ended. */
  exit;
  #rows = [];
  #scrollback = [];
  #stale = false;
  #unfinished = "";
  #lagMs;
  #lagging = Promise.resolve();
  #hands = new Hands(
    (bytes) => this.burst(bytes),
    () => this.screen(),
    () => readersOf(this.pty.ptsName, this.pid),
  );

  constructor(command, args = [], { cols = 100, rows = 30, cwd, env, lagMs = LAG_MS } = {}) {
    this.#lagMs = lagMs;
    this.emulator = new xterm.Terminal({ cols, rows, scrollback: 10_000, allowProposedApi: true, logLevel: "off" });
    this.pty = spawnOnPty(command, args, { name: "xterm-256color", cols, rows, cwd, env });
    this.pid = this.pty.pid;
    this.pty.onData((data) => {
      for (const frame of lagMs > 0 ? data.split(FRAME_EDGE) : [data]) this.#afterLag(() => this.receive(frame));
    });
    this.emulator.onData((reply) => this.burst(reply));
    this.emulator.onBell(() => this.bells++);
    this.emulator.onTitleChange((title) => {
      this.title = title;
      this.titles.push(title);
    });
    this.exited = new Promise((resolve) => {
      this.pty.onExit(({ exitCode, signal }) => {
        const end = () => {
          this.exit = { code: exitCode, signal };
          resolve(this.exit);
        };
        this.#afterLag(() => this.#show(this.#unfinished).then(end));
      });
    });
    onCleanUp(() => this.exit ?? killTrees(this.pid));
  }

  #afterLag(act) {
    if (this.#lagMs === 0) return act();
    const shown = Promise.all([this.#lagging, sleep(this.#lagMs)]).then(act);
    this.#lagging = shown.then(() => sleep(BETWEEN_FRAMES_MS));
  }

  /**
   * Takes the program's output, and resolves when it is on the screen. Like a real terminal, it keeps showing the last
   * whole frame while the next is being drawn.
   */
  receive(data) {
    this.output += data;
    const unseen = this.#unfinished + data;
    const at = unfinishedAt(unseen);
    this.#unfinished = unseen.slice(at);
    return this.#show(unseen.slice(0, at));
  }

  #show(data) {
    return new Promise((resolve) => {
      this.emulator.write(data, () => {
        this.#stale = true;
        resolve();
      });
    });
  }

  #read() {
    if (!this.#stale) return;
    this.#stale = false;
    const buffer = this.emulator.buffer.active;
    const all = Array.from({ length: buffer.length }, (_, y) => buffer.getLine(y).translateToString(true).trimEnd());
    this.#scrollback = all.slice(0, buffer.baseY);
    this.#rows = all.slice(buffer.baseY);
  }

  /** The visible rows, without trailing spaces. */
  lines() {
    this.#read();
    return this.#rows;
  }

  screen() {
    return this.lines().join("\n").trimEnd();
  }

  /** What has scrolled off the top, then the screen. */
  scrollback() {
    this.#read();
    return [...this.#scrollback, ...this.#rows].join("\n").trimEnd();
  }

  cursor() {
    const { cursorX, cursorY } = this.emulator.buffer.active;
    return { column: cursorX, row: cursorY };
  }

  /** Where the last occurrence of `text` starts. Every character before it is taken to be one cell wide. */
  locate(text) {
    const row = this.lines().findLastIndex((line) => line.includes(text));
    if (row < 0) throw new Error(this.#report(`${JSON.stringify(text)} is not on the screen.`));
    return { column: this.lines()[row].lastIndexOf(text), row };
  }

  #report(heading) {
    const ended = this.exit ? ` The program has ended: ${JSON.stringify(this.exit)}.` : "";
    return `${heading}${ended} The screen:\n${this.lines().join("\n").replace(/^/gm, "│")}`;
  }

  /** Waits for text, a pattern, or a predicate of the screen's text. Resolves with the screen. */
  async waitFor(expected, timeout) {
    return this.#waitUntil((screen) => matches(expected, screen), `${expected}`, timeout);
  }

  async waitForGone(expected, timeout) {
    return this.#waitUntil((screen) => !matches(expected, screen), `${expected} to go`, timeout);
  }

  /** Waits until the `expect`s in `check` pass, for more of the screen than one `waitFor` names. Fails as they last did. */
  async eventually(check, timeout) {
    let failure;
    function passes(screen) {
      try {
        check(screen);
        return true;
      } catch (error) {
        failure = error;
        return false;
      }
    }
    return this.#waitUntil(passes, "a check to pass", timeout).catch((error) => {
      failure.message += `\n${error.message}`;
      throw failure;
    });
  }

  async #waitUntil(holds, what, timeout) {
    const report = () => this.#report(`${what}.`);
    await until(() => holds(this.screen()) || this.exit, report, timeout);
    if (this.exit && !holds(this.screen())) throw new Error(`Waited for ${report()}`);
    return this.screen();
  }

  /** Sends named keys: `press("down", "space", "ctrl+\\", "n")`. */
  press(...keys) {
    this.type(keys.map(bytesOfKey).join(""));
  }

  /** Sends text, or any bytes. Enter follows text only once the program has shown that text. */
  type(text) {
    this.#hands.type(text);
  }

  /** Sends bytes in one write, as a paste without brackets comes. */
  burst(text) {
    if (!this.exit) this.pty.write(text);
  }

  paste(text) {
    this.type(`\x1b[200~${text}\x1b[201~`);
  }

  #mouse(button, place, ending) {
    const { column, row } = typeof place === "string" ? this.locate(place) : place;
    return `\x1b[<${button};${column + 1};${row + 1}${ending}`;
  }

  /** `place` is text on the screen, or `{column, row}`. */
  click(place) {
    this.type(this.#mouse(0, place, "M") + this.#mouse(0, place, "m"));
  }

  /** Positive notches scroll down. */
  wheel(place, notches) {
    this.type(this.#mouse(notches < 0 ? 64 : 65, place, "M").repeat(Math.abs(notches)));
  }

  resize(cols, rows) {
    this.emulator.resize(cols, rows);
    this.#stale = true;
    this.pty.resize(cols, rows);
  }

  /** Signals the program alone. Await `exited` for its end. */
  kill(name = "SIGKILL") {
    if (!this.exit) signal(this.pid, name);
  }

  /** Closes the terminal, as closing its window does. */
  hangUp() {
    this.pty.destroy();
  }
}

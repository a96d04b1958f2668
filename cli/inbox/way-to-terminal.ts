// Takes the person to the terminal that asks, or tells them where it is.

import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import type { WaitingRow } from "../../client/inbox/waiting-everywhere.ts";
import type { Keyboard } from "../../client/panel/input/keyboard.ts";
import { isKey, type Keystroke, keystrokesOf } from "../../client/panel/input/keystrokes.ts";
import { cleanLine } from "../../protocol/clean-text.ts";
import { KEY_TIMES } from "../../protocol/key-times.ts";
import { shellQuoted } from "../../protocol/shell-quoted.ts";
import { withTilde } from "../../protocol/state-folder/folders.ts";
import { type ProcessTerminal, terminalOf } from "../../protocol/state-folder/process-terminal.ts";
import { commandToShow, paneOn, tmux } from "./tmux-panes.ts";

interface WayOptions {
  keyboard(): Keyboard;
  rows(): WaitingRow[];
  changed(): void;
}

interface Going {
  key: string;
  lastKeyAt: number;
}

/** The row's terminal, unless its process has left it. The system gives a closed terminal's name to the next one. */
function terminalNow({ pid, terminal }: WaitingRow): ProcessTerminal | undefined {
  const now = pid === undefined ? undefined : terminalOf(pid);
  return now?.path === terminal ? now : undefined;
}

function whereItIs({ asker, pid, folder }: WaitingRow, terminal: ProcessTerminal | undefined): string {
  const facts = [terminal?.path, pid && `process ${pid}`, folder && withTilde(folder)].filter(Boolean).join(" · ");
  const who = asker || "It";
  if (!terminal) return `${who} has no terminal that is known here${facts ? `: ${facts}` : "."}`;
  const { socket = "", pane } = terminal.tmux ?? {};
  const attach = pane && `\nTo go there, run: tmux -S ${shellQuoted(cleanLine(socket))} attach -t ${pane}`;
  return `${who} is in ${facts}${attach ?? ""}`;
}

/**
 * In that terminal, Enter may approve a command. So the switch waits until no key has come for as long as a held key
 * takes to repeat, and the keys that come meanwhile end here. tmux reports no release that could shorten the wait.
 */
export class WayToTerminal {
  readonly #options: WayOptions;
  /** What the list says about a row, until the next key. */
  #notice: { key: string; text: string; at: number } | undefined;
  #going: Going | undefined;

  constructor(options: WayOptions) {
    this.#options = options;
  }

  /** An Enter that came in one burst with the first has already passed `takes`, and must not open the row either. */
  get hasEnter(): boolean {
    return this.#going !== undefined || this.#notice !== undefined;
  }

  noticeFor(key: string | undefined): string | undefined {
    return this.#notice?.key === key ? this.#notice?.text : undefined;
  }

  async go(row: WaitingRow): Promise<void> {
    const going: Going = { key: row.key, lastKeyAt: performance.now() };
    this.#going = going;
    const terminal = terminalNow(row);
    const pane = terminal && (await paneOn(terminal.path));
    let text = pane ? undefined : whereItIs(row, terminal);
    if (pane) {
      this.#say(going, "Going there, once no key has come for a second…");
      await this.#switchOnceQuiet(going, pane).catch(() => {
        text = `tmux did not switch. ${whereItIs(row, terminal)}`;
      });
    }
    this.#say(going, text);
    if (this.#going === going) this.#going = undefined;
  }

  /** Sees each of the terminal's keys first, repeats included. Returns whether the key ends here. */
  takes(data: string): boolean {
    const [going, strokes] = [this.#going, keystrokesOf(data)];
    if (strokes.length === 0) return false;
    if (!going) return this.#repeatsEnter(strokes);
    going.lastKeyAt = performance.now();
    if (strokes.some((stroke) => isKey(stroke, "escape"))) this.stop();
    else this.#options.keyboard().keep(strokes);
    return true;
  }

  stop(): void {
    if (this.#going) this.#say(this.#going, undefined);
    this.#going = undefined;
  }

  /** A doubled or held Enter must not open the row, and so hide where it is. Any other key ends the notice. */
  #repeatsEnter(strokes: Keystroke[]): boolean {
    const [notice, now] = [this.#notice, performance.now()];
    const isRepeat = notice && now - notice.at < KEY_TIMES.again && strokes.every((stroke) => isKey(stroke, "enter"));
    this.#notice = isRepeat ? { ...notice, at: now } : undefined;
    return isRepeat === true;
  }

  #say(going: Going, text: string | undefined): void {
    if (this.#going !== going) return;
    this.#notice = text === undefined ? undefined : { key: going.key, text, at: performance.now() };
    this.#options.changed();
  }

  async #switchOnceQuiet(going: Going, pane: string): Promise<void> {
    const left = (): number => going.lastKeyAt + KEY_TIMES.holdDelay - performance.now();
    let command: string[] | undefined;
    do {
      await sleep(Math.max(0, left()), undefined, { ref: false });
      // tmux is asked before the last look at the keys, so that as little time as possible follows that look.
      command = left() > 0 ? undefined : await commandToShow(pane);
      await nextTurn();
      if (this.#going !== going || !this.#options.rows().some(({ key }) => key === going.key)) return;
    } while (left() > 0);
    if (command) await tmux(...command);
  }
}

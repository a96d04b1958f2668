import type { StdioOptions } from "node:child_process";
import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { getKeybindings, matchesKey, TUI } from "@mariozechner/pi-tui";
import { Keyboard, keystrokesOf, Panel, paintNow } from "../../client/panel/index.ts";
import type { ShownView } from "../../client/sidecar/shown-view.ts";
import { Sidecar, type SidecarOptions } from "../../client/sidecar/sidecar.ts";
import { cleanLine } from "../../protocol/clean-text.ts";
import { journalDirectory } from "../../protocol/state-folder/folders.ts";
import { messageOf } from "../../protocol/wire/errors.ts";
import type { Interruption } from "../exit.ts";
import { CLIENT, SIDECAR_SCRIPT } from "../own-sidecar.ts";
import { StderrTerminal } from "./stderr-terminal.ts";
import { markdownTheme, theme } from "./themes.ts";
import { withTerminalStdio } from "./tty.ts";

const LOOK_MS = 50;
const PRESENTER = { presents: "view", reportsVisibility: true, attachesImages: true } as const;

/** Covers the end of one command, the wait for its last keys, and the start of the next. */
const JUST_BEFORE_MS = 3000;

/** A command can't see the keys for the one before it. Every ending is saved, though, which changes the folder. */
function anotherHasJustEnded(): boolean {
  try {
    return Date.now() - statSync(journalDirectory()).mtimeMs < JUST_BEFORE_MS;
  } catch {
    return false;
  }
}

/** A sidecar whose questionnaires appear below the cursor, and leave no trace when they end. */
export class TerminalHost {
  readonly isHere = true;
  readonly asker: Sidecar;
  readonly #terminal: StderrTerminal;
  readonly #tui: TUI;
  readonly #keyboard = new Keyboard((message) => this.print(theme.fg("warning", message)));
  #panel: Panel | undefined;
  #isLeaving = false;
  /** What is to be printed once the person's editor gives the terminal back. Undefined while it is ours. */
  #unprinted: string[] | undefined;
  #followsAnother = anotherHasJustEnded();

  constructor(interruption: Interruption, options: Pick<SidecarOptions, "socket" | "handlers" | "attention"> = {}) {
    this.asker = new Sidecar({
      ...options,
      script: SIDECAR_SCRIPT,
      client: CLIENT,
      presenter: PRESENTER,
      show: (shown) => void this.#show(shown),
      handlers: { ...options.handlers, warning: ({ message }) => this.print(theme.fg("warning", cleanLine(message))) },
    });
    // The first is the one in the hints, and Ctrl+J works in every terminal.
    getKeybindings().setUserBindings({ "tui.input.newLine": ["ctrl+j", "shift+enter"] });
    const leave = (cause: "SIGINT" | "SIGHUP"): void => {
      this.#isLeaving = true;
      interruption.interrupt(cause);
    };
    this.#terminal = new StderrTerminal(() => leave("SIGHUP"));
    this.#tui = new TUI(this.#terminal);
    // With no panel there is one empty line, on which the cursor waits.
    this.#tui.addChild({ render: (width) => this.#panel?.render(width) ?? [""], invalidate: () => {} });
    this.#tui.addInputListener((data) => {
      if (matchesKey(data, "ctrl+c")) leave("SIGINT");
      else if (this.#keyboard.hasTarget) return undefined;
      else if (!this.#keyboard.feed(data)) this.#keyboard.keep(keystrokesOf(data));
      return { consume: true };
    });
    this.#tui.start();
  }

  print(text: string): void {
    if (this.#unprinted) return void this.#unprinted.push(text);
    const panel = this.#panel;
    this.#draw(undefined);
    this.#terminal.write(`\r${text.replaceAll("\n", "\r\n")}\r\n`);
    this.#draw(panel);
  }

  async release(): Promise<void> {
    // The shell would run the rest of a sentence. Ctrl+C and a hang-up don't wait.
    while ((this.#panel?.isAway || this.#unprinted || this.#keyboard.awaitsLateKeys) && !this.#isLeaving)
      await sleep(LOOK_MS);
    this.#panel?.dispose();
    this.#mount(undefined);
    this.#keyboard.stop();
    this.#terminal.write("\r");
    // In this order, so that the blank lines which pi-tui ends with are dropped.
    this.#terminal.stop();
    this.#tui.stop();
  }

  async close(): Promise<void> {
    await this.release();
    await this.asker.stop();
  }

  async #show(shown: ShownView): Promise<void> {
    while (!this.#keyboard.isQuiet && !shown.closed.aborted) await sleep(LOOK_MS);
    if (shown.closed.aborted) return;
    const panel: Panel = new Panel({
      tui: this.#tui,
      theme,
      markdownTheme,
      shown,
      keyboard: this.#keyboard,
      surroundings: { cwd: process.cwd(), lendTerminal: (work) => this.#lend(work) },
      onDone: () => this.#mount(undefined),
      onFault: (error) => this.#fail(panel, error),
    });
    panel.focus(this.#followsAnother);
    this.#followsAnother = false;
    shown.onChange = () => paintNow(this.#tui);
    this.#mount(panel);
  }

  async #lend<Value>(work: (stdio: StdioOptions) => Promise<Value>): Promise<Value> {
    const [panel, unprinted]: [Panel | undefined, string[]] = [this.#panel, []];
    this.#draw(undefined);
    this.#terminal.write("\r");
    this.#terminal.pause();
    this.#unprinted = unprinted;
    try {
      return await withTerminalStdio(work);
    } finally {
      this.#unprinted = undefined;
      this.#terminal.resume();
      this.#terminal.hideCursor();
      this.#draw(panel);
      for (const text of unprinted) this.print(text);
    }
  }

  /** There are no dialogs to move to, so those who wait are told that nobody answered. Later askers get a new panel. */
  #fail(panel: Panel, error: unknown): void {
    panel.dispose();
    this.#mount(undefined);
    this.print(theme.fg("error", cleanLine(`The question can't be shown: ${messageOf(error)}`)));
    this.asker.configure({ presenter: { presents: "nothing" } });
    this.asker.configure({ presenter: PRESENTER });
  }

  #mount(panel: Panel | undefined): void {
    this.#tui.setFocus(panel ?? null);
    this.#draw(panel);
  }

  #draw(panel: Panel | undefined): void {
    this.#panel = panel;
    paintNow(this.#tui);
  }
}

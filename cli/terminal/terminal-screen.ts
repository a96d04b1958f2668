import type { StdioOptions } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { matchesKey, TUI } from "@mariozechner/pi-tui";
import {
  Keyboard,
  type Keystroke,
  keystrokesOf,
  Panel,
  type PanelOptions,
  paintNow,
} from "../../client/panel/index.ts";
import type { ShownView } from "../../client/sidecar/shown-view.ts";
import { cleanLine } from "../../protocol/clean-text.ts";
import { messageOf } from "../../protocol/wire/errors.ts";
import { complain } from "../exit.ts";
import type { Interruption } from "../interruption.ts";
import { StderrTerminal } from "./stderr-terminal.ts";
import { hasTurn, onTurn } from "./terminal-turn.ts";
import { markdownTheme, theme } from "./themes.ts";
import { withTerminalStdio } from "./tty.ts";

const LOOK_MS = 50;

/** What a command adds to the panel. */
export interface TerminalOwner extends Pick<PanelOptions, "onList" | "countWaiting" | "nameRun"> {
  /** The panel could not be drawn, and is gone. */
  failed(): void;
  /** A panel has come or gone, or been drawn. */
  changed?(): void;
  /** Called for every key, whichever component takes it. */
  touched?(): void;
  /** Gets each key but Ctrl+C before anything else does, and returns whether it has used the key. */
  intercept?(data: string): boolean;
  /** What stands in the panel's place, and takes the keys, while there is none. Without it they are typed ahead. */
  idle?(): { draw(width: number, height: number): string[]; take: Panel["take"] } | undefined;
}

/** A terminal whose questionnaires appear below the cursor, and leave no trace when they end. */
export class TerminalScreen {
  readonly keyboard = new Keyboard(
    (message) => this.print(theme.fg("warning", message)),
    (stroke) => this.#takeIdle(stroke),
  );
  readonly terminal: StderrTerminal;
  panel: Panel | undefined;
  readonly #owner: TerminalOwner;
  readonly #tui: TUI;
  readonly #turn: { stopWaiting(): void };
  #isBlank = false;
  #isLeaving = false;
  /** What is to be printed once another prompt or the person's editor gives up the terminal. Undefined while it is ours. */
  #unprinted: string[] | undefined = [];

  constructor(interruption: Interruption, owner: TerminalOwner) {
    this.#owner = owner;
    const leave = (cause: "SIGINT" | "SIGHUP"): void => {
      this.#isLeaving = true;
      if (cause === "SIGINT") interruption.pressCtrlC();
      else interruption.interrupt(cause);
    };
    this.terminal = new StderrTerminal(() => leave("SIGHUP"));
    this.#tui = new TUI(this.terminal);
    this.#tui.addChild({ render: (width) => this.#render(width), invalidate: () => {} });
    this.#tui.addInputListener((data) => {
      if (keystrokesOf(data).length > 0) owner.touched?.();
      if (matchesKey(data, "ctrl+c")) leave("SIGINT");
      else if (owner.intercept?.(data)) this.repaint();
      else if (this.keyboard.hasTarget) return undefined;
      else this.keyboard.feed(data);
      return { consume: true };
    });
    this.#turn = onTurn(interruption, () => {
      this.#tui.start();
      this.#printWhatWaited();
    });
  }

  print(text: string): void {
    if (this.#unprinted) return void this.#unprinted.push(text);
    this.#paint(true);
    this.terminal.write(`\r${text.replaceAll("\n", "\r\n")}\r\n`);
    this.#paint(false);
  }

  warn(message: string): void {
    if (hasTurn()) this.print(theme.fg("warning", cleanLine(message)));
    else complain(message);
  }

  repaint(): void {
    if (hasTurn()) paintNow(this.#tui);
  }

  async release(): Promise<void> {
    this.#turn.stopWaiting();
    if (!hasTurn()) return;
    // Wait until the typing stops, or the shell would run the rest of a sentence. Ctrl+C and a hang-up don't wait.
    while ((this.panel?.isAway || this.#unprinted || this.keyboard.awaitsLateKeys) && !this.#isLeaving)
      await sleep(LOOK_MS);
    this.panel?.dispose();
    this.#isBlank = true;
    this.#mount(undefined);
    this.keyboard.stop();
    this.#paint(true);
    this.terminal.write("\r");
    await this.terminal.watchEnterComeUp();
    // In this order, so that the blank lines which pi-tui ends with are dropped.
    this.terminal.stop();
    this.#tui.stop();
  }

  /** `wasCovered` says that the last keys were for whatever stood in its place. */
  async show(shown: ShownView, wasCovered = false): Promise<void> {
    const { keyboard } = this;
    while (!(hasTurn() && (keyboard.isQuiet || keyboard.isOpening)) && !shown.closed.aborted) await sleep(LOOK_MS);
    if (shown.closed.aborted) return;
    const { onList, countWaiting, nameRun } = this.#owner;
    const panel: Panel = new Panel({
      tui: this.#tui,
      theme,
      markdownTheme,
      shown,
      keyboard,
      hostTools: { cwd: process.cwd(), lendTerminal: (work) => this.#lend(work) },
      onList,
      countWaiting,
      nameRun,
      onDone: () => this.panel === panel && this.#mount(undefined),
      onFault: (error) => this.#fail(panel, error),
    });
    panel.focus(wasCovered);
    shown.onChange = () => this.repaint();
    this.#mount(panel);
  }

  #takeIdle(stroke: Keystroke): void {
    const idle = this.#owner.idle?.();
    if (idle) idle.take(stroke);
    else if (this.#owner.idle) this.keyboard.keep([stroke]);
    else this.keyboard.keepTypedAhead(stroke);
    this.repaint();
  }

  /** With nothing to show there is one empty line, on which the cursor waits. */
  #render(width: number): string[] {
    this.#owner.changed?.();
    if (this.#isBlank) return [""];
    return this.panel?.render(width) ?? this.#owner.idle?.()?.draw(width, this.terminal.rows - 1) ?? [""];
  }

  async #lend<Value>(work: (stdio: StdioOptions) => Promise<Value>): Promise<Value> {
    this.#paint(true);
    this.terminal.write("\r");
    this.terminal.pause();
    this.#unprinted = [];
    try {
      return await withTerminalStdio(work);
    } finally {
      this.terminal.resume();
      this.terminal.hideCursor();
      this.#paint(false);
      this.#printWhatWaited();
    }
  }

  #printWhatWaited(): void {
    const unprinted = this.#unprinted ?? [];
    this.#unprinted = undefined;
    for (const text of unprinted) this.print(text);
  }

  #fail(panel: Panel, error: unknown): void {
    panel.dispose();
    this.#mount(undefined);
    this.print(theme.fg("error", cleanLine(`The question can't be shown: ${messageOf(error)}`)));
    this.#owner.failed();
  }

  #mount(panel: Panel | undefined): void {
    this.panel = panel;
    this.#tui.setFocus(panel ?? null);
    this.#owner.changed?.();
    this.repaint();
    if (panel) this.terminal.askForProtocol();
  }

  #paint(isBlank: boolean): void {
    this.#isBlank = isBlank;
    this.repaint();
  }
}

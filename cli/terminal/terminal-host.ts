import { statSync } from "node:fs";
import { DesktopNotifier } from "../../client/notifications/desktop-notifier.ts";
import { Sidecar } from "../../client/sidecar/sidecar.ts";
import { whatHappened } from "../../protocol/result/summary.ts";
import { journalDirectory } from "../../protocol/state-folder/folders.ts";
import type { Interruption } from "../interruption.ts";
import { CLIENT, SIDECAR_SCRIPT } from "../own-sidecar.ts";
import { TerminalScreen } from "./terminal-screen.ts";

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

/** A command's own sidecar, with this terminal for its screen. */
export class TerminalHost {
  readonly isHere = true;
  readonly asker: Sidecar;
  readonly #screen: TerminalScreen;

  constructor(interruption: Interruption) {
    // There are no dialogs to move to, so the question is left to an inbox, or told that nobody answered.
    const failed = (): void => this.asker.configure({ presenter: { presents: "nothing" } });
    const screen = new TerminalScreen(interruption, { failed });
    this.#screen = screen;
    const notifier = new DesktopNotifier((sequence) => screen.terminal.write(sequence));
    notifier.follow([]);
    let followsAnother = anotherHasJustEnded();
    this.asker = new Sidecar({
      script: SIDECAR_SCRIPT,
      client: CLIENT,
      presenter: { presents: "view", reportsVisibility: true, attachesImages: true, screenName: "terminal" },
      show: (shown) => {
        void screen.show(shown, followsAnother);
        followsAnother = false;
      },
      attention: (attention) => {
        notifier.follow(attention.active ? [attention] : []);
        if (attention.answeredOn) screen.print(whatHappened(attention));
      },
      handlers: { warning: ({ message }) => screen.warn(message) },
    });
  }

  print(text: string): void {
    this.#screen.print(text);
  }

  release(): Promise<void> {
    return this.#screen.release();
  }

  async close(): Promise<void> {
    await this.release();
    await this.asker.stop();
  }
}

import { DesktopNotifier } from "../../client/notifications/desktop-notifier.ts";
import { Sidecar } from "../../client/sidecar/sidecar.ts";
import { whatHappened } from "../../protocol/result/summary.ts";
import type { Interruption } from "../interruption.ts";
import { CLIENT, innerSidecar, SIDECAR_SCRIPT } from "../own-sidecar.ts";
import { TerminalScreen } from "./terminal-screen.ts";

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
    this.asker = new Sidecar({
      script: SIDECAR_SCRIPT,
      serve: innerSidecar.serve,
      client: CLIENT,
      presenter: {
        presents: "view",
        reportsVisibility: true,
        attachesImages: true,
        picksTexts: true,
        screenName: "terminal",
      },
      show: (shown) => void screen.show(shown),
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

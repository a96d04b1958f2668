import { WaitingEverywhere } from "../../client/inbox/waiting-everywhere.ts";
import { WaitingList } from "../../client/panel/index.ts";
import { asSeenOn } from "../../protocol/result/outline.ts";
import type { Interruption } from "../exit.ts";
import { CLIENT } from "../own-sidecar.ts";
import { TerminalScreen } from "../terminal/terminal-screen.ts";
import { theme } from "../terminal/themes.ts";
import { recordOf } from "./record.ts";

const SCREEN_NAME = "inbox";

/** The inbox in a terminal: the list of who waits, or one questionnaire. */
export class InboxScreen {
  readonly screen: TerminalScreen;
  readonly waiting: WaitingEverywhere;
  /** None while a questionnaire is open, or nothing waits. */
  #list: WaitingList | undefined;
  #isReady = false;
  #isPanelUsed = false;
  #hasNews = false;
  #updating: NodeJS.Immediate | undefined;

  /** `onChange` follows each change of what waits, or of what is open. */
  constructor(interruption: Interruption, screenId: string, onChange: () => void) {
    const hello = { client: { name: CLIENT }, screenId, screenName: SCREEN_NAME };
    this.waiting = new WaitingEverywhere(
      { ...hello, reportsVisibility: true, attachesImages: true },
      {
        changed: () => {
          onChange();
          this.#updating ??= setImmediate(() => this.#update());
        },
        arrived: () => {
          this.#hasNews = true;
        },
        show: (shown) => {
          this.#isPanelUsed = false;
          void this.screen.show(shown);
        },
        ended: (details) => this.screen.print(recordOf(asSeenOn(SCREEN_NAME, details))),
        warn: (message) => this.screen.warn(message),
      },
    );
    this.screen = new TerminalScreen(interruption, {
      idle: () => this.#list,
      onList: (panel) => {
        panel.leave();
        this.#leaveForList();
      },
      countWaiting: () => Math.max(0, this.waiting.rows.length - 1),
      failed: () => this.#leaveForList(),
      touched: () => {
        this.#isPanelUsed = true;
        this.waiting.touch();
      },
      changed: () => this.#followPanel(),
    });
  }

  /** Until then, the first question to be heard of would pass for the only one. */
  ready(): void {
    this.#isReady = true;
    this.#update();
  }

  async close(): Promise<void> {
    this.#isReady = false;
    await this.screen.release();
    this.waiting.close();
  }

  #followPanel(): void {
    // The terminal draws once before its constructor returns.
    const panel = (this.screen as TerminalScreen | undefined)?.panel;
    if (panel && this.waiting.openKey !== undefined) this.#list = undefined;
    // One that opened by itself may have nobody at it.
    this.waiting.hold(this.#isPanelUsed && panel?.holdsCountdown === true);
  }

  #leaveForList(): void {
    const key = this.waiting.openKey;
    this.#list = this.#newList(key);
    this.#list.isUsed = true;
    this.waiting.leave();
  }

  #newList(key?: string): WaitingList {
    const { screen, waiting } = this;
    const open = (picked: string): void => {
      screen.keyboard.spendLastKey();
      waiting.open(picked);
    };
    return new WaitingList({
      theme,
      keyboard: screen.keyboard,
      rows: () => waiting.rows,
      key,
      open,
      back: key === undefined ? undefined : () => open(key),
      requestRender: () => screen.repaint(),
    });
  }

  #update(): void {
    this.#updating = undefined;
    if (!this.#isReady) return;
    const { screen, waiting } = this;
    const { rows, openKey } = waiting;
    const [first] = rows;
    if (!first) this.#list = undefined;
    else if (openKey === undefined && rows.length === 1 && !this.#list?.isUsed) waiting.open(first.key);
    else if (openKey === undefined) this.#list ??= this.#newList();
    screen.terminal.showTitle(first ? `${rows.length} waiting · ${SCREEN_NAME}` : SCREEN_NAME);
    if (this.#hasNews && first) screen.terminal.write("\x07");
    this.#hasNews = false;
    screen.repaint();
  }
}

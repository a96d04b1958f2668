import { matchesKey } from "@mariozechner/pi-tui";
import type { SharedLink } from "../../client/inbox/shared-link.ts";
import { WaitingEverywhere, type WaitingRow } from "../../client/inbox/waiting-everywhere.ts";
import { DesktopNotifier } from "../../client/notifications/desktop-notifier.ts";
import { type Panel, WaitingList } from "../../client/panel/index.ts";
import { KEY_TIMES } from "../../protocol/key-times.ts";
import { asSeenOn } from "../../protocol/result/outline.ts";
import { isReply, runOf } from "../../protocol/result/waiting-words.ts";
import type { Interruption } from "../interruption.ts";
import { CLIENT } from "../own-sidecar.ts";
import { TerminalScreen } from "../terminal/terminal-screen.ts";
import { theme } from "../terminal/themes.ts";
import { MissedList } from "./missed-list.ts";
import { MissedQuestions } from "./missed-questions.ts";
import { missedRecordOf, recordOf } from "./record.ts";
import { WayToTerminal } from "./way-to-terminal.ts";

const SCREEN_NAME = "inbox";

/** The inbox in a terminal: the list of who waits, the list of what was missed, or one questionnaire. */
export class InboxScreen {
  readonly screen: TerminalScreen;
  readonly waiting: WaitingEverywhere;
  readonly #notifier = new DesktopNotifier((sequence) => this.screen.terminal.write(sequence));
  readonly #way = new WayToTerminal({
    keyboard: () => this.screen.keyboard,
    rows: () => this.waiting.rows,
    changed: () => this.screen.repaint(),
  });
  /** The list of who waits. Undefined while a questionnaire is open, or nothing waits. */
  #list: WaitingList | undefined;
  readonly #missed: MissedQuestions;
  /** When set, this list is shown in place of `#list`. */
  #missedList: MissedList | undefined;
  #isReady = false;
  #isPanelUsed = false;
  /**
   * The key of the last question that opened by itself. If it is pending and untouched, a blocking question replaces
   * it.
   */
  #selfOpened: string | undefined;
  /**
   * The person opened a question from the list, so each answer returns to the list. If the last question opened by
   * itself, the Enter that was meant to open it would answer it.
   */
  #worksThroughList = false;
  /** The person went from the questions that wait to the missed ones, and none has come since. */
  #prefersMissed = false;
  #hasNews = false;
  #lastKeyAt = -Infinity;
  /** Looks again once a question may open by itself. */
  #lookingAgain: NodeJS.Timeout | undefined;
  #leaving: NodeJS.Timeout | undefined;
  #updating: NodeJS.Immediate | undefined;

  constructor(interruption: Interruption, screenId: string, shared: SharedLink) {
    const changed = (): void => {
      this.#updating ??= setImmediate(() => this.#update());
    };
    this.#missed = new MissedQuestions(shared, { changed, warn: (message) => this.screen.warn(message) });
    const hello = { client: { name: CLIENT }, screenId, screenName: SCREEN_NAME };
    this.waiting = new WaitingEverywhere(
      { ...hello, reportsVisibility: true, attachesImages: true, picksTexts: true },
      {
        changed,
        journalChanged: () => this.#missed.refresh(),
        sidecarsChanged: () => this.#missed.refresh(),
        arrived: (row) => {
          this.#hasNews = true;
          // A reply opens nothing, so it changes nothing about what opens.
          if (isReply(row)) return;
          this.#makeWayFor(row);
          this.#worksThroughList = false;
          this.#prefersMissed = false;
        },
        withdrawn: (shown) => this.screen.keyboard.noteWithdrawal(shown?.view.secret === true),
        leftForLater: (key) => this.#showList(key),
        show: (shown) => {
          this.#isPanelUsed = false;
          // The question comes unexpected if it replaces the missed questions, or a list that nobody has used.
          void this.screen.show(shown, this.#list?.isUsed === false || this.#missedList !== undefined);
        },
        ended: ({ details }, isEndedHere) => {
          const isOtherInbox = !isEndedHere && details.answeredOn === SCREEN_NAME;
          this.screen.print(
            recordOf(isOtherInbox ? { ...details, answeredOn: "another inbox" } : asSeenOn(SCREEN_NAME, details)),
          );
        },
        warn: (message) => this.screen.warn(message),
      },
    );
    this.screen = new TerminalScreen(interruption, {
      idle: () => this.#missedList ?? this.#list,
      onList: (panel, mayBeUndone) => this.#goToList(panel, mayBeUndone),
      countWaiting: () => Math.max(0, this.waiting.rows.length - 1),
      nameRun: () => {
        const { rows, openKey } = this.waiting;
        const open = rows.find(({ key }) => key === openKey);
        return open && runOf(open, rows);
      },
      failed: () => this.#leaveForList(),
      touched: () => {
        this.#isPanelUsed = true;
        this.#lastKeyAt = performance.now();
        this.waiting.touch();
      },
      intercept: (data) => this.#way.takes(data) || this.#takesEscapeAndG(data),
      changed: () => this.#followPanel(),
    });
  }

  /**
   * Call this once the first list is complete. Before that, the first question to arrive would open as if it were the
   * only one.
   */
  ready(): void {
    this.#isReady = true;
    this.#missed.refresh();
    this.#update();
  }

  async close(): Promise<void> {
    this.#isReady = false;
    this.#way.stop();
    this.#closeMissed();
    await this.screen.release();
    this.waiting.close();
  }

  #followPanel(): void {
    // The terminal draws once before its constructor returns.
    const panel = (this.screen as TerminalScreen | undefined)?.panel;
    if (panel && !panel.showsList && this.waiting.openKey !== undefined) this.#list = undefined;
    if (panel && this.waiting.openKey !== undefined) this.#closeMissed();
    // Only a panel that was used pauses countdowns, since nobody may be at a question that opened by itself.
    this.waiting.hold(this.#isPanelUsed && panel?.holdsCountdown === true);
  }

  /**
   * Shows the list at once. After the letter `w`, the questionnaire is left only once the letter has not become a word
   * such as `wait`.
   */
  #goToList(panel: Panel, mayBeUndone: boolean): void {
    const { waiting } = this;
    const key = waiting.openKey;
    const leave = (): void => {
      if (!panel.showsList || waiting.openKey !== key) return;
      panel.leave();
      waiting.leave();
    };
    this.#showList(key);
    panel.showList(this.#list);
    clearTimeout(this.#leaving);
    if (mayBeUndone) this.#leaving = setTimeout(leave, KEY_TIMES.typing).unref();
    else leave();
  }

  /** tmux turns Esc and a quick `g` into Alt+G. If that did nothing, the Enter that follows would answer the question. */
  #takesEscapeAndG(data: string): boolean {
    const { panel } = this.screen;
    if (!matchesKey(data, "alt+g") || this.#missedList || (panel && this.waiting.openKey === undefined)) return false;
    if (panel) this.#goToList(panel, false);
    this.#list?.take({ kind: "key", data: "g" });
    return true;
  }

  #leaveForList(): void {
    this.#showList(this.waiting.openKey);
    this.waiting.leave();
  }

  /** Marks the list as used, so that no question opens by itself over a list that the person asked for. */
  #showList(key: string | undefined): void {
    this.#list = this.#newList(key);
    this.#list.isUsed = true;
  }

  #newList(key?: string): WaitingList {
    const { screen, waiting } = this;
    const open = (picked: string): void => {
      if (this.#way.hasEnter) return;
      this.#selfOpened = undefined;
      this.#worksThroughList = true;
      if (picked === waiting.openKey) {
        screen.panel?.showList(undefined);
      } else {
        screen.panel?.leave();
        void screen.keyboard.opening(waiting.open(picked));
      }
    };
    return new WaitingList({
      theme,
      keyboard: screen.keyboard,
      rows: () => waiting.rows,
      key,
      open,
      goTo: (row) => void this.#way.go(row),
      dismiss: (picked) => void this.#dismiss(picked),
      noticeFor: (focused) => this.#way.noticeFor(focused),
      back: key === undefined ? undefined : () => open(key),
      missed: { count: () => this.#missed.total, show: () => this.#goToMissed() },
      requestRender: () => screen.repaint(),
    });
  }

  async #dismiss(key: string): Promise<void> {
    const { id = "" } = this.waiting.rows.find((row) => row.key === key) ?? {};
    const replied = this.waiting.sidecarOf(key)?.request("waiting/dismiss", { id });
    const reply = await replied?.catch(() => undefined);
    const whyNot = reply ? reply.whyNot : "It was not dismissed, because its sidecar has gone.";
    if (whyNot) this.screen.warn(whyNot);
  }

  /** Replies may stay listed for hours. A list of only those, which nobody is using now, makes way like an empty one. */
  #makeWayFor(arrived: WaitingRow): void {
    const list = this.#list;
    const isAtRest = performance.now() - this.#lastKeyAt > KEY_TIMES.sentence && !list?.hasText;
    const hadOnlyReplies = this.waiting.rows.every((row) => row.key === arrived.key || isReply(row));
    if (list && isAtRest && hadOnlyReplies && !isReply(arrived)) list.isUsed = false;
  }

  #goToMissed(): void {
    this.#prefersMissed = true;
    this.screen.panel?.leave();
    this.waiting.leave();
    this.#update();
  }

  #newMissedList(): MissedList {
    const { screen, waiting } = this;
    return new MissedList({
      keyboard: screen.keyboard,
      missed: this.#missed,
      print: (row) => screen.print(missedRecordOf(row)),
      countWaiting: () => waiting.rows.length,
      back: () => {
        if (waiting.rows.length === 0) return;
        this.#closeMissed();
        this.#update();
      },
      requestRender: () => screen.repaint(),
    });
  }

  #closeMissed(): void {
    this.#missedList?.dropText();
    this.#missedList = undefined;
    this.#prefersMissed = false;
  }

  #openByItself(key: string): void {
    this.#selfOpened = key;
    this.waiting.open(key);
  }

  #update(): void {
    this.#updating = undefined;
    if (!this.#isReady) return;
    const { screen, waiting } = this;
    const { rows } = waiting;
    const [first, second] = rows.filter((row) => !isReply(row));
    const isEmpty = rows.length === 0;
    const open = rows.find(({ key }) => key === waiting.openKey);
    if (open?.pending && first && !first.pending && open.key === this.#selfOpened && !this.#isPanelUsed) {
      screen.keyboard.noteWithdrawal(false);
      waiting.leave();
    }
    const { openKey } = waiting;
    // A blocking question counts as alone if all the others are pending.
    const isLone = !second || (second.pending && !first?.pending);
    this.#missed.follow(rows);
    // A key that is meant for the missed list must not open or answer a question that has just arrived.
    const missedInUseFor = this.#missedList?.inUseFor ?? 0;
    const expectedFor = Math.max(screen.keyboard.expectedFor, missedInUseFor);
    const opensItself =
      isLone && !first?.isSilent && !this.#list?.isUsed && !this.#worksThroughList && expectedFor === 0;
    clearTimeout(this.#lookingAgain);
    if (expectedFor > 0) this.#lookingAgain = setTimeout(() => this.#update(), expectedFor + 1).unref();
    if (isEmpty) this.#list?.dropText();
    if (isEmpty) this.#list = undefined;
    else if (openKey === undefined && first && opensItself) this.#openByItself(first.key);
    else if (openKey === undefined) this.#list ??= this.#newList();
    // A question that is opening closes the list once it is drawn.
    const wantsMissed = isEmpty || this.#prefersMissed || missedInUseFor > 0;
    if (wantsMissed && this.#missed.rows.length > 0) this.#missedList ??= this.#newMissedList();
    else if (waiting.openKey === undefined) this.#closeMissed();
    screen.terminal.showTitle(isEmpty ? SCREEN_NAME : `${rows.length} waiting · ${SCREEN_NAME}`);
    if (this.#hasNews && !isEmpty) screen.terminal.write("\x07");
    this.#hasNews = false;
    this.#notifier.follow(rows);
    screen.repaint();
  }
}

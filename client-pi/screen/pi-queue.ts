import type { Theme } from "@mariozechner/pi-coding-agent";
import type { WaitingRow } from "../../client/inbox/waiting-everywhere.ts";
import { DesktopNotifier } from "../../client/notifications/desktop-notifier.ts";
import { collapseKeyNames, pendingRow } from "../../client/panel/index.ts";
import { PENDING_MARK } from "../../protocol/result/waiting-words.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import type { Waiting } from "../../protocol/schemas/waiting.ts";
import { markTitle, pauseSpinner, titleOf } from "../compat/pi-terminal.ts";
import { tuiOf } from "../compat/pi-tui.ts";
import { showsProgress } from "../compat/pi-versions.ts";
import type { SessionContext } from "../session-context.ts";
import { type PiTerminal, showBanner } from "./banner.ts";

/**
 * This key differs from the banner's, since the banner may still be closing when the row of pending questionnaires
 * appears.
 */
const WIDGET = "ask-user-pending";

export const howToOpen = ({ hasTerminal, settings }: SessionContext): string =>
  `${hasTerminal ? `Press ${collapseKeyNames(settings.collapseKey)}` : "Send /ask-user open"} to answer it.`;

/** Shows that pi waits for the user. Returns the function that undoes it all. */
function holdAttention({ pi, ctx }: SessionContext, label: string, bell: boolean): () => void {
  const terminal = tuiOf(ctx)?.terminal;
  pi.events.emit("herdr:blocked", { active: true, label });
  const unblock = (): void => pi.events.emit("herdr:blocked", { active: false });
  if (!terminal) return unblock;
  const unmarkTitle = markTitle(terminal, titleOf(pi, ctx));
  const resumeSpinner = pauseSpinner(terminal, showsProgress(pi, ctx));
  if (bell) terminal.write("\x07");
  ctx.ui.setWorkingVisible(false);
  return () => {
    unblock();
    ctx.ui.setWorkingVisible(true);
    unmarkTitle();
    resumeSpinner(!ctx.isIdle() && !ctx.signal?.aborted);
  };
}

/** This pi's open questionnaires: the signs that they wait, and taking one out of turn. */
export class PiQueue {
  rows: WaitingRow[] = [];
  readonly #session: SessionContext;
  readonly #terminal: () => PiTerminal;
  readonly #notifier: DesktopNotifier | undefined;
  #shown: Params<"attention"> | undefined;
  #releaseAttention: (() => void) | undefined;
  /** The pending questionnaire that the key opens, if it is not the first. */
  #nextId: string | undefined;
  #pendingRow: { drawn?: string; hide(): void } | undefined;

  constructor(session: SessionContext, terminal: () => PiTerminal) {
    this.#session = session;
    this.#terminal = terminal;
    if (session.hasTerminal && process.stdout.isTTY)
      this.#notifier = new DesktopNotifier((sequence) => terminal().tui?.terminal.write(sequence));
  }

  attend(attention: Params<"attention">): void {
    const { id, active, pending } = attention;
    // The key reopens the questionnaire that was collapsed. If it was left for later a second time, the key opens the
    // next pending one.
    const givesWay = pending && this.#shown?.pending;
    const items = this.rows.filter((row) => row.pending);
    if (!active) this.#nextId = givesWay ? items[items.findIndex((item) => item.id === id) + 1]?.id : id;
    this.#shown = active ? attention : undefined;
    this.#release();
    this.#showSigns();
  }

  list(waiting: Waiting[]): void {
    this.rows = waiting.map((item) => ({ ...item, key: item.id }));
    this.#notifier?.follow(waiting);
    this.#showSigns();
  }

  /** Rejects if that questionnaire no longer waits. With no id, puts the open questionnaire away. */
  open(id?: string): Promise<void> {
    const { sidecar, keyboard } = this.#terminal();
    const opened = sidecar.openWaiting(id);
    if (id !== undefined && this.#session.hasTerminal) void keyboard.opening(opened);
    return opened;
  }

  /** Resolves with whether there was one. */
  async openPending(id?: string): Promise<boolean> {
    const { items } = await this.#terminal().sidecar.listWaiting();
    const next = this.#nextAmong(items.filter((item) => item.pending && (id === undefined || item.id === id)));
    if (next && next.id !== this.#shown?.id) await this.open(next.id);
    return next !== undefined;
  }

  #nextAmong(items: Waiting[]): Waiting | undefined {
    return items.find(({ id }) => id === this.#nextId) ?? items[0];
  }

  /**
   * Shows that pi waits for the user only while a call waits, whether that call is on the screen or behind a pending
   * questionnaire.
   */
  #showSigns(): void {
    const shown = this.#shown;
    const label = shown?.pending ? this.rows.find(({ pending }) => !pending)?.question : shown?.label;
    const isNews = shown?.pending === true || !shown?.byRequest;
    if (label === undefined) this.#release();
    else this.#releaseAttention ??= holdAttention(this.#session, label, this.#session.settings.bell && isNews);
    const pending = shown ? [] : this.rows.filter((row) => row.pending);
    const next = this.#nextAmong(pending);
    const drawn = next && `${pending.length} ${next.id}`;
    if (drawn === this.#pendingRow?.drawn) return;
    this.#pendingRow?.hide();
    this.#pendingRow = next && { drawn, hide: this.#showPending(pending.length, next) };
  }

  /** One row above pi's editor for all pending questionnaires, while nothing else of ours is on the screen. */
  #showPending(count: number, next: Waiting): () => void {
    const { ctx, hasTerminal, settings } = this.#session;
    if (!hasTerminal) {
      ctx.ui.setWidget(WIDGET, [`? ${count} ${PENDING_MARK}: ${next.question} · ${howToOpen(this.#session)}`]);
      return () => ctx.ui.setWidget(WIDGET, undefined);
    }
    const row = (theme: Theme, width: number): string => pendingRow(count, next, settings.collapseKey, theme, width);
    const open = (): void => {
      this.#pendingRow = undefined;
      // The row comes back if the questionnaire does not open.
      const showSigns = (): void => this.#showSigns();
      this.open(next.id).then(showSigns, showSigns);
    };
    return showBanner({ ...this.#terminal(), widget: WIDGET, opensItself: false, row, open });
  }

  #release(): void {
    this.#releaseAttention?.();
    this.#releaseAttention = undefined;
  }
}

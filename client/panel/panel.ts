import type { Component, Focusable, TUI } from "@mariozechner/pi-tui";
import { cleanText } from "../../protocol/clean-text.ts";
import { Latest } from "../../protocol/plain-data.ts";
import { whatHappened } from "../../protocol/result/summary.ts";
import type { Intent } from "../../protocol/schemas/intent.ts";
import type { View } from "../../protocol/schemas/view.ts";
import type { ShownView } from "../sidecar/shown-view.ts";
import { Drawing } from "./draw/drawing.ts";
import { heightUnderTranscript } from "./draw/heights.ts";
import type { HostTools } from "./host-tools.ts";
import { noticeIn } from "./input/key-hints.ts";
import { KeyReader } from "./input/key-reader.ts";
import { type Keyboard, type KeyTarget, TOO_SOON } from "./input/keyboard.ts";
import { isCollapseKey, isLastStep } from "./input/keys.ts";
import type { Keystroke } from "./input/keystrokes.ts";
import { clickIntents, type MouseEvent, targetAt } from "./input/mouse.ts";
import type { Themes } from "./theme.ts";
import type { WaitingList } from "./waiting-list.ts";
import { withdrawnView } from "./withdrawn.ts";
import { editOutside } from "./writing/external-editor.ts";
import type { TextField } from "./writing/text-field.ts";

const SECRET_DROPPED = "The secret that you typed was neither sent nor kept.";

export interface PanelOptions extends Themes {
  tui: TUI;
  shown: ShownView;
  keyboard: Keyboard;
  hostTools: HostTools;
  /** If this is absent, the panel can't be collapsed. */
  collapseKey?: string;
  onCollapse?(): void;
  /** For a host with a transcript, which the panel leaves in view until it is zoomed. */
  onZoom?(): void;
  /**
   * For a host that can list what waits. It calls `showList`, or `leave` for a list of its own.
   * With `mayBeUndone` the key was a letter, and text that follows it takes the list away again.
   */
  onList?(panel: Panel, mayBeUndone: boolean): void;
  /** For a host that lists more than this sidecar's queue: how many others wait. Its list is always offered. */
  countWaiting?(): number;
  /** For the same host: what tells this asker from another with its name and folder. */
  nameRun?(): string | undefined;
  /** Take it off the screen. After a withdrawal, that waits until the person has stopped typing in it. */
  onDone(): void;
  /** Something threw, and the panel is of no more use. */
  onFault(error: unknown): void;
}

/** One questionnaire on a terminal, from its arrival until the last key that was meant for it. */
export class Panel implements Component, Focusable, KeyTarget {
  readonly #options: PanelOptions;
  readonly #drawing: Drawing;
  readonly #reader: KeyReader;
  #focused = false;
  /** In place of the sidecar's view, once that has closed. */
  #withdrawnView: View | undefined;
  #textAtClose: string | undefined;
  #isDone = false;
  #isAway = false;
  #isLeaving = false;
  readonly #counted = new Latest<View>();
  #drawingAhead: NodeJS.Immediate | undefined;
  #drawn: { view: View; conditions: string; lines: string[] } | undefined;

  constructor(options: PanelOptions) {
    this.#options = options;
    const { collapseKey, onZoom, onList, countWaiting } = options;
    const lists = onList && (countWaiting ? "always" : "withOthers");
    this.#drawing = new Drawing(options, { collapseKey, canZoom: onZoom !== undefined, lists });
    this.#reader = new KeyReader({
      ...options,
      drawing: this.#drawing,
      changed: () => {
        this.#drawn = undefined;
      },
      zoom: () => {
        this.#drawing.isZoomed = !this.#drawing.isZoomed;
        options.onZoom?.();
      },
      list: (mayBeUndone) => options.shown.closed.aborted || onList?.(this, mayBeUndone),
      editOutside: (field) => this.#editOutside(field),
      failed: options.onFault,
    });
    options.shown.closed.addEventListener("abort", () => this.#safely(() => this.#close()));
  }

  get focused(): boolean {
    return this.#focused;
  }

  set focused(focused: boolean) {
    if (focused) this.focus(false);
    else this.#blur();
  }

  /** `wasCovered` says that the last keys were for whatever stood in its place. */
  focus(wasCovered: boolean): void {
    if (this.#focused || this.#isDone) return;
    this.#focused = true;
    this.#options.keyboard.show(this, wasCovered);
  }

  get text(): string | undefined {
    return this.#options.shown.view.editor?.field === "filter" ? undefined : this.#reader.field?.text;
  }

  get isEditing(): boolean {
    return this.#options.shown.view.editor !== undefined || this.#reader.typingOpensEditor;
  }

  get isLastStep(): boolean {
    return isLastStep(this.#options.shown.view);
  }

  get showsList(): boolean {
    return this.#drawing.waitingList !== undefined;
  }

  get isSecret(): boolean {
    return this.#options.shown.view.secret === true;
  }

  get isZoomed(): boolean {
    return this.#drawing.isZoomed;
  }

  /** The panel has given the terminal to the person's editor. */
  get isAway(): boolean {
    return this.#isAway;
  }

  /** The question is out of view, or the editor holds text. */
  get holdsCountdown(): boolean {
    return this.#isAway || this.#drawing.showsHelp || Boolean(this.text);
  }

  /** Fullscreen pi keeps PgUp, PgDn, Home and End for its transcript, unless the panel has a use for them. */
  get capturesViewportInput(): boolean {
    const { isListCut, showsHelp, waitingList } = this.#drawing;
    return this.#options.shown.view.editor !== undefined || isListCut || showsHelp || waitingList !== undefined;
  }

  /** Shows the list in place of the questionnaire. `undefined` brings the questionnaire back. */
  showList(list: WaitingList | undefined): void {
    this.#drawing.waitingList = list;
    this.#drawn = undefined;
  }

  /** The person is going to another questionnaire, so the closing of this one will be no withdrawal. */
  leave(isLeaving = true): void {
    this.#isLeaving = isLeaving;
    if (isLeaving) this.#reader.flush();
  }

  invalidate(): void {
    this.#drawn = undefined;
    this.#drawing.forget();
  }

  render(width: number): string[] {
    const lines = this.#safely(() => this.#draw(width));
    if (lines && this.#focused && !this.#isAway) {
      this.#options.keyboard.painted();
      this.#options.shown.reportVisible(!this.#drawing.showsHelp);
    }
    return lines ?? [];
  }

  handleInput(chunk: string): void {
    this.#options.keyboard.feed(chunk);
  }

  handleMouse(event: MouseEvent): { handled: true } | undefined {
    const target = targetAt(this.#drawing.zones, event);
    if (!target || !this.#options.keyboard.listens) return undefined;
    const { view } = this.#options.shown;
    let intents: Intent[];
    if (event.type === "click" && event.button === "left") {
      intents = clickIntents(target, view);
    } else if (event.type !== "wheel" || !event.wheelDelta) {
      return undefined;
    } else if (target.kind === "row" && this.#drawing.isListCut && view.actions.move) {
      intents = [{ kind: "move", by: Math.sign(event.wheelDelta), wrap: false }];
    } else if (this.#drawing.wheel(target, event.wheelDelta)) {
      this.#drawn = undefined;
      this.#reader.touch();
      intents = [];
    } else {
      return undefined;
    }
    for (const intent of intents) this.#reader.read({ kind: "intent", intent });
    return { handled: true };
  }

  take(stroke: Keystroke): void {
    const { collapseKey, onCollapse, tui } = this.#options;
    if (stroke.kind === "key" && collapseKey && isCollapseKey(stroke.data, collapseKey)) {
      if (!stroke.isRepeat && !this.#withdrawnView) onCollapse?.();
      return;
    }
    this.#safely(() => this.#reader.read(stroke));
    // The guard may have delayed the key until after the host drew its frame, so another frame is requested.
    if (!this.#drawn) tui.requestRender();
  }

  refuse(): void {
    this.#reader.notify(TOO_SOON);
    this.#reader.touch();
    this.#options.tui.requestRender();
  }

  release(): void {
    if (this.#isDone || this.#isAway || !this.#options.shown.closed.aborted) return;
    const { shown, keyboard, onDone } = this.#options;
    const { text } = this;
    const editor = shown.view.editor?.id;
    this.dispose();
    onDone();
    const wasLeft = this.#isLeaving || shown.closing.pending;
    if (wasLeft && !this.#withdrawnView && this.isSecret && text && editor !== undefined) {
      keyboard.tellUnsent("You left the question.", SECRET_DROPPED);
    }
    // A questionnaire that is left for later keeps what was typed before it closed, so that text is not shown as
    // unsent.
    const isKept = shown.closing.pending && !this.isSecret && text === this.#textAtClose;
    if (!this.#withdrawnView || isKept) return;
    if (shown.view.unsent) keyboard.tellUnsent(whatHappened(shown.closing), `${shown.view.unsent}.`);
    if (!text?.trim() || editor === undefined || shown.closing.settledDraft === cleanText(text)) return;
    if (this.isSecret) {
      keyboard.tellUnsent(whatHappened(shown.closing), SECRET_DROPPED);
    } else {
      shown.keepLateDraft(editor, text);
      keyboard.tellWithdrawn(shown.closing, text);
    }
  }

  /** Stops it without a word, for a host that is going away or will show the questionnaire otherwise. */
  dispose(): void {
    this.#isDone = true;
    clearImmediate(this.#drawingAhead);
    this.#blur();
  }

  #blur(): void {
    this.#focused = false;
    this.#options.keyboard.hide(this);
    this.#options.shown.reportVisible(false);
    if (this.#reader.notice === TOO_SOON) this.#reader.notify(undefined);
    // A withdrawn panel closes when it loses the keys. The microtask lets the host finish moving its focus first.
    queueMicrotask(() => this.release());
  }

  async #editOutside(field: TextField): Promise<string | undefined> {
    const { shown, keyboard, hostTools, tui } = this.#options;
    this.#isAway = true;
    shown.reportVisible(false);
    const edited = await editOutside(field.text, hostTools);
    this.#isAway = false;
    this.#drawn = undefined;
    if (edited.problem === undefined) field.replace(edited.text);
    // The key that left the editor may be repeating.
    if (this.#focused) keyboard.show(this, false);
    if (shown.closed.aborted) this.#close();
    if (shown.closed.aborted && edited.problem) keyboard.tellUnsent(whatHappened(shown.closing), edited.problem);
    tui.requestRender();
    return edited.problem;
  }

  /** What is being written in the person's editor is waited for. */
  #close(): void {
    if (this.#isDone || this.#isAway) return;
    this.#drawing.showsHelp = false;
    const { shown, keyboard, tui } = this.#options;
    this.#drawing.waitingList = undefined;
    this.#withdrawnView = this.#isLeaving && !shown.closing.ending ? undefined : withdrawnView(shown);
    this.#textAtClose = this.text;
    const held = this.#reader.takeHeld();
    if (this.#withdrawnView && this.text !== undefined) for (const stroke of held) this.#reader.read(stroke);
    else keyboard.keep(held);
    this.#reader.notify(undefined);
    if (this.#withdrawnView || shown.closing.ending || !this.#isLeaving) keyboard.close(this, shown.closing);
    else this.release();
    tui.requestRender();
  }

  #draw(width: number): string[] {
    const { tui, onZoom, shown, countWaiting, nameRun } = this.#options;
    const [own, waiting] = [this.#withdrawnView ?? shown.view, countWaiting?.()];
    const run = nameRun?.();
    // The run comes first, since a header cuts the end of a name.
    const asker = run ? `${run}: ${own.asker}` : own.asker;
    const view =
      waiting === undefined ? own : this.#counted.get([own, waiting, asker], () => ({ ...own, waiting, asker }));
    const { rows } = tui.terminal;
    const conditions = `${width} ${rows} ${this.#focused}`;
    if (this.#drawn?.view !== view || this.#drawn.conditions !== conditions || this.#drawing.waitingList) {
      const { field } = this.#reader;
      const lines = this.#drawing.draw({
        view,
        width,
        height: onZoom && !this.isZoomed ? heightUnderTranscript(rows) : rows,
        fills: this.isZoomed,
        notice: this.#reader.notice ?? noticeIn(view),
        drawField: field && ((fieldWidth) => field.draw(fieldWidth, this.#focused)),
      });
      this.#drawn = { view, conditions, lines };
      clearImmediate(this.#drawingAhead);
      this.#drawingAhead = setImmediate(() => this.#safely(() => this.#afterPaint(view)));
    }
    return this.#drawn.lines;
  }

  #afterPaint(view: View): void {
    this.#drawing.drawAhead(view);
    if (!this.#drawing.catchUp()) return;
    this.#drawn = undefined;
    this.#options.tui.requestRender();
  }

  /** An error that got out of the panel would crash its host, and take the user's session with it. */
  #safely<Value>(work: () => Value): Value | undefined {
    try {
      return work();
    } catch (error) {
      queueMicrotask(() => this.#isDone || this.#options.onFault(error));
      return undefined;
    }
  }
}

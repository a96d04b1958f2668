import { setImmediate as nextTurn } from "node:timers/promises";
import { getKeybindings, parseKey } from "@mariozechner/pi-tui";
import { cleanText, clip } from "../../../protocol/clean-text.ts";
import { KEY_TIMES } from "../../../protocol/key-times.ts";
import { isWithdrawal, whatHappened } from "../../../protocol/result/summary.ts";
import type { Closing } from "../../../protocol/schemas/waiting.ts";
import { trace } from "../../../protocol/wire/trace.ts";
import { KeyGuard } from "./key-guard.ts";
import { type Keystroke, keystrokesOf, pastedText, textOf } from "./keystrokes.ts";
import { PASTE, type Press } from "./press-queue.ts";

export const TOO_SOON = "Those keys came too soon for this question. Pause, then answer.";
export const PASTED_BREAK = "That line break came with the text, as in a paste, so nothing was sent yet.";

const DECIDING = ["tui.select.confirm", "tui.select.cancel", "tui.input.submit"] as const;
const NOT_SHOWN = "No question took what you typed. It may be the secret that was asked for, so it is not shown.";
const TOLD_CHARACTERS = 20_000;

/** Stray text is not worth showing if it is one character, or a few keys that work a list. */
const areOnlyKeys = (text: string): boolean => /^(?:.|[jk\d\s]{0,4})$/u.test(text);

/** A questionnaire on the terminal: the panel, or pi's dialogs. */
export interface KeyTarget {
  /** The text of its open editor. */
  readonly text: string | undefined;
  /** Whether typing now would be text. */
  readonly isEditing: boolean;
  /** Enter here would send the questionnaire. */
  readonly isLastStep: boolean;
  /** What is typed may be a password, so none of it is kept or shown, even where it missed the editor. */
  readonly isSecret?: boolean;
  take(stroke: Keystroke): void;
  /** A key came too soon to count. */
  refuse(): void;
  /** The questionnaire has closed, and no more keys are on their way to it. */
  release(): void;
}

type StrokePress = Press & { stroke: Keystroke };

function pressOf(stroke: Keystroke, target: KeyTarget | undefined): StrokePress {
  const text = textOf(stroke);
  if (stroke.kind === "paste") return { stroke, key: PASTE, text, decides: false };
  const { data } = stroke;
  // In an editor a line feed is Ctrl+J and a space is text. In a list they confirm and select.
  const decides =
    text === "\n" || text === " "
      ? target
        ? !target.isEditing
        : text === "\n"
      : DECIDING.some((binding) => getKeybindings().matches(data, binding));
  return { stroke, key: parseKey(data) ?? data, text, decides, isMarkedRepeat: stroke.isRepeat };
}

/** One terminal's keys. It runs the guard on the real clock, and hands each key to its owner. */
export class Keyboard {
  /** The bytes of the last key, as the terminal sent them. */
  lastKey = "";
  readonly #guard: KeyGuard<StrokePress>;
  readonly #takeIdle: ((stroke: Keystroke) => void) | undefined;
  readonly #tell: (message: string) => void;
  /** Whether a secret question is among those that wait. The list of who waits replaces this function. */
  listsSecret = (): boolean => false;
  #target: KeyTarget | undefined;
  #stray = "";
  /** Whether the last target asked for a secret. The rest of a password may be typed after the target has closed. */
  #isSecret = false;
  /** Until this time any typing may be a password, from someone who went to fetch it. */
  #secretUntil = -Infinity;
  #hasHiddenText = false;
  #readAt: number | undefined;
  #timer: NodeJS.Timeout | undefined;

  /**
   * `tell` puts a message where it stays in view. A host with no editor of its own gives `takeIdle`, for the keys that
   * come while no questionnaire has them.
   */
  constructor(tell: (message: string) => void, takeIdle?: (stroke: Keystroke) => void) {
    this.#tell = tell;
    this.#takeIdle = takeIdle;
    this.#guard = new KeyGuard((text) => pressOf({ kind: "paste", text: pastedText(text) }, undefined), !takeIdle);
  }

  get hasTarget(): boolean {
    return this.#target !== undefined;
  }

  /** Whether a questionnaire that opened now would get no keys that are meant for something else. */
  get isQuiet(): boolean {
    return !this.#target && performance.now() >= this.#guard.quietAt && this.expectedFor === 0;
  }

  /** For this many milliseconds the person may still answer a question that was withdrawn. */
  get expectedFor(): number {
    return Math.max(0, this.#guard.expectedUntil - performance.now());
  }

  /** What is typed now may be the secret for a question that was withdrawn, or that is only listed. */
  get expectsSecret(): boolean {
    return performance.now() < this.#secretUntil || this.listsSecret();
  }

  /** The person has just asked for a questionnaire. */
  get isOpening(): boolean {
    return this.#guard.isOpening(performance.now());
  }

  /** Whether keys for a questionnaire that was withdrawn may still come. */
  get awaitsLateKeys(): boolean {
    return this.#guard.awaitsLateKeys(performance.now());
  }

  /** Whether a key or a click would count now. */
  get listens(): boolean {
    return this.#guard.listens(performance.now());
  }

  show(target: KeyTarget, wasCovered: boolean): void {
    if (this.#guard.hasTypedAhead) {
      this.#hasHiddenText ||= target.isSecret === true;
      target.refuse();
    }
    this.#guard.show(performance.now(), wasCovered);
    if (this.#target !== target) this.#release();
    this.#target = target;
    this.#wakeLater();
  }

  /** The person asks for a questionnaire. Their keys wait until it is shown, or `request` has settled without that. */
  async opening(request?: Promise<unknown>): Promise<void> {
    this.#guard.open(performance.now());
    if (!request) return;
    await request.catch(() => {});
    // A host may take a moment to mount what it was sent.
    await nextTurn();
    this.stopOpening();
  }

  /** What the person asked for will take no keys from here. */
  stopOpening(): void {
    this.#guard.stopOpening();
    this.#wakeLater();
  }

  /** A question has gone without the person's doing. Until they can have noticed, no other opens by itself. */
  noteWithdrawal(isSecret: boolean): void {
    const now = performance.now();
    this.#guard.expect(now, isSecret);
    if (isSecret) this.#secretUntil = now + KEY_TIMES.secret;
  }

  painted(): void {
    this.#guard.painted(performance.now());
  }

  hide(target: KeyTarget): void {
    if (this.#target !== target) return;
    this.#guard.hide();
    this.#target = undefined;
  }

  /** The target is released at once, unless it was withdrawn from under someone who goes on typing. */
  close(target: KeyTarget, closing: Closing): void {
    if (this.#target !== target) {
      target.release();
      return;
    }
    const now = performance.now();
    const isSecret = target.isSecret === true;
    if (isWithdrawal(closing)) {
      this.noteWithdrawal(isSecret);
      this.#guard.withdraw(now, target.text, isSecret && closing.answeredOn === undefined);
    } else {
      this.#guard.end(now);
    }
    this.#deliver(now);
  }

  /** Returns false when the keys are the host's, and true when they are dealt with. */
  feed(chunk: string): boolean {
    let isTaken = false;
    for (const stroke of keystrokesOf(chunk)) {
      const now = this.#timeOfRead();
      this.#isSecret = this.#target ? this.#target.isSecret === true : this.#isSecret && this.awaitsLateKeys;
      this.lastKey = stroke.kind === "key" ? stroke.data : "";
      this.#guard.press(
        pressOf(stroke, this.#target),
        now,
        !this.#target || this.#target.isEditing || this.#target.isLastStep,
      );
      isTaken = !this.#deliver(now);
    }
    return isTaken;
  }

  /** Keeps the text of keys that nothing took, to show it once the typing stops. */
  keep(strokes: Keystroke[]): void {
    for (const stroke of strokes) this.#keepStray(textOf(stroke));
    this.#wakeLater();
  }

  /** Keeps a key that came before its questionnaire, which says so when it appears. */
  keepTypedAhead(stroke: Keystroke): void {
    this.#guard.typeAhead(pressOf(stroke, undefined), performance.now());
    this.keep([stroke]);
  }

  /** Shows text that will reach nobody. */
  tellUnsent(heading: string, text: string): void {
    this.#tell(`${heading}\n${clip(cleanText(text), TOLD_CHARACTERS)}`);
  }

  tellWithdrawn(closing: Closing, text: string): void {
    this.tellUnsent(`${whatHappened(closing)} This text was not sent:`, text);
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#tellStray();
  }

  /** The keys of one read are handed over one by one. They all came at the same time. */
  #timeOfRead(): number {
    if (this.#readAt === undefined) {
      queueMicrotask(() => {
        this.#readAt = undefined;
      });
    }
    this.#readAt ??= performance.now();
    return this.#readAt;
  }

  /** Returns whether the last key was the host's. */
  #deliver(now: number): boolean {
    let isForHost = false;
    for (let next = this.#guard.next(now); next; next = this.#guard.next(now)) {
      const { owner, press, isPasted } = next;
      const stroke = isPasted && press.stroke.kind === "key" ? { ...press.stroke, isPasted } : press.stroke;
      isForHost = owner === "host" && !this.#takeIdle;
      if (owner === "host") this.#takeIdle?.(stroke);
      if (owner === "questionnaire") this.#target?.take(stroke);
      if (owner === "tooSoon") this.#target?.refuse();
      if (owner === "questionnaire" || owner === "host") continue;
      this.#keepStray(press.text);
      if (press.decides) trace("key ignored", { owner });
    }
    if (!this.#guard.isTaken) this.#release();
    this.#wakeLater();
    return isForHost;
  }

  #keepStray(text = ""): void {
    if (this.#isSecret) return;
    this.#stray += text;
    this.#hasHiddenText ||= this.expectsSecret;
  }

  #release(): void {
    const target = this.#target;
    this.#target = undefined;
    target?.release();
  }

  /** Only the questionnaire knows whether what was typed ahead of it may be a secret. */
  get #mayTellStray(): boolean {
    return this.#stray !== "" && !this.#guard.hasTypedAhead;
  }

  #wakeLater(): void {
    clearTimeout(this.#timer);
    const at = this.#guard.wakeAt ?? (this.#mayTellStray ? this.#guard.quietAt : undefined);
    if (at === undefined) return;
    // Keys that came while this process was busy are read before the wait counts as over.
    this.#timer = setTimeout(() => setImmediate(() => this.#wake()), Math.max(1, at - performance.now()));
  }

  #wake(): void {
    const now = performance.now();
    if (this.#mayTellStray && this.#guard.wakeAt === undefined && now >= this.#guard.quietAt) this.#tellStray();
    this.#deliver(now);
  }

  #tellStray(): void {
    const text = pastedText(this.#stray).trim();
    this.#stray = "";
    if (!areOnlyKeys(text) && this.#hasHiddenText) this.#tell(NOT_SHOWN);
    else if (!areOnlyKeys(text)) this.tellUnsent("No question took this text:", text);
    this.#hasHiddenText = false;
  }
}

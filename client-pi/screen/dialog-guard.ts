import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import { type Component, isKeyRelease, type TUI, truncateToWidth } from "@mariozechner/pi-tui";
import type { Intent } from "../../protocol/schemas/intent.ts";
import { StrayKeys } from "../panel/index.ts";
import { editorHasFocus, focusedIn, stacksDialogs } from "../pi-lines.ts";
import { isUserBusy, LOOK_MS, waitOnDoorstep } from "./doorstep.ts";

/** How long keys wait for the next dialog. After that they are pi's again, so that Esc always gets the user out. */
const GAP_MS = 1000;
const DOWN = "\x1b[B";

interface Setting {
  ctx: ExtensionContext;
  tui: TUI;
  key: string;
  /** Tells the countdown what the dialogs' replies don't. */
  report(intent: Intent): void;
}

export interface Dialog<Reply> {
  show(signal: AbortSignal): Promise<Reply>;
  /** The row that the cursor should start on. */
  active?: number;
}

/**
 * Gives one questionnaire in pi's terminal dialogs the panel's care: no stray key answers it, no key that is typed
 * ahead lands in pi's editor, and it comes back when it is displaced.
 */
export class DialogGuard {
  readonly #setting: Setting;
  readonly #strayKeys = new StrayKeys();
  readonly #typedAhead: string[] = [];
  #stopListening: (() => void) | undefined;
  /** The latest dialog, and when it closed. None before the user has the questionnaire in front of them. */
  #latest: { dialog: Component | undefined; closedAt: number } | undefined;
  #covered: boolean | undefined;

  constructor(setting: Setting) {
    this.#setting = setting;
  }

  async show<Reply>(dialog: Dialog<Reply>, withdrawal: AbortSignal): Promise<Reply> {
    const { ctx, tui } = this.#setting;
    for (;;) {
      if (!this.#latest && isUserBusy(ctx, tui)) await this.#waitUntilFree(withdrawal);
      withdrawal.throwIfAborted();
      const outcome = await this.#stay(dialog, withdrawal);
      if (outcome) return outcome.reply;
      this.#latest = undefined;
      this.#typedAhead.length = 0;
    }
  }

  stop(): void {
    this.#stopListening?.();
  }

  #waitUntilFree(withdrawal: AbortSignal): Promise<void> {
    const { ctx, tui, key } = this.#setting;
    this.#cover(true);
    return new Promise((resolve) => {
      const withdraw = (): void => {
        leave();
        resolve();
      };
      const leave = waitOnDoorstep({
        ctx,
        tui,
        key,
        opensItself: true,
        row: (_, width) => truncateToWidth(` ? A question waits. Press ${key} to answer.`, width),
        open() {
          withdrawal.removeEventListener("abort", withdraw);
          resolve();
        },
      });
      withdrawal.addEventListener("abort", withdraw);
    });
  }

  /** One stay of a dialog on the screen. It has no outcome when it was withdrawn, or pi put its editor back over it. */
  async #stay<Reply>(
    { show, active = 0 }: Dialog<Reply>,
    withdrawal: AbortSignal,
  ): Promise<{ reply: Reply } | undefined> {
    const { ctx, tui } = this.#setting;
    this.#stopListening ??= ctx.ui.onTerminalInput((data) => (this.#takes(data) ? { consume: true } : undefined));
    const closing = new AbortController();
    const replied = show(closing.signal);
    const latest = { dialog: focusedIn(tui), closedAt: Number.POSITIVE_INFINITY };
    this.#latest = latest;
    let giveUp = (): void => {};
    const gaveUp = new Promise<undefined>((resolve) => {
      giveUp = () => {
        resolve(undefined);
        // Old pi would close whichever dialog has taken the place of ours.
        if (stacksDialogs(ctx) || focusedIn(tui) === latest.dialog) closing.abort();
      };
    });
    withdrawal.addEventListener("abort", giveUp);
    const looking = setInterval(() => (editorHasFocus(tui) ? giveUp() : this.#look()), LOOK_MS);
    this.#look();
    // pi's list always starts on its first row.
    this.#typedAhead.unshift(...Array<string>(active).fill(DOWN));
    while (this.#typedAhead.length > 0 && !editorHasFocus(tui) && focusedIn(tui) === latest.dialog) {
      latest.dialog?.handleInput?.(this.#typedAhead.shift() ?? "");
    }
    try {
      return await Promise.race([gaveUp, replied.then((reply) => ({ reply }))]);
    } finally {
      latest.closedAt = performance.now();
      clearInterval(looking);
      withdrawal.removeEventListener("abort", giveUp);
    }
  }

  #takes(data: string): boolean {
    const { tui, report } = this.#setting;
    if (!this.#latest || isKeyRelease(data) || performance.now() > this.#latest.closedAt + GAP_MS) return false;
    const isBetweenDialogs = editorHasFocus(tui);
    if (!isBetweenDialogs) this.#look();
    const isAdmitted = this.#strayKeys.admits(data);
    if (this.#covered) return false;
    if (!isAdmitted) return true;
    report({ kind: "touch" });
    if (isBetweenDialogs) this.#typedAhead.push(data);
    return isBetweenDialogs;
  }

  #look(): void {
    this.#cover(focusedIn(this.#setting.tui) !== this.#latest?.dialog);
  }

  #cover(covered: boolean): void {
    if (covered === this.#covered) return;
    this.#covered = covered;
    this.#setting.report({ kind: "collapse", collapsed: covered });
    if (!covered) this.#strayKeys.guard();
  }
}

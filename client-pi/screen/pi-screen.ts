import { setTimeout as sleep } from "node:timers/promises";
import type { ExtensionAPI, ExtensionContext } from "@mariozechner/pi-coding-agent";
import { Keyboard } from "../../client/panel/index.ts";
import { input, type PlainUi, select } from "../../client/plain-dialogs.ts";
import type { AttachedScreen } from "../../client/sidecar/detachable-sidecar.ts";
import type { ShownView } from "../../client/sidecar/shown-view.ts";
import type { Sidecar } from "../../client/sidecar/sidecar.ts";
import { TIME_TO_READ_MS } from "../../protocol/constants.ts";
import type { Details } from "../../protocol/schemas/details.ts";
import type { Params, Result } from "../../protocol/schemas/methods.ts";
import type { Presenter } from "../../protocol/schemas/screen.ts";
import type { Waiting } from "../../protocol/schemas/waiting.ts";
import { messageOf, nobodyToAsk } from "../../protocol/wire/errors.ts";
import { trace } from "../../protocol/wire/trace.ts";
import { fitsInDialog } from "../compat/pi-dialogs.ts";
import { tuiOf } from "../compat/pi-tui.ts";
import { askModel, recentConversation } from "../model-call.ts";
import type { Notices } from "../notices.ts";
import type { Settings } from "../settings.ts";
import type { Records } from "../transcript/records.ts";
import { SCREEN_NAME } from "../transcript/screen-name.ts";
import { LOOK_MS, type PiTerminal } from "./banner.ts";
import { type Dialog, DialogGuard } from "./dialog-guard.ts";
import { PiQueue } from "./pi-queue.ts";
import { showPanel } from "./show-panel.ts";

/** Another extension may hold a message up, or keep it for itself. */
const MESSAGE_MS = 2000;

interface ScreenOptions {
  pi: ExtensionAPI;
  ctx: ExtensionContext;
  settings: Settings;
  notices: Notices;
  records: Records;
  sidecar: Sidecar;
  hasTerminal: boolean;
}

/** What one session of pi shows for the sidecar: the panel or dialogs, and that a question waits. */
export class PiScreen implements AttachedScreen {
  readonly #options: ScreenOptions;
  readonly #cleared = new AbortController();
  presenter: Presenter;
  isPanelOpen = false;
  /** For a message that waits for the end of this turn. The turn's other calls must not hold it up either. */
  hasMadeWay = false;
  readonly queue: PiQueue;
  readonly #keyboard: Keyboard;
  #isPutAside = false;
  #shown: ShownView | undefined;
  #dialogGuard: DialogGuard | undefined;
  /** pi's RPC client has given a reply to this questionnaire that shows a person is there. */
  #isAttended = false;

  constructor(options: ScreenOptions) {
    const { pi, ctx, settings, notices, sidecar, hasTerminal } = options;
    this.#options = options;
    this.queue = new PiQueue({ pi, ctx, sidecar, bell: settings.bell, hasTerminal, terminal: () => this.#terminal() });
    const presents = settings.panel && hasTerminal ? "view" : "dialogs";
    this.presenter = {
      presents,
      notePrompts: settings.notePrompts,
      explains: true,
      attachesImages: true,
      picksTexts: true,
      fullPreviews: hasTerminal,
      masksSecrets: hasTerminal,
      typesAtLists: hasTerminal,
      reportsVisibility: hasTerminal,
      listsWaiting: presents === "view",
      listsPending: true,
      screenName: SCREEN_NAME,
    };
    const keyboard = new Keyboard(notices.warn);
    this.#keyboard = keyboard;
    if (!hasTerminal) return;
    // The guard must know of the keys that come before a questionnaire and after it. One on screen feeds it itself.
    const stopListening = ctx.ui.onTerminalInput((data) =>
      !keyboard.hasTarget && keyboard.feed(data) ? { consume: true } : undefined,
    );
    this.#cleared.signal.addEventListener("abort", stopListening);
  }

  show(shown: ShownView): void {
    const { pi, notices, sidecar } = this.#options;
    const onOpen = (isOpen: boolean): void => {
      this.isPanelOpen = isOpen;
      this.#isPutAside = false;
    };
    const onPutAside = (): void => {
      this.#isPutAside = true;
    };
    const failed = (error: unknown): void => {
      trace("panel failed", { error: error instanceof Error ? error.name : undefined });
      notices.warn(`The question panel can't open (${messageOf(error)}), so pi's dialogs are used.`);
      this.presenter = { ...this.presenter, presents: "dialogs", listsWaiting: false };
      sidecar.configure({ presenter: this.presenter });
    };
    try {
      const { tui, ...terminal } = this.#terminal();
      if (!tui) throw new Error("pi did not hand out its terminal");
      [this.#shown, this.#isPutAside] = [shown, false];
      const { queue } = this;
      showPanel({ ...terminal, pi, tui, shown, queue, onOpen, onPutAside, failed, cleared: this.#cleared.signal });
    } catch (error) {
      failed(error);
    }
  }

  attention(attention: Params<"attention">): void {
    this.queue.attend(attention);
    if (this.#cleared.signal.aborted) this.#dialogGuard?.dispose();
    else this.#dialogGuard?.close(attention);
    this.#dialogGuard = undefined;
    this.#isAttended = false;
  }

  "dialog/select"(dialog: Params<"dialog/select">, signal: AbortSignal): Promise<Result<"dialog/select">> {
    const show: Dialog<Result<"dialog/select">>["show"] = async (closing, ownAnswer) => {
      const reply = await select(this.#plainUi(closing), dialog);
      return reply && { ...reply, text: ownAnswer() };
    };
    return this.#dialog({ show, list: dialog, traits: dialog }, signal);
  }

  "dialog/input"(dialog: Params<"dialog/input">, signal: AbortSignal): Promise<Result<"dialog/input">> {
    return this.#dialog({ show: (closing) => input(this.#plainUi(closing), dialog), traits: dialog }, signal);
  }

  async explain({ id, prompt }: Params<"explain">, signal: AbortSignal): Promise<Result<"explain">> {
    const { ctx, sidecar } = this.#options;
    const onText = (text: string): void => sidecar.reportExplanation({ id, text });
    return { text: await askModel(ctx, `${recentConversation(ctx)}\n\n${prompt}`, signal, onText) };
  }

  warning({ message }: Params<"warning">): void {
    this.#options.notices.warn(message);
  }

  record(details: Details): void {
    this.#options.records.add(details, this.#options.notices);
  }

  list(waiting: Waiting[]): void {
    // With one question, `w` lists nothing, and a key should cost no second paint.
    const mayBeListed = Math.max(waiting.length, this.queue.rows.length) > 1;
    this.queue.list(waiting);
    if (this.isPanelOpen && mayBeListed) this.#shown?.onChange?.();
  }

  /** A message would be stuck behind pi's own call. Whoever collapsed that and wrote on has said "later". */
  async makeWayForMessage(): Promise<void> {
    const shown = this.#shown;
    const isInTheWay = (): boolean =>
      this.#isPutAside && shown?.closed.aborted === false && !shown.view.asker && !this.#cleared.signal.aborted;
    // The message must be in pi's queue when the call returns, or the model would go on without it.
    for (let waited = 0; waited < MESSAGE_MS && isInTheWay(); waited += LOOK_MS) {
      this.hasMadeWay = this.#options.ctx.hasPendingMessages();
      if (this.hasMadeWay) return shown?.send({ kind: "later", confirmed: true });
      await sleep(LOOK_MS);
    }
  }

  clear(): void {
    this.#cleared.abort();
    this.queue.list([]);
    this.attention({ id: "", active: false, label: "" });
    this.#keyboard.stop();
  }

  #terminal(): PiTerminal {
    const { ctx, settings } = this.#options;
    return { ctx, tui: tuiOf(ctx), keyboard: this.#keyboard, collapseKey: settings.collapseKey };
  }

  #plainUi(signal: AbortSignal): PlainUi {
    const { ctx } = this.#options;
    return {
      name: "pi's client",
      select: (title, options) => ctx.ui.select(title, options, { signal }),
      input: (title, placeholder) => ctx.ui.input(title, placeholder, { signal }),
      fits: (text) => fitsInDialog(tuiOf(ctx), text),
      showAbove: (text) => this.#dialogGuard?.showAbove(text),
    };
  }

  async #dialog<Reply>(dialog: Dialog<Reply>, withdrawal: AbortSignal): Promise<Reply> {
    const { notices, sidecar, hasTerminal } = this.#options;
    const signal = AbortSignal.any([withdrawal, this.#cleared.signal]);
    signal.throwIfAborted();
    if (hasTerminal) {
      this.#dialogGuard ??= new DialogGuard({ ...this.#terminal(), notices, sidecar });
      return this.#dialogGuard.show(dialog, signal);
    }
    // pi's RPC mode can't take a dialog back from its client.
    const tellClient = (): void => notices.warn("That dialog was withdrawn, so a reply to it no longer counts.");
    signal.addEventListener("abort", tellClient);
    const shownAt = performance.now();
    const reply = await dialog
      .show(signal, () => undefined)
      .finally(() => signal.removeEventListener("abort", tellClient));
    this.#isAttended ||= reply !== null || performance.now() - shownAt >= TIME_TO_READ_MS;
    // A dismissed list would decline. A dismissed text box only leads to a list.
    if (!this.#isAttended && dialog.list) throw nobodyToAsk();
    return reply;
  }
}

import { setTimeout as sleep } from "node:timers/promises";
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
import type { SessionContext } from "../session-context.ts";
import { askModel, recentConversation } from "../transcript/conversation.ts";
import { SCREEN_NAME } from "../transcript/entries.ts";
import { ownDialog } from "../waits/other-dialogs.ts";
import { LOOK_MS, type PiTerminal } from "./banner.ts";
import { type Dialog, DialogGuard } from "./dialog-guard.ts";
import { PiQueue } from "./pi-queue.ts";
import { type ShownPanel, showPanel } from "./show-panel.ts";

/** Another extension may hold a message up, or keep it for itself. */
const MESSAGE_MS = 2000;

/** What one session of pi shows for the sidecar: the panel or dialogs, and that a question waits. */
export class PiScreen implements AttachedScreen {
  readonly #session: SessionContext;
  /** Asks pi for its TUI each time. */
  readonly #terminal: () => PiTerminal;
  readonly #sidecar: Sidecar;
  readonly #cleared = new AbortController();
  presenter: Presenter;
  /** A question was put off to let the user's message through. The turn's other calls must then not wait either. */
  hasMadeWay = false;
  readonly queue: PiQueue;
  readonly #keyboard: Keyboard;
  #panel: ShownPanel | undefined;
  #dialogGuard: DialogGuard | undefined;
  /** pi's RPC client has given a reply to this questionnaire that shows a person is there. */
  #isAttended = false;

  constructor(session: SessionContext, sidecar: Sidecar) {
    const { pi, ctx, settings, hasTerminal } = session;
    this.#session = session;
    this.#sidecar = sidecar;
    const { collapseKey } = settings;
    const keyboard = new Keyboard(session.warn);
    this.#keyboard = keyboard;
    this.#terminal = () => ({ ctx, tui: tuiOf(ctx), keyboard, collapseKey, notices: session, sidecar });
    this.queue = new PiQueue(session, this.#terminal);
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
    if (!hasTerminal) return;
    // The guard must also see the keys before and after a questionnaire. A questionnaire that is on screen feeds the
    // guard itself.
    const stopListening = ctx.ui.onTerminalInput((data) =>
      !keyboard.hasTarget && keyboard.feed(data) ? { consume: true } : undefined,
    );
    this.#cleared.signal.addEventListener("abort", stopListening);
    pi.on("input", ({ source }) => {
      if (source !== "extension" && !ctx.isIdle()) void this.#makeWayForMessage();
    });
    pi.on("turn_end", () => {
      this.hasMadeWay = false;
    });
  }

  get isPanelOpen(): boolean {
    return this.#panel?.place === "open";
  }

  show(shown: ShownView): void {
    const { pi, warn } = this.#session;
    const failed = (error: unknown): void => {
      trace("panel failed", { error: error instanceof Error ? error.name : undefined });
      warn(`The question panel can't open (${messageOf(error)}), so pi's dialogs are used.`);
      this.presenter = { ...this.presenter, presents: "dialogs", listsWaiting: false };
      this.#sidecar.configure({ presenter: this.presenter });
    };
    try {
      const { tui, ...terminal } = this.#terminal();
      if (!tui) throw new Error("pi did not hand out its terminal");
      this.#panel = showPanel({ ...terminal, pi, tui, shown, failed }, this.queue, this.#cleared.signal);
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
    const { ctx } = this.#session;
    const onText = (text: string): void => this.#sidecar.reportExplanation({ id, text });
    return { text: await askModel(ctx, `${recentConversation(ctx)}\n\n${prompt}`, signal, onText) };
  }

  warning({ message }: Params<"warning">): void {
    this.#session.warn(message);
  }

  record(details: Details): void {
    this.#session.record(details);
  }

  list(waiting: Waiting[]): void {
    // With one question, `w` lists nothing, and a key should cost no second paint.
    const mayBeListed = Math.max(waiting.length, this.queue.rows.length) > 1;
    this.queue.list(waiting);
    if (this.isPanelOpen && mayBeListed) this.#panel?.shown.onChange?.();
  }

  /**
   * Leaves a collapsed question for later when the user sends a message, which would otherwise be stuck behind the
   * call.
   */
  async #makeWayForMessage(): Promise<void> {
    const panel = this.#panel;
    const isInTheWay = (): boolean =>
      panel?.place === "putAside" && !panel.shown.closed.aborted && !panel.shown.view.asker;
    // The message must be in pi's queue when the call returns, or the model would go on without it.
    for (let waited = 0; waited < MESSAGE_MS && isInTheWay(); waited += LOOK_MS) {
      this.hasMadeWay = this.#session.ctx.hasPendingMessages();
      if (this.hasMadeWay) return panel?.shown.send({ kind: "later", confirmed: true });
      await sleep(LOOK_MS);
    }
  }

  clear(): void {
    this.#cleared.abort();
    this.queue.list([]);
    this.attention({ id: "", active: false, label: "" });
    this.#keyboard.stop();
  }

  #plainUi(signal: AbortSignal): PlainUi {
    const { ctx } = this.#session;
    return {
      name: "pi's client",
      select: (title, options) => ownDialog(ctx.ui.select(title, options, { signal })),
      input: (title, placeholder) => ownDialog(ctx.ui.input(title, placeholder, { signal })),
      fits: (text) => fitsInDialog(tuiOf(ctx), text),
      showAbove: (text) => this.#dialogGuard?.showAbove(text),
    };
  }

  async #dialog<Reply>(dialog: Dialog<Reply>, withdrawal: AbortSignal): Promise<Reply> {
    const { warn, hasTerminal } = this.#session;
    const signal = AbortSignal.any([withdrawal, this.#cleared.signal]);
    signal.throwIfAborted();
    if (hasTerminal) {
      this.#dialogGuard ??= new DialogGuard(this.#terminal());
      return this.#dialogGuard.show(dialog, signal);
    }
    // pi's RPC mode can't take a dialog back from its client.
    const tellClient = (): void => warn("That dialog was withdrawn, so a reply to it no longer counts.");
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

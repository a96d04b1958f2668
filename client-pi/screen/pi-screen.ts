import type { ExtensionAPI, ExtensionContext } from "@mariozechner/pi-coding-agent";
import { Keyboard } from "../../client/panel/index.ts";
import type { ShownView } from "../../client/sidecar/shown-view.ts";
import { TIME_TO_READ_MS } from "../../protocol/constants.ts";
import type { Details } from "../../protocol/schemas/details.ts";
import type { Intent } from "../../protocol/schemas/intent.ts";
import type { Params, Presenter, Result } from "../../protocol/schemas/methods.ts";
import { messageOf, nobodyToAsk } from "../../protocol/wire/errors.ts";
import { trace } from "../../protocol/wire/trace.ts";
import { tuiOf } from "../compat/pi-tui.ts";
import { askModel, recentConversation } from "../model-call.ts";
import type { Settings } from "../settings.ts";
import { currentSharedSidecar, type SessionScreen } from "../shared-sidecar.ts";
import type { Records } from "../transcript/records.ts";
import { holdAttention } from "./attention.ts";
import { type Dialog, DialogGuard } from "./dialog-guard.ts";
import { input, select } from "./dialogs.ts";
import { showPanel } from "./show-panel.ts";

interface ScreenOwner {
  pi: ExtensionAPI;
  ctx: ExtensionContext;
  settings: Settings;
  records: Records;
  hasTerminal: boolean;
  warn(message: string): void;
}

/** What one session of pi shows for the sidecar: the panel or dialogs, and the signs that a question waits. */
export class PiScreen implements SessionScreen {
  readonly #session: ScreenOwner;
  readonly #cleared = new AbortController();
  presenter: Presenter;
  readonly #keyboard: Keyboard;
  #releaseAttention: (() => void) | undefined;
  #dialogGuard: DialogGuard | undefined;
  /** pi's RPC client has given a reply to this questionnaire that shows a person is there. */
  #isAttended = false;

  constructor(session: ScreenOwner) {
    this.#session = session;
    const { panel, notePrompts } = session.settings;
    const { ctx, hasTerminal } = session;
    const presents = panel && hasTerminal ? "view" : "dialogs";
    this.presenter = { presents, notePrompts, explains: true, reportsVisibility: hasTerminal };
    const keyboard = new Keyboard((message) => session.warn(message));
    this.#keyboard = keyboard;
    if (!hasTerminal) return;
    // The guard must know of the keys that come before a questionnaire and after it. One on screen feeds it itself.
    const stopListening = ctx.ui.onTerminalInput((data) =>
      !keyboard.hasTarget && keyboard.feed(data) ? { consume: true } : undefined,
    );
    this.#cleared.signal.addEventListener("abort", stopListening);
  }

  show(shown: ShownView): void {
    const { ctx, settings } = this.#session;
    const failed = (error: unknown): void => {
      trace("panel failed", { error: error instanceof Error ? error.name : undefined });
      this.#session.warn(`The question panel can't open (${messageOf(error)}), so pi's dialogs are used.`);
      this.presenter = { ...this.presenter, presents: "dialogs" };
      currentSharedSidecar()?.sidecar.configure({ presenter: this.presenter });
    };
    try {
      const tui = tuiOf(ctx);
      if (!tui) throw new Error("pi did not hand out its terminal");
      const { collapseKey } = settings;
      showPanel({ ctx, tui, keyboard: this.#keyboard, shown, collapseKey, failed, cleared: this.#cleared.signal });
    } catch (error) {
      failed(error);
    }
  }

  attention({ active, label, ending }: Params<"attention">): void {
    const { pi, ctx, settings } = this.#session;
    this.#releaseAttention?.();
    this.#releaseAttention = active ? holdAttention(pi, ctx, label, settings.bell) : undefined;
    if (this.#cleared.signal.aborted) this.#dialogGuard?.dispose();
    else this.#dialogGuard?.close(ending);
    this.#dialogGuard = undefined;
    this.#isAttended = false;
  }

  "dialog/select"(dialog: Params<"dialog/select">, signal: AbortSignal): Promise<Result<"dialog/select">> {
    const { ctx } = this.#session;
    return this.#dialog({ show: (closing) => select(ctx, dialog, closing), list: dialog }, signal);
  }

  "dialog/input"(dialog: Params<"dialog/input">, signal: AbortSignal): Promise<Result<"dialog/input">> {
    return this.#dialog({ show: (closing) => input(this.#session.ctx, dialog, closing) }, signal);
  }

  async explain({ id, prompt }: Params<"explain">, signal: AbortSignal): Promise<Result<"explain">> {
    const { ctx } = this.#session;
    const onText = (text: string): void => currentSharedSidecar()?.sidecar.reportExplanation({ id, text });
    return { text: await askModel(ctx, `${recentConversation(ctx)}\n\n${prompt}`, signal, onText) };
  }

  warning({ message }: Params<"warning">): void {
    this.#session.warn(message);
  }

  record(details: Details): void {
    this.#session.records.add(this.#session.ctx, details);
  }

  clear(): void {
    this.#cleared.abort();
    this.attention({ id: "", active: false, label: "" });
    this.#keyboard.stop();
  }

  async #dialog<Reply>(dialog: Dialog<Reply>, withdrawal: AbortSignal): Promise<Reply> {
    const { ctx, settings } = this.#session;
    const signal = AbortSignal.any([withdrawal, this.#cleared.signal]);
    signal.throwIfAborted();
    if (this.#session.hasTerminal) {
      const tui = tuiOf(ctx);
      const report = (intent: Intent): void => currentSharedSidecar()?.sidecar.reportIntent(intent);
      this.#dialogGuard ??= new DialogGuard({ ctx, tui, keyboard: this.#keyboard, key: settings.collapseKey, report });
      return this.#dialogGuard.show(dialog, signal);
    }
    // pi's RPC mode can't take a dialog back from its client.
    const tellClient = (): void => this.#session.warn("That dialog was withdrawn, so a reply to it no longer counts.");
    signal.addEventListener("abort", tellClient);
    const shownAt = performance.now();
    const reply = await dialog.show(signal).finally(() => signal.removeEventListener("abort", tellClient));
    this.#isAttended ||= reply !== null || performance.now() - shownAt >= TIME_TO_READ_MS;
    // A dismissed list would decline. A dismissed text box only leads to a list.
    if (!this.#isAttended && dialog.list) throw nobodyToAsk();
    return reply;
  }
}

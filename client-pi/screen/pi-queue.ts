import type { ExtensionAPI } from "@mariozechner/pi-coding-agent";
import type { WaitingRow } from "../../client/inbox/waiting-everywhere.ts";
import { DesktopNotifier } from "../../client/notifications/desktop-notifier.ts";
import type { Sidecar } from "../../client/sidecar/sidecar.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import type { Waiting } from "../../protocol/schemas/waiting.ts";
import { holdAttention } from "./attention.ts";
import type { PiTerminal } from "./banner.ts";
import { PendingRow } from "./pending-row.ts";

interface QueueOptions {
  pi: ExtensionAPI;
  ctx: PiTerminal["ctx"];
  sidecar: Sidecar;
  bell: boolean;
  hasTerminal: boolean;
  terminal(): PiTerminal;
}

/** This pi's open questionnaires: the signs that they wait, and taking one out of turn. */
export class PiQueue {
  rows: WaitingRow[] = [];
  readonly #options: QueueOptions;
  readonly #pendingRow: PendingRow;
  readonly #notifier: DesktopNotifier | undefined;
  #shown: Params<"attention"> | undefined;
  #releaseAttention: (() => void) | undefined;

  constructor(options: QueueOptions) {
    this.#options = options;
    const { terminal, hasTerminal } = options;
    const open = (id: string): Promise<void> => this.open(id).catch(() => {});
    this.#pendingRow = new PendingRow(() => ({ ...terminal(), hasTerminal, open }));
    if (hasTerminal && process.stdout.isTTY)
      this.#notifier = new DesktopNotifier((sequence) => terminal().tui?.terminal.write(sequence));
  }

  attend(attention: Params<"attention">): void {
    const { id, active, pending } = attention;
    if (!active) this.#pendingRow.left(id, pending === true && this.#shown?.pending === true);
    this.#shown = active ? attention : undefined;
    this.#release();
    this.#showSigns();
  }

  list(waiting: Waiting[]): void {
    this.rows = waiting.map((item) => ({ ...item, key: item.id }));
    this.#notifier?.follow(waiting);
    this.#showSigns();
  }

  /** Rejects for one that no longer waits. With no id, puts the open one away. */
  open(id?: string): Promise<void> {
    const { sidecar, terminal, hasTerminal } = this.#options;
    const opened = sidecar.openWaiting(id);
    if (id !== undefined && hasTerminal) void terminal().keyboard.opening(opened);
    return opened;
  }

  /** Resolves with whether there was one. */
  async openPending(id?: string): Promise<boolean> {
    const { items } = await this.#options.sidecar.listWaiting();
    const pending = items.filter((item) => item.pending && (id === undefined || item.id === id));
    const next = this.#pendingRow.nextAmong(pending);
    if (next && next.id !== this.#shown?.id) await this.open(next.id);
    return next !== undefined;
  }

  /** pi waits for the user only while a call does, be that the one on the screen or one behind it. */
  #showSigns(): void {
    const { pi, ctx, bell } = this.#options;
    const shown = this.#shown;
    const label = shown?.pending ? this.rows.find(({ pending }) => !pending)?.question : shown?.label;
    const isNews = shown?.pending === true || !shown?.byRequest;
    if (label === undefined) this.#release();
    else this.#releaseAttention ??= holdAttention(pi, ctx, label, bell && isNews);
    const pending = this.rows.filter((row) => row.pending);
    this.#pendingRow.follow(pending, shown !== undefined);
  }

  #release(): void {
    this.#releaseAttention?.();
    this.#releaseAttention = undefined;
  }
}

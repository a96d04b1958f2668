import type { Intent } from "../../protocol/schemas/intent.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import type { View } from "../../protocol/schemas/view.ts";
import { patched, predictedCursor, Revisions } from "../../protocol/view.ts";
import type { Connection } from "../../protocol/wire/connection.ts";
import { Disconnected, isFailure, messageOf } from "../../protocol/wire/errors.ts";
import type { ShownView, ViewClosing } from "./shown-view.ts";

export interface MirrorListener {
  /** The sidecar has taken an intent. */
  progressed(): void;
  warn(message: string): void;
}

interface Sent {
  sequence: number;
  intent: Intent;
  settle(): void;
}

const NOT_ATTACHED = "The image was not attached, because the sidecar restarted. Attach it again.";

const hasSameParts = (a: View, b: View): boolean =>
  (Object.keys({ ...a, ...b }) as (keyof View)[]).every((key) => a[key] === b[key]);

/**
 * Follows one view. The journal lags the keys by a moment, so the mirror remembers its intents, and sends a restarted
 * sidecar those that it lacks.
 */
export class ViewMirror implements ShownView {
  view: View;
  onChange?: () => void;
  closing: ViewClosing = {};
  readonly #closing = new AbortController();
  readonly closed = this.#closing.signal;
  readonly id: string;
  readonly #listener: MirrorListener;
  readonly #log: Sent[] = [];
  /** The log starts after the intent with this number. */
  readonly #firstSequence: number;
  #connection: Connection | undefined;
  #latest: View;
  #revisions = new Revisions(0);
  #sequence: number;
  #replaying = false;
  #isVisible = false;
  #hasWarnedOfSize = false;
  /** A draft holds all of its text, so only one travels at a time, and only the newest waits behind it. */
  #drafts: { travelling?: Sent; waiting?: Sent } = {};
  /** Intents on their way whose effect is unknown. */
  #unpredicted = 0;
  /** The view as the newest move will leave it, until the sidecar has applied that move. */
  #predicted: View | undefined;
  /** A move that is already shown goes out after the paint, or ahead of the next intent if that comes first. */
  #unsentMove: Sent | undefined;

  constructor(opened: Params<"view/open">, listener: MirrorListener) {
    this.id = opened.id;
    this.#listener = listener;
    this.#firstSequence = opened.sequence;
    this.#sequence = opened.sequence;
    this.view = opened.view;
    this.#latest = opened.view;
  }

  /** False when the journal lost what came before the log. Replayed on another state, keys would choose wrongly. */
  canCatchUp({ sequence }: Params<"view/open">): boolean {
    return sequence >= this.#firstSequence;
  }

  async connect(connection: Connection, { revision, view, sequence }: Params<"view/open">): Promise<void> {
    this.#connection = connection;
    this.#latest = view;
    this.#revisions = new Revisions(revision);
    this.#sequence = Math.max(this.#sequence, sequence);
    // The older views that a replay passes through are not shown.
    this.#replaying = true;
    this.#drafts = {};
    this.#unsentMove = undefined;
    if (this.#isVisible) this.#sendVisibility();
    const log = [...this.#log];
    await Promise.all(log.filter((sent) => sent.sequence > sequence).map((sent) => this.#transmit(sent)));
    if (this.#connection !== connection) return;
    this.#replaying = false;
    this.#publish();
    for (const sent of log) sent.settle();
  }

  detach(): void {
    this.#connection = undefined;
  }

  apply({ revision, patch }: Params<"view/patch">): void {
    if (revision <= this.#revisions.latest) return;
    try {
      if (revision !== this.#revisions.latest + 1) throw new Error("A patch is missing.");
      this.#latest = patched(this.#latest, patch);
    } catch {
      this.#sync();
      return;
    }
    this.#revisions.reach(revision);
    this.#publish();
  }

  send(intent: Intent): Promise<void> {
    if (this.closed.aborted) return Promise.resolve();
    const isCurrent = this.#connection && !this.#replaying && this.#unpredicted === 0;
    const cursor = isCurrent ? predictedCursor(this.view, intent) : undefined;
    const applied = this.#queue(intent, cursor !== undefined);
    if (cursor === undefined) {
      this.#unpredicted++;
      return applied.then(() => void this.#unpredicted--);
    }
    const predicted = { ...this.view, cursor };
    this.view = this.#predicted = predicted;
    return applied.then(() => {
      if (this.#predicted !== predicted) return;
      this.#predicted = undefined;
      this.#publish();
    });
  }

  async attach(path: string, name?: string): Promise<string | undefined> {
    if (!this.#connection || this.#replaying) return NOT_ATTACHED;
    try {
      await this.#connection.request("image/attach", { id: this.id, path, name });
      return undefined;
    } catch (error) {
      return error instanceof Disconnected ? NOT_ATTACHED : messageOf(error);
    }
  }

  reportVisible(isVisible: boolean): void {
    if (isVisible === this.#isVisible || this.closed.aborted) return;
    this.#isVisible = isVisible;
    this.#sendVisibility();
  }

  keepLateDraft(editor: number, text: string): void {
    void this.#transmit({ intent: { kind: "draft", editor, text }, late: true });
  }

  close(closing: ViewClosing): void {
    this.closing = closing;
    this.#closing.abort();
    for (const sent of this.#log) sent.settle();
  }

  #queue(intent: Intent, isShown: boolean): Promise<void> {
    this.#sendMove();
    // A draft replaces the one before, except in the filter, where each also moves the cursor.
    const replaces = intent.kind === "draft" && this.view.editor?.field !== "filter";
    if (replaces && this.#log.at(-1)?.intent.kind === "draft") this.#log.pop()?.settle();
    return new Promise((settle) => {
      const sent = { sequence: ++this.#sequence, intent, settle };
      this.#log.push(sent);
      const { travelling, waiting } = this.#drafts;
      this.#drafts.waiting = replaces && travelling ? sent : undefined;
      if (waiting && !replaces) void this.#deliver(waiting);
      if (isShown) {
        this.#unsentMove = sent;
        setImmediate(() => this.#sendMove());
      } else if (!this.#drafts.waiting) void this.#deliver(sent);
    });
  }

  #sendMove(): void {
    const move = this.#unsentMove;
    this.#unsentMove = undefined;
    if (move) void this.#deliver(move);
  }

  #sendVisibility(): void {
    this.#sendMove();
    void this.#transmit({ intent: { kind: "collapse", collapsed: !this.#isVisible } });
  }

  async #deliver(sent: Sent): Promise<void> {
    if (sent.intent.kind === "draft") this.#drafts.travelling = sent;
    if (!(await this.#transmit(sent))) return;
    this.#listener.progressed();
    sent.settle();
    const { travelling, waiting } = this.#drafts;
    if (travelling !== sent) return;
    this.#drafts = {};
    if (waiting && !this.closed.aborted) await this.#deliver(waiting);
  }

  /** False when the sidecar went away first: `connect` then sends the intent again. */
  async #transmit({ sequence, intent, late }: Omit<Params<"intent">, "id">): Promise<boolean> {
    if (!this.#connection) return false;
    try {
      await this.#connection.request("intent", { id: this.id, intent, sequence, late, seen: this.#revisions.seen });
      this.#hasWarnedOfSize = false;
    } catch (error) {
      if (error instanceof Disconnected) return false;
      // A view can't show an error, so an intent that is too large to send gets a warning. A run of drafts gets only
      // one.
      if (!isFailure(error, "invalidRequest")) return true;
      if (!this.#hasWarnedOfSize || intent.kind !== "draft") this.#listener.warn(messageOf(error));
      this.#hasWarnedOfSize = true;
    }
    return true;
  }

  #sync(): void {
    this.#connection?.request("view/sync", { id: this.id }).then(
      ({ revision, view }) => {
        if (revision < this.#revisions.latest) return;
        this.#latest = view;
        this.#revisions.reach(revision);
        this.#publish();
      },
      // The view has closed, or its sidecar has died and will open it again.
      () => {},
    );
  }

  #publish(): void {
    if (this.#replaying || this.closed.aborted) return;
    const [latest, predicted] = [this.#latest, this.#predicted];
    // The patches of earlier moves must not take the cursor back.
    const isAhead = predicted?.page === latest.page && predicted.filter === latest.filter && !latest.editor;
    const view = isAhead ? { ...latest, cursor: predicted.cursor } : latest;
    if (hasSameParts(view, this.view)) return;
    this.view = view;
    this.onChange?.();
  }
}

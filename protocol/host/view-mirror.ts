import jsonPatch from "fast-json-patch";
import type { Connection } from "../connection.ts";
import { Disconnected } from "../errors.ts";
import type { Intent } from "../schemas/intent.ts";
import type { Params } from "../schemas/methods.ts";
import type { Patch, View } from "../schemas/view.ts";
import type { ShownView } from "./shown-view.ts";

type Node = Record<string, unknown>;
const shallowCopy = (node: unknown): Node => (Array.isArray(node) ? [...node] : { ...(node as Node) }) as Node;

/** Copies only the objects on each operation's path. */
export function patched(view: View, patch: Patch): View {
  const root = shallowCopy(view);
  for (const operation of patch) {
    let node = root;
    for (const key of operation.path.split("/").slice(1, -1)) {
      if (!Object.hasOwn(node, key)) throw new Error(`The view has no ${operation.path}.`);
      node[key] = shallowCopy(node[key]);
      node = node[key] as Node;
    }
    jsonPatch.applyOperation(root, operation as jsonPatch.Operation);
  }
  return root as View;
}

interface Sent {
  sequence: number;
  intent: Intent;
  settle(): void;
}

/**
 * Follows one view. The journal lags the keys by a moment, so the mirror remembers its intents, and sends a restarted
 * sidecar those that it lacks.
 */
export class ViewMirror implements ShownView {
  view: View;
  onChange?: () => void;
  readonly #closing = new AbortController();
  readonly closed = this.#closing.signal;
  readonly #id: string;
  readonly #onProgress: () => void;
  readonly #log: Sent[] = [];
  /** The log starts after the intent with this number. */
  readonly #firstSequence: number;
  #connection: Connection | undefined;
  #latest: View;
  #revision = 0;
  #sequence = 0;
  #replaying = false;

  constructor(opened: Params<"view/open">, onProgress: () => void) {
    this.#id = opened.id;
    this.#onProgress = onProgress;
    this.#firstSequence = opened.sequence;
    this.view = opened.view;
    this.#latest = opened.view;
  }

  /** False when the journal lost what came before the log. Replayed on another state, keys would choose wrongly. */
  canCatchUp({ sequence }: Params<"view/open">): boolean {
    return sequence >= this.#firstSequence;
  }

  async attach(connection: Connection, { revision, view, sequence }: Params<"view/open">): Promise<void> {
    this.#connection = connection;
    this.#latest = view;
    this.#revision = revision;
    this.#sequence = Math.max(this.#sequence, sequence);
    // The older views that a replay passes through are not shown.
    this.#replaying = true;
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
    if (revision <= this.#revision) return;
    try {
      if (revision !== this.#revision + 1) throw new Error("A patch is missing.");
      this.#latest = patched(this.#latest, patch);
    } catch {
      this.#sync();
      return;
    }
    this.#revision = revision;
    this.#publish();
  }

  send(intent: Intent): Promise<void> {
    if (this.closed.aborted) return Promise.resolve();
    // A draft replaces the one before, except in the filter, where each also moves the cursor.
    const replaces = intent.kind === "draft" && this.view.editor?.field !== "filter";
    if (replaces && this.#log.at(-1)?.intent.kind === "draft") this.#log.pop()?.settle();
    return new Promise((settle) => {
      const sent = { sequence: ++this.#sequence, intent, settle };
      this.#log.push(sent);
      void this.#transmit(sent).then((answered) => {
        if (!answered) return;
        this.#onProgress();
        settle();
      });
    });
  }

  close(): void {
    this.detach();
    this.#closing.abort();
    for (const sent of this.#log) sent.settle();
  }

  /** False when the sidecar went away first: `attach` then sends the intent again. */
  async #transmit({ sequence, intent }: Sent): Promise<boolean> {
    if (!this.#connection) return false;
    try {
      await this.#connection.request("intent", { id: this.#id, intent, sequence });
      return true;
    } catch (error) {
      return !(error instanceof Disconnected);
    }
  }

  #sync(): void {
    this.#connection?.request("view/sync", { id: this.#id }).then(
      ({ revision, view }) => {
        if (revision < this.#revision) return;
        this.#latest = view;
        this.#revision = revision;
        this.#publish();
      },
      // The view has closed, or its sidecar has died and will open it again.
      () => {},
    );
  }

  #publish(): void {
    if (this.#replaying || this.view === this.#latest || this.closed.aborted) return;
    this.view = this.#latest;
    this.onChange?.();
  }
}

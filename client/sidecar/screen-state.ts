import type { Params } from "../../protocol/schemas/methods.ts";
import type { Closing } from "../../protocol/schemas/waiting.ts";
import type { Connection } from "../../protocol/wire/connection.ts";
import type { ShownView } from "./shown-view.ts";
import { type MirrorListener, ViewMirror } from "./view-mirror.ts";

type Attention = Params<"attention">;

export interface ScreenListener {
  /** A questionnaire for the panel. Only one is open at a time. */
  show?(view: ShownView): void;
  /** Each `active: true` is followed by exactly one `active: false`, whatever happens to the sidecar. */
  attention?(attention: Attention): void;
}

/** What the user sees of the sidecar. It outlasts a restart, so that the questionnaire does not flicker. */
export class ScreenState {
  readonly #listener: ScreenListener;
  readonly #mirrorListener: MirrorListener;
  readonly #mirrors = new Map<string, ViewMirror>();
  #attention: Attention | undefined;

  constructor(listener: ScreenListener, mirrorListener: MirrorListener) {
    this.#listener = listener;
    this.#mirrorListener = mirrorListener;
  }

  /** The id of the questionnaire that waits for the user. */
  get showing(): string | undefined {
    return this.#attention?.id;
  }

  attend(attention: Attention): void {
    if (attention.active && attention.id === this.#attention?.id) return;
    const { id: _, label: _label, active, ...closing } = attention;
    this.clear(active ? {} : closing);
    if (!active) return;
    this.#attention = attention;
    this.#listener.attention?.(attention);
  }

  open(connection: Connection, opened: Params<"view/open">): void {
    if (this.#mirrors.get(opened.id)?.canCatchUp(opened) === false) this.close(opened.id);
    const known = this.#mirrors.get(opened.id);
    const mirror = known ?? new ViewMirror(opened, this.#mirrorListener);
    this.#mirrors.set(opened.id, mirror);
    void mirror.connect(connection, opened);
    if (!known) this.#listener.show?.(mirror);
  }

  patch(params: Params<"view/patch">): void {
    this.#mirrors.get(params.id)?.apply(params);
  }

  close(id: string, closing: Closing = {}): void {
    this.#mirrors.get(id)?.close(closing);
    this.#mirrors.delete(id);
  }

  /** The sidecar died. What is on the screen stays, until the next sidecar opens it again or releases it. */
  suspend(): void {
    for (const mirror of this.#mirrors.values()) mirror.detach();
  }

  clear(closing: Closing = {}): void {
    for (const id of this.#mirrors.keys()) this.close(id, closing);
    const held = this.#attention;
    this.#attention = undefined;
    if (held) this.#listener.attention?.({ ...held, active: false, pending: undefined, ...closing });
  }
}

import type { Theme } from "@mariozechner/pi-coding-agent";
import { collapseKeyNames, pendingRow } from "../../client/panel/index.ts";
import { PENDING_MARK } from "../../protocol/result/waiting-words.ts";
import type { Waiting } from "../../protocol/schemas/waiting.ts";
import { type PiTerminal, showBanner } from "./banner.ts";

/** Not the banner's, which may still be leaving when this row comes. */
const WIDGET = "ask-user-pending";

export const howToOpen = (hasTerminal: boolean, collapseKey: string): string =>
  `${hasTerminal ? `Press ${collapseKeyNames(collapseKey)}` : "Send /ask-user open"} to answer it.`;

interface RowOptions extends PiTerminal {
  hasTerminal: boolean;
  /** Resolves once it is open, or is not going to be. */
  open(id: string): Promise<unknown>;
}

/** One row above pi's editor for all pending questionnaires, while nothing else of ours is on the screen. */
export class PendingRow {
  readonly #options: () => RowOptions;
  #items: Waiting[] = [];
  #isCovered = false;
  #nextId: string | undefined;
  #hide: (() => void) | undefined;
  #drawn = "";

  constructor(options: () => RowOptions) {
    this.#options = options;
  }

  /** The one that the key opens. */
  nextAmong(items: Waiting[]): Waiting | undefined {
    return items.find(({ id }) => id === this.#nextId) ?? items[0];
  }

  /** What was collapsed comes back first. One that is left for later a second time gives way to the others. */
  left(id: string, givesWay: boolean): void {
    this.#nextId = givesWay ? this.#items[this.#items.findIndex((item) => item.id === id) + 1]?.id : id;
  }

  follow(items: Waiting[], isCovered: boolean): void {
    [this.#items, this.#isCovered] = [items, isCovered];
    const next = isCovered ? undefined : this.nextAmong(items);
    const drawn = next ? `${items.length} ${next.id}` : "";
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    this.#hide?.();
    this.#hide = next && this.#show(items.length, next);
  }

  #show(count: number, next: Waiting): () => void {
    const options = this.#options();
    const { ctx, hasTerminal, collapseKey } = options;
    if (!hasTerminal) {
      ctx.ui.setWidget(WIDGET, [`? ${count} ${PENDING_MARK}: ${next.question} · ${howToOpen(false, collapseKey)}`]);
      return () => ctx.ui.setWidget(WIDGET, undefined);
    }
    const row = (theme: Theme, width: number): string => pendingRow(count, next, collapseKey, theme, width);
    const open = (): void => {
      [this.#drawn, this.#hide] = ["", undefined];
      void options.open(next.id).then(() => this.follow(this.#items, this.#isCovered));
    };
    return showBanner({ ...options, widget: WIDGET, opensItself: false, row, open });
  }
}

import { isWithdrawal } from "../../protocol/result/summary.ts";
import type { ShownView } from "../sidecar/shown-view.ts";
import { ViewMirror } from "../sidecar/view-mirror.ts";
import { type RowsHello, type RowsListener, WaitingRows } from "./waiting-rows.ts";

export type { WaitingRow } from "./waiting-rows.ts";

export interface WaitingListener extends Omit<RowsListener, "removed"> {
  /** A row has gone, and not by a key on this screen. `shown` is its view, if it was open. */
  withdrawn?(shown: ShownView | undefined): void;
  show(shown: ShownView): void;
}

/** The rows for a terminal, with a mirror of the one questionnaire that it has open. */
export class WaitingEverywhere extends WaitingRows {
  constructor(hello: RowsHello, listener: WaitingListener) {
    let mirror: ViewMirror | undefined;
    const removed: RowsListener["removed"] = ({ key }, closing) => {
      if (closing && isWithdrawal(closing)) listener.withdrawn?.(key === this.openKey ? mirror : undefined);
    };
    super(
      hello,
      { ...listener, removed },
      {
        opened(opened, _, sidecar) {
          const known = mirror?.canCatchUp(opened) ? mirror : undefined;
          if (!known) mirror?.close({});
          mirror = known ?? new ViewMirror(opened, { progressed() {}, warn: listener.warn });
          void mirror.connect(sidecar, opened);
          if (!known) listener.show(mirror);
        },
        patched: (patch) => mirror?.apply(patch),
        detached: () => mirror?.detach(),
        stalled: ({ asker }) => {
          if (mirror) listener.warn(`${asker} does not reply. Your keys wait for it; F3 lists the others.`);
          // The view has not come yet. Leaving keeps it from opening by surprise when the sidecar wakes.
          else this.leave();
        },
        closed(closing) {
          const closed = mirror;
          mirror = undefined;
          closed?.close(closing);
        },
      },
    );
  }

  override async open(key: string): Promise<boolean> {
    const isSilent = key !== this.openKey && this.rows.some((row) => row.key === key && row.isSilent);
    if (isSilent) this.leave();
    return !isSilent && super.open(key);
  }
}

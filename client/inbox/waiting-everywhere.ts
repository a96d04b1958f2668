import { RETRY_MS } from "../../protocol/constants.ts";
import { isWithdrawal } from "../../protocol/result/summary.ts";
import { inTurn } from "../../protocol/result/waiting-words.ts";
import type { Details } from "../../protocol/schemas/details.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import type { Closing, Waiting } from "../../protocol/schemas/waiting.ts";
import type { Connection, Handlers } from "../../protocol/wire/connection.ts";
import type { ShownView } from "../sidecar/shown-view.ts";
import { ViewMirror } from "../sidecar/view-mirror.ts";
import { AttachedSidecars } from "./attached-sidecars.ts";
import { ReplyWatch } from "./reply-watch.ts";
import type { ScreenHello } from "./sidecar-link.ts";

/** An asker retries for RETRY_MS, and only then moves. */
const COMES_BACK_MS = RETRY_MS + 1000;
/** A held key must not wake every sidecar thirty times a second. */
const TOUCH_MS = 200;

/** `key` tells rows apart, since two sidecars may have one id. It lasts through a restart and a move. */
export interface WaitingRow extends Waiting {
  key: string;
  /** Its sidecar has gone, and it may come back. */
  isAway?: boolean;
  /** Its sidecar does not reply. */
  isSilent?: boolean;
}

interface Tracked {
  row: WaitingRow;
  sidecar: Connection | undefined;
  givingUp?: NodeJS.Timeout;
}

export interface WaitingListener {
  /** `rows` or `openKey` has changed. */
  changed(): void;
  arrived(): void;
  /** A row has gone, and not by a key on this screen. `shown` is its view, if it was open. */
  withdrawn?(shown: ShownView | undefined): void;
  /** The person has left the open one for later. */
  leftForLater?(key: string): void;
  show(shown: ShownView): void;
  /** Of a questionnaire that was open here, or timed out. */
  ended(details: Details, isEndedHere: boolean): void;
  warn(message: string): void;
}

/** What waits in all of this user's sidecars, and the one questionnaire that this screen has open. */
export class WaitingEverywhere {
  readonly sidecars: AttachedSidecars;
  readonly #listener: WaitingListener;
  readonly #tracked = new Set<Tracked>();
  /** Those that were last told to hold their countdowns. */
  readonly #holding = new Set<Connection>();
  #rows: WaitingRow[] | undefined;
  readonly #replies = new ReplyWatch((sidecar, isSilent) => this.#markSilent(sidecar, isSilent));
  #isLastEndedHere = false;
  #keys = 0;
  #open: { tracked: Tracked; mirror?: ViewMirror } | undefined;
  #holds = false;
  #touchedAt = -Infinity;

  constructor(hello: Omit<ScreenHello, "presents" | "listsWaiting">, listener: WaitingListener) {
    this.#listener = listener;
    this.sidecars = new AttachedSidecars(
      { ...hello, presents: "view", listsWaiting: true },
      {
        handlersFor: (sidecar) => this.#handlersFor(sidecar),
        detached: (sidecar) => this.#awaitReturn(sidecar),
        warn: listener.warn,
      },
    );
  }

  get rows(): WaitingRow[] {
    this.#rows ??= [...this.#tracked].map(({ row }) => row).sort(inTurn);
    return this.#rows;
  }

  /** Of the row that is open, or has been asked for. */
  get openKey(): string | undefined {
    return this.#open?.tracked.row.key;
  }

  /** Whether that row is in the sidecar with this socket for screens. */
  isOpenAt(socket: string): boolean {
    const sidecar = this.#open?.tracked.sidecar;
    return sidecar !== undefined && sidecar === this.sidecars.connectionAt(socket);
  }

  open(key: string): void {
    if (key === this.openKey) return;
    this.leave();
    const tracked = [...this.#tracked].find(({ row }) => row.key === key && !row.isSilent);
    this.#open = tracked && { tracked };
    this.#requestView();
    if (tracked) this.#listener.changed();
  }

  /** Closes the open questionnaire here, and answers nothing. */
  leave(): void {
    this.#open?.tracked.sidecar?.request("waiting/open", {}).catch(() => {});
    this.#close({});
  }

  /** The person pressed a key. */
  touch(): void {
    void this.#replies.check(this.#open?.tracked.sidecar);
    if (performance.now() - this.#touchedAt < TOUCH_MS) return;
    this.#touchedAt = performance.now();
    this.#tellTimed(true);
  }

  /** While the open questionnaire is held back or being typed in, no countdown runs. */
  hold(holds: boolean): void {
    if (holds === this.#holds) return;
    this.#holds = holds;
    this.#tellTimed(false);
  }

  close(): void {
    this.sidecars.close();
    for (const tracked of this.#tracked) clearTimeout(tracked.givingUp);
    this.#tracked.clear();
  }

  #tellTimed(isInput: boolean): void {
    const timed = new Set([...this.#tracked].flatMap(({ row, sidecar }) => (row.countdown && sidecar) || []));
    for (const sidecar of new Set([...timed, ...this.#holding])) {
      const holds = this.#holds && timed.has(sidecar);
      if (isInput || holds !== this.#holding.has(sidecar)) sidecar.notify("waiting/touch", { holds });
      if (holds) this.#holding.add(sidecar);
      else this.#holding.delete(sidecar);
    }
  }

  #handlersFor(sidecar: () => Connection): Handlers {
    const openOne = (id: string): { tracked: Tracked; mirror?: ViewMirror } | undefined =>
      this.#open?.tracked.sidecar === sidecar() && this.#open.tracked.row.id === id ? this.#open : undefined;
    return {
      "waiting/changed": (changes) => this.#follow(sidecar(), changes),
      "view/open": (opened) => {
        const open = openOne(opened.id);
        if (!open) return;
        const known = open.mirror?.canCatchUp(opened) ? open.mirror : undefined;
        if (!known) open.mirror?.close({});
        open.mirror = known ?? new ViewMirror(opened, { progressed() {}, warn: this.#listener.warn });
        void open.mirror.connect(sidecar(), opened);
        if (!known) this.#listener.show(open.mirror);
      },
      "view/patch": (patch) => openOne(patch.id)?.mirror?.apply(patch),
      "view/close": ({ id, ...closing }) => {
        const open = openOne(id);
        this.#isLastEndedHere = !isWithdrawal(closing);
        if (open && closing.pending) this.#listener.leftForLater?.(open.tracked.row.key);
        // At once, or it would count among those that are left.
        if (open && closing.ending) this.#remove(open.tracked, closing);
        else if (open?.mirror) this.#close(closing);
      },
      "ask/ended": ({ details }) => this.#listener.ended(details, this.#isLastEndedHere),
      warning: ({ message }) => this.#listener.warn(message),
    };
  }

  #follow(sidecar: Connection, { items, gone }: Params<"waiting/changed">): void {
    const byId = (of: Connection | undefined): Map<string, Tracked> =>
      new Map([...this.#tracked].filter((each) => each.sidecar === of).map((each) => [each.row.id, each]));
    const [own, away] = [byId(sidecar), byId(undefined)];
    for (const { id, ...closing } of gone) {
      const tracked = own.get(id);
      if (tracked) this.#remove(tracked, closing);
      own.delete(id);
    }
    for (const item of items) {
      const tracked = own.get(item.id) ?? away.get(item.id);
      if (tracked) this.#bind(tracked, sidecar, item);
      else this.#tracked.add({ row: { ...item, key: `${++this.#keys}` }, sidecar });
      if (!tracked) this.#listener.arrived();
    }
    if (this.#holds) this.#tellTimed(false);
    this.#changed();
  }

  #bind(tracked: Tracked, sidecar: Connection, item: Waiting): void {
    const isBack = tracked.sidecar !== sidecar;
    clearTimeout(tracked.givingUp);
    Object.assign(tracked, { sidecar, row: { ...item, key: tracked.row.key } });
    if (isBack && this.#open?.tracked === tracked) this.#requestView();
  }

  /** A sidecar that died is started again, and an asker whose screen has gone moves. What is open stays meanwhile. */
  #awaitReturn(sidecar: Connection): void {
    this.#holding.delete(sidecar);
    for (const tracked of [...this.#tracked].filter((each) => each.sidecar === sidecar)) {
      if (this.#open?.tracked === tracked) this.#open.mirror?.detach();
      Object.assign(tracked, {
        sidecar: undefined,
        row: { ...tracked.row, countdown: undefined, isSilent: false, isAway: true },
      });
      tracked.givingUp = setTimeout(() => this.#remove(tracked, {}), COMES_BACK_MS);
      // Its new sidecar may have been heard from first.
      const moved = [...this.#tracked].find(({ sidecar, row }) => sidecar && row.id === tracked.row.id);
      if (!moved?.sidecar) continue;
      if (this.#open?.tracked === moved) {
        this.#remove(tracked, {});
      } else {
        this.#tracked.delete(moved);
        this.#bind(tracked, moved.sidecar, moved.row);
      }
    }
    this.#changed();
  }

  #requestView(): void {
    const open = this.#open;
    const { sidecar, row } = open?.tracked ?? {};
    // A refusal means that it has ended, which the list is about to say.
    sidecar?.request("waiting/open", { id: row?.id }).catch(() => {});
    void this.#replies.check(sidecar);
  }

  #markSilent(sidecar: Connection, isSilent: boolean): void {
    for (const tracked of this.#tracked) if (tracked.sidecar === sidecar) tracked.row = { ...tracked.row, isSilent };
    const open = isSilent && this.#open?.tracked.sidecar === sidecar ? this.#open : undefined;
    if (open?.mirror)
      this.#listener.warn(`${open.tracked.row.asker} does not reply. Your keys wait for it; F3 lists the others.`);
    // It must not come up by itself, whenever that sidecar wakes.
    else if (open) this.leave();
    this.#changed();
  }

  #remove(tracked: Tracked, closing: Closing): void {
    if (isWithdrawal(closing))
      this.#listener.withdrawn?.(this.#open?.tracked === tracked ? this.#open.mirror : undefined);
    clearTimeout(tracked.givingUp);
    this.#tracked.delete(tracked);
    this.#changed();
    if (this.#open?.tracked === tracked) this.#close(closing);
  }

  #close(closing: Closing): void {
    const open = this.#open;
    this.#open = undefined;
    open?.mirror?.close(closing);
    if (open) this.#listener.changed();
  }

  #changed(): void {
    this.#rows = undefined;
    this.#listener.changed();
  }
}

import { COMES_BACK_MS } from "../../protocol/constants.ts";
import { isWithdrawal } from "../../protocol/result/summary.ts";
import { inTurn } from "../../protocol/result/waiting-words.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import type { Closing, Waiting } from "../../protocol/schemas/waiting.ts";
import type { Connection, Handlers } from "../../protocol/wire/connection.ts";
import { isFailure } from "../../protocol/wire/errors.ts";
import { AttachedSidecars, type AttachmentListener } from "./attached-sidecars.ts";
import { ReplyWatch } from "./reply-watch.ts";
import type { ScreenHello } from "./sidecar-link.ts";

/** A held key must not wake every sidecar thirty times a second. */
const TOUCH_MS = 200;
/**
 * A sidecar with no countdown uses a touch only to delay a push. A push waits at least a second, so fewer touches do.
 */
const UNTIMED_TOUCH_MS = 800;

/** `key` tells rows apart, since two sidecars may have one id. It lasts through a restart and a move. */
export interface WaitingRow extends Waiting {
  key: string;
  /** Its sidecar has gone, and it may come back. */
  isAway?: boolean;
  /** Its sidecar does not reply. */
  isSilent?: boolean;
}

export interface InboxRow extends WaitingRow {
  /** The row's `id`, unless another row already had the same id. Unlike `key`, this value can be used in a link. */
  uniqueId: string;
}

interface Tracked {
  row: InboxRow;
  sidecar: Connection | undefined;
  givingUp?: NodeJS.Timeout;
}

interface Opening {
  tracked: Tracked;
  /** Its view has come. */
  isShown?: boolean;
  /** Its sidecar has replied to `waiting/open`. */
  isConfirmed?: boolean;
}

export interface RowsListener extends Pick<AttachmentListener, "warn" | "recovered"> {
  /** `rows` or `openKey` has changed. */
  changed(): void;
  arrived?(row: InboxRow): void;
  /** What else this screen serves on each connection, such as dialogs. */
  handlersFor?(sidecar: () => Connection): Handlers;
  /** What was missed may have changed, or an asker has taken its result or left it. */
  journalChanged?(change: Params<"journal/changed">): void;
  /** A sidecar has attached or detached. It may have changed the journal unheard. */
  sidecarsChanged?(): void;
  /**
   * Called before the row's view is closed. `closing` is absent if the row was a duplicate of a questionnaire that has
   * moved.
   */
  removed?(row: InboxRow, closing?: Closing): void;
  /** The person has left the open one for later. */
  leftForLater?(key: string): void;
  /** Called when a questionnaire ends, if it was open on this screen or has timed out. */
  ended?(ended: Params<"ask/ended">, isEndedHere: boolean): void;
}

/** Hears of the one questionnaire that a screen has open. */
export interface OpenViewListener {
  /** Comes again, with no `closed` in between, when the questionnaire is back from another sidecar. */
  opened(params: Params<"view/open">, row: InboxRow, sidecar: Connection): void;
  patched(params: Params<"view/patch">, row: InboxRow): void;
  /** Its sidecar has gone, and it may come back. */
  detached(): void;
  /** Its sidecar does not reply. The view may not have come yet. */
  stalled?(row: InboxRow): void;
  closed(closing: Closing, row: InboxRow): void;
}

/** A screen that presents dialogs opens them itself, on the connection that `sidecarOf` gives. */
export type RowsHello = Omit<ScreenHello, "presents" | "listsWaiting"> & { presents?: "dialogs" };

/** What waits in all of this user's sidecars, and which of it one screen has open. It keeps no view. */
export class WaitingRows {
  readonly sidecars: AttachedSidecars;
  /** A sidecar that the person needs does not reply. */
  onSilence: (() => void) | undefined;
  readonly #listener: RowsListener;
  readonly #view: OpenViewListener | undefined;
  readonly #tracked = new Set<Tracked>();
  /** The sidecars that were last told to pause their countdowns. */
  readonly #holding = new Set<Connection>();
  #rows: InboxRow[] | undefined;
  readonly #replies = new ReplyWatch((sidecar, isSilent) => this.#markSilent(sidecar, isSilent));
  #isLastEndedHere = false;
  #keys = 0;
  #open: Opening | undefined;
  #holds = false;
  #touchedAt = { timed: -Infinity, untimed: -Infinity };

  constructor(hello: RowsHello, listener: RowsListener, view?: OpenViewListener) {
    this.#listener = listener;
    this.#view = view;
    this.sidecars = new AttachedSidecars(
      { presents: "view", ...hello, listsWaiting: true },
      {
        handlersFor: (sidecar) => this.#handlersFor(sidecar),
        attached: () => listener.sidecarsChanged?.(),
        detached: (sidecar) => {
          this.#awaitReturn(sidecar);
          listener.sidecarsChanged?.();
        },
        warn: listener.warn,
        recovered: listener.recovered,
      },
    );
  }

  get rows(): InboxRow[] {
    this.#rows ??= [...this.#tracked].map(({ row }) => row).sort(inTurn);
    return this.#rows;
  }

  /** Of the row that is open, or has been asked for. */
  get openKey(): string | undefined {
    return this.#open?.tracked.row.key;
  }

  /** None while it is away. */
  sidecarOf(key: string | undefined): Connection | undefined {
    return this.#find(key)?.sidecar;
  }

  /** Resolves with false if it no longer waits. One that is away is opened when it comes back. */
  async open(key: string): Promise<boolean> {
    if (key === this.openKey) return true;
    this.leave();
    const tracked = this.#find(key);
    if (!tracked) return false;
    this.#open = { tracked };
    const requested = this.#requestView(this.#open);
    this.#listener.changed();
    return requested;
  }

  /** Closes the open questionnaire here, and answers nothing. */
  leave(): void {
    this.#open?.tracked.sidecar?.request("waiting/open", {}).catch(() => {});
    this.#close({});
  }

  /** The person pressed a key. */
  touch(): void {
    void this.#replies.check(this.#open?.tracked.sidecar);
    const now = performance.now();
    if (now - this.#touchedAt.timed < TOUCH_MS) return;
    const tellsAll = now - this.#touchedAt.untimed >= UNTIMED_TOUCH_MS;
    this.#touchedAt = { timed: now, untimed: tellsAll ? now : this.#touchedAt.untimed };
    this.#tellTimed(true, tellsAll ? [...this.#tracked].flatMap(({ sidecar }) => sidecar ?? []) : []);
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

  #find(key: string | undefined): Tracked | undefined {
    return [...this.#tracked].find(({ row }) => row.key === key);
  }

  #tellTimed(isInput: boolean, others: Connection[] = []): void {
    const timed = new Set([...this.#tracked].flatMap(({ row, sidecar }) => (row.countdown && sidecar) || []));
    for (const sidecar of new Set([...timed, ...this.#holding, ...others])) {
      const holds = this.#holds && timed.has(sidecar);
      if (isInput || holds !== this.#holding.has(sidecar)) sidecar.notify("waiting/touch", { holds });
      if (holds) this.#holding.add(sidecar);
      else this.#holding.delete(sidecar);
    }
  }

  #handlersFor(sidecar: () => Connection): Handlers {
    const openOne = (id: string): Opening | undefined =>
      this.#open?.tracked.sidecar === sidecar() && this.#open.tracked.row.id === id ? this.#open : undefined;
    return {
      ...this.#listener.handlersFor?.(sidecar),
      "waiting/changed": (changes) => this.#follow(sidecar(), changes),
      "view/open": (opened) => {
        const open = openOne(opened.id);
        if (!open) return;
        open.isShown = true;
        this.#view?.opened(opened, open.tracked.row, sidecar());
      },
      "view/patch": (patch) => {
        const open = openOne(patch.id);
        if (open?.isShown) this.#view?.patched(patch, open.tracked.row);
      },
      "view/close": ({ id, ...closing }) => {
        const open = openOne(id);
        this.#isLastEndedHere = !isWithdrawal(closing);
        if (open && closing.pending) this.#listener.leftForLater?.(open.tracked.row.key);
        // The row is removed at once, or it would be counted among the questions that still wait.
        if (open && closing.ending) this.#remove(open.tracked, closing);
        // A close that comes before the reply to `waiting/open` belongs to an earlier request, and is ignored.
        else if (open?.isConfirmed) this.#close(closing);
      },
      "ask/ended": (ended) => this.#listener.ended?.(ended, this.#isLastEndedHere),
      "journal/changed": (change) => this.#listener.journalChanged?.(change),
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
      else this.#add(item, sidecar);
    }
    if (this.#holds) this.#tellTimed(false);
    this.#changed();
  }

  #add(item: Waiting, sidecar: Connection): void {
    const key = `${++this.#keys}`;
    const isTaken = [...this.#tracked].some(({ row }) => row.uniqueId === item.id);
    const row = { ...item, key, uniqueId: isTaken ? `${item.id}-${key}` : item.id };
    this.#tracked.add({ row, sidecar });
    this.#listener.arrived?.(row);
  }

  #bind(tracked: Tracked, sidecar: Connection, item: Waiting): void {
    const isBack = tracked.sidecar !== sidecar;
    const { key, uniqueId } = tracked.row;
    clearTimeout(tracked.givingUp);
    Object.assign(tracked, { sidecar, row: { ...item, key, uniqueId } });
    if (isBack && this.#open?.tracked === tracked) void this.#requestView(this.#open);
  }

  /** A sidecar that died is started again, and an asker whose parent has gone asks the shared sidecar. What is open stays meanwhile. */
  #awaitReturn(sidecar: Connection): void {
    this.#holding.delete(sidecar);
    for (const tracked of [...this.#tracked].filter((each) => each.sidecar === sidecar)) {
      if (this.#open?.tracked === tracked) this.#view?.detached();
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
        this.#listener.removed?.(moved.row);
        this.#tracked.delete(moved);
        this.#bind(tracked, moved.sidecar, moved.row);
      }
    }
    this.#changed();
  }

  async #requestView(open: Opening): Promise<boolean> {
    const { sidecar, row } = open.tracked;
    const reply = sidecar?.request("waiting/open", { id: row.id });
    void this.#replies.check(sidecar);
    try {
      await reply;
      open.isConfirmed = sidecar !== undefined;
      return true;
    } catch (error) {
      // A refusal means that it has ended, which the list is about to say.
      return !isFailure(error, "refused");
    }
  }

  #markSilent(sidecar: Connection, isSilent: boolean): void {
    for (const tracked of this.#tracked) if (tracked.sidecar === sidecar) tracked.row = { ...tracked.row, isSilent };
    if (isSilent) this.onSilence?.();
    if (isSilent && this.#open?.tracked.sidecar === sidecar) this.#view?.stalled?.(this.#open.tracked.row);
    this.#changed();
  }

  #remove(tracked: Tracked, closing: Closing): void {
    this.#listener.removed?.(tracked.row, closing);
    clearTimeout(tracked.givingUp);
    this.#tracked.delete(tracked);
    this.#changed();
    if (this.#open?.tracked === tracked) this.#close(closing);
  }

  #close(closing: Closing): void {
    const open = this.#open;
    this.#open = undefined;
    if (open?.isShown) this.#view?.closed(closing, open.tracked.row);
    if (open) this.#listener.changed();
  }

  #changed(): void {
    this.#rows = undefined;
    this.#listener.changed();
  }
}

import { COMES_BACK_MS } from "../../protocol/constants.ts";
import type { Details } from "../../protocol/schemas/details.ts";
import type { PastQuestionnaire } from "../../protocol/schemas/journal.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import { pair, ServerRefusal, savedToken } from "../link/pairing.ts";
import { ServerLink } from "../link/server-link.ts";
import { tellOfArrivals } from "../list/desktop-notices.ts";
import { type PlacedRow, PlacedRows } from "../list/placed-rows.ts";
import { Activity } from "./activity.ts";
import { dropOldEdits, hasStoredEdits } from "./edit-outbox.ts";
import { OpenQuestionnaire } from "./open-questionnaire.ts";
import { questionLink, routedId, takePairingCode } from "./route.ts";

const RECENT = 10;
const WARNINGS_KEPT = 3;

/** All that the page shows, and the one way to the server. */
export class PageState {
  recent: PastQuestionnaire[] = [];
  open: OpenQuestionnaire | undefined;
  warnings: string[] = [];
  pairing: { kind: "running" } | { kind: "failed"; message: string } | undefined;
  readonly link: ServerLink;
  readonly changed: () => void;
  readonly #list = new PlacedRows(() => this.changed());
  readonly #kept = new Map<string, OpenQuestionnaire>();
  /** The result of the open one, as its sidecar told it. */
  #result: { id: string; details: Details } | undefined;
  /** The last `waiting/open`, which waits for the edits of the questionnaire before. */
  #opening: Promise<unknown> = Promise.resolve();
  #givingUp: number | undefined;
  readonly #activity: Activity;

  constructor(draw: () => void) {
    this.changed = () => {
      this.#activity.hold(Boolean(this.open?.isConnected && this.open.typing?.text));
      draw();
    };
    const ofOpen =
      <Given extends { id: string }>(take: (open: OpenQuestionnaire, params: Given) => void) =>
      (params: Given): void => {
        if (this.open?.id === params.id) take(this.open, params);
        this.changed();
      };
    this.link = new ServerLink(
      {
        "waiting/changed": (changes) => this.#followList(changes),
        "view/open": ofOpen((open, params) => this.link.socket && open.opened(this.link.socket, params)),
        "view/patch": ofOpen((open, params) => open.patch(params)),
        "view/close": ofOpen((open, { id: _, ...closing }) => open.isConnected && open.closed(closing)),
        "ask/ended": ({ details }) => this.#keepResult(details),
        warning: (warning) => this.warn(warning),
      },
      () => this.#followLink(),
    );
    this.#activity = new Activity(this.link);
  }

  get rows(): PlacedRow[] | undefined {
    return this.#list.all;
  }

  get waiting(): PlacedRow[] {
    return this.#list.waiting;
  }

  /** Of the open one, once it has ended. */
  get result(): Details | undefined {
    const id = this.open?.id;
    return this.#result && this.#result.id === id ? this.#result.details : this.#pastOf(id)?.details;
  }

  async start(): Promise<void> {
    dropOldEdits();
    addEventListener("hashchange", () => void this.#followAddress());
    if (!(await this.#followAddress())) this.link.connect();
  }

  warn({ message, isOver }: Params<"warning">): void {
    const others = this.warnings.filter((each) => each !== message);
    this.warnings = isOver ? others : [...others, message].slice(-WARNINGS_KEPT);
    this.changed();
  }

  /** The address already names one that was left for later, so following its link does nothing. */
  openAgain(id: string): void {
    if (this.open?.id !== id || !this.open.closing?.pending) return;
    this.open = undefined;
    this.#show(id);
  }

  /** Resolves with whether it held a pairing code. */
  async #followAddress(): Promise<boolean> {
    const code = takePairingCode();
    this.#show(routedId());
    if (code === undefined) return false;
    this.pairing = { kind: "running" };
    this.changed();
    this.pairing = await pair(code).then(
      () => undefined,
      (error: unknown) => ({
        kind: "failed",
        message: error instanceof ServerRefusal ? error.message : "The server can't be reached. Open the link again.",
      }),
    );
    this.link.connect();
    this.changed();
    return true;
  }

  #show(id: string | undefined): void {
    const before = this.open;
    if (id === before?.id) return;
    if (id === undefined || before?.closing) this.#list.tidy();
    this.#opening = Promise.all([this.#opening, before?.leave()]);
    this.open = id === undefined ? undefined : this.#questionnaireFor(id);
    this.#requestView();
    this.changed();
  }

  /** One that still waits is kept, with its last view and the images that are on their way. */
  #questionnaireFor(id: string): OpenQuestionnaire {
    for (const [keptId, kept] of this.#kept) {
      if (!kept.closing && this.waiting.some((row) => row.id === keptId)) continue;
      kept.uploads.release();
      this.#kept.delete(keptId);
    }
    const found = this.#kept.get(id) ?? new OpenQuestionnaire(id, this.changed);
    this.#kept.set(id, found);
    return found;
  }

  hasUnsentChanges(id: string): boolean {
    return id !== this.open?.id && (hasStoredEdits(id) || Boolean(this.#kept.get(id)?.uploads.all.length));
  }

  #requestView(): void {
    const { open } = this;
    clearTimeout(this.#givingUp);
    this.#opening = this.#opening.then(async () => {
      const { socket } = this.link;
      if (!socket || open !== this.open || open?.isConnected || open?.closing?.pending) return;
      await socket.request("waiting/open", { id: open?.id }).catch(() => open && void this.#explainAbsence(open));
    });
  }

  /** It no longer waits, and this page was not there to be told why. */
  async #explainAbsence(open: OpenQuestionnaire): Promise<void> {
    await this.#loadRecent();
    if (!this.link.socket || open.isConnected || open.closing?.ending) return;
    const { ending, answeredOn } = this.#pastOf(open.id)?.details ?? {};
    const giveUp = (): void => {
      if (this.link.socket && !open.isConnected) open.closed({});
      this.changed();
    };
    if (ending && ending !== "pending") open.closed({ ending, answeredOn });
    else if (open === this.open) this.#givingUp = setTimeout(giveUp, open.view ? COMES_BACK_MS : 0);
    this.changed();
  }

  #followLink(): void {
    this.open?.disconnected();
    // Without a connection, the page would not hear that a warning is over.
    if (this.link.status !== "online") this.warnings = [];
    if (this.link.status === "online") {
      this.pairing = undefined;
      this.#requestView();
      void this.#loadRecent();
    } else if (this.link.status === "unpaired" && savedToken() === undefined) {
      [this.#list.all, this.recent] = [undefined, []];
    }
    this.changed();
  }

  #followList(changes: Params<"waiting/changed">): void {
    const { rows: before, open } = this;
    const known = new Set(this.waiting.map(({ id }) => id));
    this.#list.follow(changes, this.link.status !== "online");
    const arrivals = changes.items.filter(({ id }) => !known.has(id) || changes.gone.some((gone) => gone.id === id));
    const [first, second] = arrivals;
    if (before) tellOfArrivals(arrivals);
    // Whoever opens the page has come for it. Later, nothing opens by itself.
    else if (first && !second && location.hash === "") location.hash = questionLink(first.id);
    const closing = changes.gone.find(({ id }) => id === open?.id);
    if (open && closing && (closing.ending || !open.closing) && !open.closing?.ending) open.closed(closing);
    // It is the same questionnaire, back from its agent's restart.
    if (!open?.isConnected && arrivals.some(({ id }) => id === open?.id)) this.#requestView();
    if (changes.gone.length > 0) void this.#loadRecent();
    this.changed();
  }

  /** It follows the closing of its view at once. A time-out in the list is told too, and has no id. */
  #keepResult(details: Details): void {
    const { open } = this;
    if (open?.closing?.ending === details.ending && this.#result?.id !== open.id)
      this.#result = { id: open.id, details };
    this.changed();
  }

  #pastOf(id: string | undefined): PastQuestionnaire | undefined {
    return this.recent.find((past) => past.id === id);
  }

  async #loadRecent(): Promise<void> {
    const found = await this.link.socket?.request("journal/search", { words: [], limit: RECENT }).catch(() => {});
    this.recent = found?.items ?? this.recent;
    this.changed();
  }
}

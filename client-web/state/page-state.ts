import { COMES_BACK_MS } from "../../protocol/constants.ts";
import { isReply } from "../../protocol/result/waiting-words.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import { Activity } from "../link/activity.ts";
import { pair, ServerRefusal, savedToken } from "../link/pairing.ts";
import { ServerLink } from "../link/server-link.ts";
import { storedLogs } from "../link/stored-logs.ts";
import { reloadFor } from "../link/upgrade.ts";
import { type PlacedRow, PlacedRows } from "../list/placed-rows.ts";
import { NotifyMe } from "../notifications/notify-me.ts";
import { EditLog } from "./edit-log.ts";
import { OpenQuestionnaire } from "./open-questionnaire.ts";
import { PastLists } from "./past-lists.ts";
import { LIST_LINK, questionLink, routedId, takePairingCode, typedCode } from "./route.ts";

const WARNINGS_KEPT = 3;
const NOT_DISMISSED = "Nothing was dismissed, because the server could not do it. Try again in a moment.";

/** All that the page shows, and the one way to the server. */
export class PageState {
  open: OpenQuestionnaire | undefined;
  warnings: string[] = [];
  /** A code from a link or from the box is being tried, or has failed. */
  pairing: { kind: "linked" | "typed" } | { kind: "failed"; message: string } | undefined;
  readonly link: ServerLink;
  readonly past: PastLists;
  readonly notifyMe: NotifyMe;
  readonly changed: () => void;
  readonly #list = new PlacedRows(() => this.changed());
  readonly #kept = new Map<string, OpenQuestionnaire>();
  #givingUp: number | undefined;
  readonly #activity: Activity;

  constructor(draw: () => void) {
    this.changed = () => {
      this.#activity.hold(Boolean(this.open?.isConnected && this.open.box?.isTypedIn));
      this.#reloadIfOutdated();
      draw();
    };
    const ofOpen =
      <Given extends { id?: string }>(take: (open: OpenQuestionnaire, params: Given) => void) =>
      (params: Given): void => {
        if (this.open && this.open.id === params.id) take(this.open, params);
        this.link.hear();
        this.changed();
      };
    this.link = new ServerLink(
      {
        "waiting/changed": (changes) => this.#followList(changes),
        "view/open": ofOpen(
          (open, params) =>
            this.link.socket &&
            open.opened(
              this.link.socket,
              params,
              this.rows?.find(({ id }) => id === open.id),
            ),
        ),
        "view/patch": ofOpen((open, params) => open.patch(params)),
        "view/close": ofOpen((open, { id: _, ...closing }) => open.isConnected && open.closed(closing)),
        "ask/ended": ofOpen((open, ended) => open.closing && open.ended(ended)),
        "journal/changed": (change) => this.#followJournal(change),
        warning: (warning) => this.warn(warning),
      },
      () => this.#followLink(),
      this.changed,
    );
    this.past = new PastLists(this.link, this.changed);
    this.#activity = new Activity(this.link);
    this.notifyMe = new NotifyMe(this);
  }

  get rows(): PlacedRow[] | undefined {
    return this.#list.all;
  }

  get waiting(): PlacedRow[] {
    return this.#list.waiting;
  }

  async start(): Promise<void> {
    addEventListener("hashchange", () => void this.#followAddress());
    if (!(await this.#followAddress())) this.link.connect();
  }

  warn({ message, isOver }: Params<"warning">): void {
    const others = this.warnings.filter((each) => each !== message);
    this.warnings = isOver ? others : [...others, message].slice(-WARNINGS_KEPT);
    this.changed();
  }

  /**
   * Reopens a questionnaire that has closed and waits again. The address already names it, so its link would do
   * nothing.
   */
  openAgain(id: string): void {
    if (this.open?.id !== id || !this.open.closing) return;
    this.open = undefined;
    this.#show(id);
  }

  /** Opens what a notification is about. */
  openTapped([id, ...others]: string[]): void {
    const isLone = id !== undefined && others.length === 0;
    location.hash = isLone ? questionLink(id) : LIST_LINK;
    if (isLone && this.waiting.some((row) => row.id === id)) this.openAgain(id);
  }

  async pairTyped(text: string): Promise<void> {
    if (this.pairing?.kind === "typed") return;
    const typed = typedCode(text);
    if ("code" in typed) return this.#pair(typed.code, "typed");
    this.pairing = { kind: "failed", message: typed.fault };
    this.changed();
  }

  /** Takes these off the missed list, and deletes the text that this browser still holds for them. */
  async dismiss(ids: string[]): Promise<void> {
    const isDone = await this.past.dismiss(ids);
    const dismissed = isDone ? storedLogs((id) => ids.includes(id) && !this.waiting.some((row) => row.id === id)) : [];
    for (const { id } of dismissed) {
      const log = this.#kept.get(id)?.log ?? new EditLog(id);
      log.adopt();
      log.discard();
    }
    this.warn({ message: NOT_DISMISSED, isOver: isDone });
  }

  /** Takes a reply or a read-only row off every list. */
  async dismissRow(id: string): Promise<void> {
    const reply = await this.link.socket?.request("waiting/dismiss", { id }).catch(() => undefined);
    this.warn({ message: NOT_DISMISSED, isOver: reply !== undefined });
    if (reply?.whyNot) this.warn({ message: reply.whyNot });
  }

  /** Shows what the address names. Resolves with whether the address held a pairing code. */
  async #followAddress(): Promise<boolean> {
    const code = takePairingCode();
    this.#show(routedId());
    if (code !== undefined) await this.#pair(code, "linked");
    return code !== undefined;
  }

  async #pair(code: string, kind: "linked" | "typed"): Promise<void> {
    const unreached = `The computer can't be reached. ${kind === "linked" ? "Open the link" : "Try"} again.`;
    this.pairing = { kind };
    this.changed();
    this.pairing = await pair(code).then(
      () => undefined,
      (error: unknown) => ({
        kind: "failed",
        message: error instanceof ServerRefusal ? error.message : unreached,
      }),
    );
    this.link.connect();
    this.changed();
  }

  /** The reload waits while it would interrupt the person, or lose a secret or an image, which only memory holds. */
  #reloadIfOutdated(): void {
    const { newerBuild } = this.link;
    if (!newerBuild) return;
    const isInUse = (each: OpenQuestionnaire): boolean => {
      const row = this.waiting.find(({ id }) => id === each.id);
      if (each === this.open && (each.log.isUsed || each.box || each.attempt)) return true;
      return row !== undefined && (each.uploads.all.length > 0 || (row.secret === true && each.log.isUsed));
    };
    if ([...this.#kept.values()].some(isInUse)) return;
    this.link.newerBuild = undefined;
    reloadFor(newerBuild);
  }

  #show(id: string | undefined): void {
    const before = this.open;
    if (id === before?.id) return;
    if (id === undefined || before?.closing) this.#list.tidy();
    before?.leave();
    this.open = id === undefined ? undefined : this.#questionnaireFor(id);
    this.#requestView();
    this.changed();
  }

  /** Reuses the state of a questionnaire that still waits, with its last view and its unfinished uploads. */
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

  hasUploads(id: string): boolean {
    return Boolean(this.#kept.get(id)?.uploads.all.length);
  }

  #requestView(): void {
    const { open, link } = this;
    clearTimeout(this.#givingUp);
    if (open?.isConnected || open?.closing?.pending) return;
    link.socket?.request("waiting/open", { id: open?.id }).catch(() => open && this.#findEnding(open));
  }

  /** Looks up how a questionnaire ended, since this page may have been offline or closed at the time. */
  async #findEnding(open: OpenQuestionnaire): Promise<void> {
    const [past] = (await this.past.search({ id: open.id, limit: 1 }))?.items ?? [];
    if (!this.link.socket || open.isConnected) return;
    // The ending of an earlier run says nothing of the one that this page showed.
    const found = past && past.askedAt >= (open.askedAt ?? 0) ? past : undefined;
    if (open.result && open.result.details.ending !== "interrupted") {
      if (found) open.followDelivery(found);
      return this.changed();
    }
    const { ending = "pending", answeredOn } = found?.details ?? {};
    const giveUp = (): void => {
      if (this.link.socket && !open.isConnected && !open.closing) open.closed({});
      this.changed();
    };
    const hasEnded = ending !== "pending" && ending !== "interrupted";
    if (hasEnded && open.closing?.ending !== ending) open.closed({ ending, answeredOn });
    if (found) open.ended(found);
    open.asker ??= found?.asker;
    if (!open.closing && open === this.open) this.#givingUp = setTimeout(giveUp, open.view ? COMES_BACK_MS : 0);
    this.changed();
  }

  #followJournal({ id, isTaken }: Params<"journal/changed">): void {
    const { open } = this;
    if (open?.id === id && !open.isConnected) open.isTaken = isTaken ?? open.isTaken;
    if (open?.closing && !open.closing.pending) void this.#findEnding(open);
    void this.past.load();
    this.changed();
  }

  #followLink(): void {
    this.open?.disconnected();
    // Without a connection, the page would not hear that a warning is over.
    if (this.link.status !== "online") this.warnings = [];
    if (this.link.status === "online") {
      this.pairing = undefined;
      this.#requestView();
      void this.past.load();
    } else if (this.link.status === "unpaired" && savedToken() === undefined) {
      this.#list.forget();
      this.past.clear();
    }
    this.notifyMe.followLink();
    this.changed();
  }

  #followList(changes: Params<"waiting/changed">): void {
    const { rows: before, open } = this;
    this.link.hear();
    const arrivals = this.#list.follow(changes, this.link.status !== "online");
    const [first, second] = arrivals.filter((row) => !isReply(row));
    this.notifyMe.followList(before ? arrivals : []);
    // A lone question opens when the page loads, since the person has come for it. After that, nothing opens by itself.
    if (!before && first && !second && location.hash === "") location.hash = questionLink(first.id);
    const closing = changes.gone.find(({ id }) => id === open?.id);
    if (open && closing && (closing.ending || !open.closing) && !open.closing?.ending) {
      open.closed(closing);
      void this.#findEnding(open);
    }
    // The open questionnaire is listed again, as after its agent's restart. If it had ended, this is a new run of it.
    const isBack = open && !open.isConnected && arrivals.some(({ id }) => id === open.id);
    if (isBack && (open.closing?.ending ?? "interrupted") !== "interrupted") this.openAgain(open.id);
    else if (isBack) this.#requestView();
    // A question that arrives may be one that was missed.
    if (changes.gone.length > 0 || (arrivals.length > 0 && this.past.missed.total > 0)) void this.past.load();
    this.changed();
  }
}

// Whether and how this device is notified: by Web Push, and on a desktop also at once by an open tab.
import type { Params } from "../../protocol/schemas/methods.ts";
import type { Waiting } from "../../protocol/schemas/waiting.ts";
import { ServerRefusal } from "../link/pairing.ts";
import type { ServerLink } from "../link/server-link.ts";
import { installedWorker, installWorker, listenToWorker, tellWorker } from "../link/service-worker.ts";
import { needsHomeScreen } from "./home-screen.ts";
import { type PushOffer, prepareOffer, subscribe, unsubscribe } from "./subscription.ts";
import { canTabNotify, closeInTabUnless, noticeOfArrivals, showInTab } from "./tab-notices.ts";

/** "on" or "off". With no choice, a desktop that has the permission gets the tab's notifications and no pushes. */
const CHOICE_KEY = "ask-sidecar notify";
/** WebKit closes no notification that is younger than 30 seconds. */
const CLOSE_AGAIN_MS = 31_000;

const BLOCKED = "Notifications are not allowed for this page. Allow them in the browser's settings, and try again.";
const UNREACHED = "The computer can't be reached, so notifications are not on. Try again when the page is online.";
const NO_PUSH_SERVICE = "This browser could not subscribe to its push service.";
const ONLY_IN_TAB = "You are notified only while this page is open in a tab.";

const choice = (): string | null => localStorage.getItem(CHOICE_KEY);
const isGranted = (): boolean => window.Notification?.permission === "granted";
const isWanted = (): boolean => choice() === "on" && isGranted();
const hasPush = "PushManager" in window && "Notification" in window && "serviceWorker" in navigator;

interface NotifiedPage {
  link: ServerLink;
  readonly waiting: Waiting[];
  changed(): void;
  warn(warning: Params<"warning">): void;
  openTapped(ids: string[]): void;
}

export class NotifyMe {
  readonly #page: NotifiedPage;
  /** Unknown until the page has been online. */
  #push: "unknown" | "subscribing" | "subscribed" | "none" = "unknown";
  #offer: PushOffer | undefined;
  #complaint = "";
  #listedIds: string | undefined;
  #closingAgain: number | undefined;

  constructor(page: NotifiedPage) {
    this.#page = page;
    listenToWorker((message) => (message.kind === "tapped" ? page.openTapped(message.ids) : this.#closeStale()));
    document.addEventListener("visibilitychange", () => document.hidden || this.#closeStale());
    addEventListener("storage", ({ key }) => key === CHOICE_KEY && page.link.socket && this.followLink());
  }

  get status(): "unavailable" | "off" | "subscribing" | "on" {
    if (!hasPush && !canTabNotify() && !needsHomeScreen) return "unavailable";
    if (this.#push === "subscribing") return "subscribing";
    return isWanted() && (canTabNotify() || this.#push !== "none") ? "on" : "off";
  }

  /** A phone is of little use without pushes, so it invites the person until they have them or say no. */
  get invites(): boolean {
    const isDeclined = choice() === "off" || (!needsHomeScreen && window.Notification?.permission === "denied");
    return ["off", "subscribing"].includes(this.status) && !canTabNotify() && !isDeclined;
  }

  /** Call this during the tap. */
  async turnOn(): Promise<void> {
    this.#complain("");
    if (needsHomeScreen) {
      localStorage.removeItem(CHOICE_KEY);
      return this.#page.changed();
    }
    const offer = this.#offer;
    const asking = offer ? subscribe(offer) : Notification.requestPermission();
    this.#setPush("subscribing");
    const failure = await asking.then(
      () => undefined,
      (error: unknown) => error,
    );
    // A browser with no push service may fail before it asks, and its tab can still notify.
    const wasAsked = failure instanceof DOMException && failure.name === "NotAllowedError";
    if (failure && !wasAsked && canTabNotify()) await Notification.requestPermission();
    if (isGranted()) localStorage.setItem(CHOICE_KEY, "on");
    if (failure || !isGranted()) this.#setPush("none");
    if (!isGranted()) return this.#complain(BLOCKED);
    // Renewing checks the new subscription, or makes it if the tap came before the server's key.
    const fault = failure ?? (await this.#renew());
    if (fault) this.#complain(reasonOf(fault));
  }

  async turnOff(): Promise<void> {
    localStorage.setItem(CHOICE_KEY, "off");
    this.#complain("");
    await this.#end();
  }

  /** Call this when the link's status has changed. */
  followLink(): void {
    const { status } = this.#page.link;
    this.#listedIds = undefined;
    if (status === "online" && this.#push !== "subscribing") void this.#renew();
    if (status !== "unpaired") return;
    // Whoever pairs this browser next decides again.
    localStorage.removeItem(CHOICE_KEY);
    this.#offer = undefined;
    void this.#end().then(installWorker);
  }

  followList(arrivals: Waiting[]): void {
    if (!isGranted() || choice() === "off") return;
    const ids = `${this.#page.waiting.map(({ id }) => id)}`;
    if (ids !== this.#listedIds) {
      this.#listedIds = ids;
      this.#sendList();
      clearTimeout(this.#closingAgain);
      this.#closingAgain = setTimeout(() => this.#closeStale(), CLOSE_AGAIN_MS);
    }
    const notice = canTabNotify() && !document.hasFocus() && noticeOfArrivals(arrivals);
    if (!notice) return;
    // Only the worker knows whether a push has announced the same question.
    if (isWanted() && this.#push !== "none") tellWorker({ kind: "show", notice });
    else showInTab(notice, (tapped) => this.#page.openTapped(tapped));
  }

  #sendList(): void {
    const ids = this.#page.waiting.map(({ id }) => id);
    closeInTabUnless(ids);
    if (choice() === "on") tellWorker({ kind: "list", ids });
  }

  /** A socket may be dead yet look open, and its old list would close a live notification. A ping rules that out. */
  #closeStale(): void {
    if (this.#listedIds === undefined) return;
    this.#page.link.socket?.request("ping", {}).then(
      () => this.#sendList(),
      () => {},
    );
  }

  /** Brings the browser's and the server's subscription in line with the choice. Resolves with an error, if any. */
  async #renew(): Promise<unknown> {
    const renew = async (manager: PushManager): Promise<void> => {
      const offer = await prepareOffer(manager);
      this.#offer = offer;
      if (isWanted() && !offer.endpoint) await subscribe(offer);
      if (!isWanted() && offer.endpoint) await unsubscribe(manager, true);
    };
    try {
      const manager = (await installWorker())?.pushManager;
      if (!manager) throw new DOMException("", "NotSupportedError");
      // Two tabs would each end the subscription that the other has just made.
      await navigator.locks.request(CHOICE_KEY, () => renew(manager));
      this.#setPush(isWanted() ? "subscribed" : "none");
      return undefined;
    } catch (error) {
      // A connection that drops again says nothing of a subscription.
      if (!isUnreached(error) || this.#push === "subscribing") this.#setPush("none");
      return error;
    }
  }

  async #end(): Promise<void> {
    this.#setPush("none");
    closeInTabUnless([]);
    tellWorker({ kind: "closeAll" });
    await unsubscribe((await installedWorker())?.pushManager, this.#page.link.status !== "unpaired");
  }

  #setPush(push: "subscribing" | "subscribed" | "none"): void {
    this.#push = push;
    this.#page.changed();
  }

  #complain(message: string): void {
    this.#page.warn({ message: this.#complaint, isOver: true });
    this.#complaint = message;
    if (message) this.#page.warn({ message });
  }
}

/** The Push API throws a `DOMException`. So does a request that times out. */
const isUnreached = (error: unknown): boolean =>
  error instanceof DOMException ? error.name === "TimeoutError" : !(error instanceof ServerRefusal);

function reasonOf(error: unknown): string {
  if (isUnreached(error)) return UNREACHED;
  const cause = error instanceof ServerRefusal ? error.message : NO_PUSH_SERVICE;
  return `${cause} ${canTabNotify() ? ONLY_IN_TAB : "Notifications are not on."}`;
}

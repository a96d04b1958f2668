import type { VapidKeys } from "web-push";
import { loadSharedSettings } from "../../../protocol/settings/shared.ts";
import type { NotifySettings } from "../../../protocol/settings/shared-schema.ts";
import type { WebPush } from "../../../protocol/web.ts";
import type { Device } from "../devices.ts";
import { type SendFault, sendPush } from "./send.ts";
import { pushServiceAt } from "./services.ts";
import { hasUnsent, type Notice, type Subscription } from "./subscription.ts";

const RETRY_MS = { first: 1000, longest: 60_000, longestAskedFor: 3_600_000 };
/** A removal is then left for the next question, so that a machine with no network comes to rest. */
const REMOVAL_ATTEMPTS = 8;
/** How many notifications are remembered after their questions have ended. */
const ENDED_NOTICES = 32;
const WITHOUT_TEXT = { title: "An agent asks", body: "A question waits for you." };

export interface OutboxOwner {
  key(): Promise<VapidKeys>;
  isWaiting(id: string): boolean;
  /** The subscription's notices have changed. `fault` is what became of the last push. */
  settled(fault: SendFault | undefined): void;
}

/** One push: the notification to show, and those to remove. */
interface Owed {
  due: Notice | undefined;
  removed: Notice[];
  notify: NotifySettings;
}

const hasEnded = ({ ids }: Notice): boolean => ids.length === 0;

/** Sends what one subscription is owed, one push at a time, and tries again after a fault that may pass. */
export class PushOutbox {
  readonly #subscription: Subscription;
  readonly #device: Device;
  readonly #owner: OutboxOwner;
  readonly #closed = new AbortController();
  #isSending = false;
  #failures = 0;
  #retry: NodeJS.Timeout | undefined;

  constructor(subscription: Subscription, device: Device, owner: OutboxOwner) {
    this.#subscription = subscription;
    this.#device = device;
    this.#owner = owner;
  }

  /** Call it whenever a notice has changed, or a question has come back. */
  flush(): void {
    if (this.#isSending || this.#closed.signal.aborted) return;
    this.#dropNeedless();
    const next = !this.#retry && this.#next();
    if (next) void this.#send(next);
  }

  close(): void {
    this.#closed.abort();
    clearTimeout(this.#retry);
  }

  #keep(isKept: (notice: Notice) => boolean): void {
    this.#subscription.notices = this.#subscription.notices.filter(isKept);
  }

  /** A notification that was never sent needs no removal. */
  #dropNeedless(): void {
    const { notices } = this.#subscription;
    const removable = notices.filter((notice) => hasEnded(notice) && !notice.unsent).slice(-ENDED_NOTICES);
    this.#keep((notice) => !hasEnded(notice) || removable.includes(notice));
    if (this.#subscription.notices.length < notices.length) this.#owner.settled(this.#device.fault);
  }

  /** The settings are read again, since a push may be hours late. */
  #next(): Owed | undefined {
    const { endpoint, notices } = this.#subscription;
    const due = notices.find(({ unsent, ids }) => unsent && ids.some(this.#owner.isWaiting));
    const ended = notices.filter(hasEnded);
    if (!due && ended.length === 0) return undefined;
    const { share, notify } = loadSharedSettings().settings;
    if (!share) return undefined;
    const { takesRemovals } = pushServiceAt(endpoint, this.#device.name);
    if (!takesRemovals) return due && { due, removed: ended, notify };
    // Each removal has a push of its own, for its topic.
    return { due, removed: due ? [] : ended.slice(0, 1), notify };
  }

  async #send({ due, removed, notify }: Owed): Promise<void> {
    const push: WebPush = { version: 1, show: due && shown(due, notify.text), gone: removed.map(({ tag }) => tag) };
    const route = { address: this.#subscription, deviceName: this.#device.name, notify, key: this.#owner.key };
    this.#isSending = true;
    const fault = await sendPush(route, push, this.#closed.signal);
    this.#isSending = false;
    if (this.#closed.signal.aborted) return;
    this.#failures = fault?.mayPass ? this.#failures + 1 : 0;
    if (!fault?.mayPass) {
      this.#keep((notice) => !removed.includes(notice) && !(fault && notice === due));
      if (due) due.unsent = undefined;
    }
    this.#owner.settled(fault);
    if (!fault?.mayPass) return this.flush();
    this.#dropNeedless();
    this.#retryLater(fault);
  }

  #retryLater({ retryAfterMs = 0 }: SendFault): void {
    if (this.#failures >= REMOVAL_ATTEMPTS && !hasUnsent(this.#subscription)) return;
    const pause = Math.min(RETRY_MS.first * 2 ** (this.#failures - 1), RETRY_MS.longest);
    const retry = (): void => {
      this.#retry = undefined;
      this.flush();
    };
    this.#retry = setTimeout(retry, Math.max(pause, Math.min(retryAfterMs, RETRY_MS.longestAskedFor)));
  }
}

function shown({ tag, ids, unsent }: Notice, allowsText: boolean): WebPush["show"] {
  const { title, body } = unsent && (allowsText || !unsent.hasText) ? unsent : WITHOUT_TEXT;
  return { tag, title, body, ids };
}

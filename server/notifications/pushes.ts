import type { Params, Result } from "../../protocol/schemas/methods.ts";
import type { Waiting } from "../../protocol/schemas/waiting.ts";
import type { NotifySettings } from "../../protocol/settings/shared-schema.ts";
import { urlForPhones } from "../../protocol/state-folder/web-announcement.ts";
import type { Entry } from "../journal/format.ts";
import { type PushEvent, testEvent, waitingEvent } from "./event.ts";
import { type Delivery, deliver, targetsIn } from "./targets.ts";
import type { Names } from "./words.ts";

/** However short the wait is set, calls that come together make one push. */
const BURST_MS = 1000;

/** An open ask, as pushes use it. */
interface PushedAsk {
  readonly entry: Entry;
  readonly isPending: boolean;
  readonly waiting: Waiting;
  readonly inNotice: Names;
  readonly readByModel: boolean | undefined;
  readonly pushesAtOnce: boolean | undefined;
  markNotified(): Promise<void>;
}

/** The screens that are targets too, as the page's server and a chat are. */
interface PushedScreens {
  readonly takePushes: boolean;
  push(push: Params<"waiting/push">): void;
}

interface PushesOptions {
  queue: { readonly asks: readonly PushedAsk[] };
  screens(): PushedScreens;
  warn(message: string): void;
  /** Reads the settings again, and resolves once the asks that have arrived are in the queue. */
  catchUp(): void | Promise<void>;
}

/** A question that the person put off needs no push. A question that was asked with `wait: false` still does. */
const needsPush = ({ entry, isPending }: PushedAsk): boolean =>
  !entry.notified && !(isPending && entry.lastLeft !== undefined);

/** Tells each target, once, of what has waited with no input. It holds a timer only while a push is ahead. */
export class Pushes {
  readonly #options: PushesOptions;
  readonly #stopped = new AbortController();
  /** The targets whose last push failed, which the person has been told. */
  readonly #failing = new Set<string>();
  /** For each ask that needs a push: the time since which there has been no input. */
  #quietSince = new Map<PushedAsk, number>();
  #settings: NotifySettings | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(options: PushesOptions) {
    this.#options = options;
  }

  /** None while sharing is off. */
  get settings(): NotifySettings | undefined {
    return this.#settings;
  }

  set settings(settings: NotifySettings | undefined) {
    this.#settings = settings;
    this.follow(false);
  }

  /** Call it when anything has changed. Input on any screen starts every wait again. */
  follow(isInput: boolean): void {
    clearTimeout(this.#timer);
    const { settings } = this;
    if (!settings || this.#stopped.signal.aborted || !this.#hasTarget(settings)) return;
    const now = performance.now();
    const since = (ask: PushedAsk): number => (isInput ? now : (this.#quietSince.get(ask) ?? now));
    this.#quietSince = new Map(this.#options.queue.asks.filter(needsPush).map((ask) => [ask, since(ask)]));
    if (this.#quietSince.size === 0) return;
    const waitMs = Math.max(settings.afterSeconds * 1000, BURST_MS);
    const dueAt = Math.min(...[...this.#quietSince].map(([ask, quiet]) => (ask.pushesAtOnce ? now : quiet + waitMs)));
    this.#timer = setTimeout(() => void this.#push(), Math.max(dueAt - now, 1));
  }

  async test(settings: NotifySettings): Promise<Result<"notify/test">> {
    const event = testEvent(await urlForPhones());
    return { targets: await Promise.all(this.#deliver(settings, event)) };
  }

  /** What is under way is given up, so that the sidecar can exit. */
  stop(): void {
    clearTimeout(this.#timer);
    this.#stopped.abort();
  }

  /**
   * One push covers every ask that needs one. The asks are marked first, so a crash may lose a push but never repeats
   * it.
   */
  async #push(): Promise<void> {
    await this.#options.catchUp();
    clearTimeout(this.#timer);
    const { settings } = this;
    if (!settings || !this.#hasTarget(settings)) return;
    const marked = this.#options.queue.asks.filter(needsPush);
    const [webUrl] = await Promise.all([urlForPhones(), ...marked.map((ask) => ask.markNotified())]);
    const asks = marked.filter((ask) => this.#options.queue.asks.includes(ask));
    if (asks.length === 0) return;
    const event = waitingEvent(asks, settings, webUrl);
    this.#options.screens().push({ title: event.title, body: event.body, ids: asks.map(({ waiting }) => waiting.id) });
    for (const delivery of this.#deliver(settings, event)) void delivery.then((outcome) => this.#report(outcome));
  }

  #hasTarget(settings: NotifySettings): boolean {
    return targetsIn(settings).length > 0 || this.#options.screens().takePushes;
  }

  #deliver(settings: NotifySettings, event: PushEvent): Promise<Delivery>[] {
    return targetsIn(settings).map((target) => deliver(target, event, this.#stopped.signal));
  }

  #report({ name, fault }: Delivery): void {
    if (fault === undefined) this.#failing.delete(name);
    if (fault === undefined || this.#failing.has(name) || this.#stopped.signal.aborted) return;
    this.#failing.add(name);
    this.#options.warn(`notify.${name} failed. ${fault} \`ask-sidecar doctor --notify\` tests it.`);
  }
}

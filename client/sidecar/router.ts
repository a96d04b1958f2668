import { setTimeout as sleep } from "node:timers/promises";
import { isForAutoMode } from "../../protocol/call/queries.ts";
import { readOrRefuse } from "../../protocol/call/read-call.ts";
import { LIMITS } from "../../protocol/constants.ts";
import type { Origin } from "../../protocol/schemas/call.ts";
import type { AskResult } from "../../protocol/schemas/details.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import type { AskTracker } from "./ask-tracker.ts";
import type { OnPending } from "./asker.ts";
import type { DetachableSidecar } from "./detachable-sidecar.ts";
import { Nobody } from "./nobody.ts";
import { findRoute, type Route } from "./route.ts";
import { Sidecar } from "./sidecar.ts";

/** A sidecar that is slow to start must not hold up a turn that may never ask. */
const READY_WAIT_MS = 2000;

interface RouterOptions {
  client: string;
  /** The path of `dist/sidecar.cjs`. */
  script: string;
  /** Whoever drives the host can show dialogs. */
  hasDriver: boolean;
  autoMode: { readonly isOn: boolean };
  asks: AskTracker;
  warn(message: string): void;
  hasScreen(): boolean;
  /** With the host's screen or its driver's dialogs attached. Called only when the route leads there. */
  ownSidecar(): DetachableSidecar;
  /** How the host is named on another's screen. */
  origin(): Origin;
  /** The agent's last message. */
  background(): string | undefined;
}

const isOwn = ({ kind }: Route): boolean => kind === "screen" || kind === "driver";

/** Sends each of a host's asks to whoever answers just then. */
export class Router {
  readonly #options: RouterOptions;
  /** Applies auto mode for a host that has no screen of its own. */
  #screenless: Sidecar | undefined;
  #nobody: Nobody | undefined;
  #lastWarning: string | undefined;
  #isStopped = false;

  constructor(options: RouterOptions) {
    this.#options = options;
  }

  /** Finds who would be asked. When that is the host's own screen, its sidecar is ready afterwards. */
  async prepare(): Promise<Route> {
    const route = await this.#find();
    if (!this.#isStopped && isOwn(route)) {
      const started = this.#options.ownSidecar().start();
      // A sidecar that can't start is reported by the call that needs it.
      await Promise.race([started.catch(() => {}), sleep(READY_WAIT_MS, undefined, { ref: false })]);
    }
    return route;
  }

  /** Only a host that has its own sidecar stays long enough to take a late answer. */
  async ask(given: Params<"ask">, signal: AbortSignal | undefined, onPending?: OnPending): Promise<AskResult> {
    const { asks, autoMode, ownSidecar, origin, background } = this.#options;
    // A reopened or pending call keeps its first asker's name. It gets no background, since the last message is
    // unrelated.
    const params =
      given.reopen || given.pending
        ? { ...given, shownAs: given.origin ? undefined : origin() }
        : { ...given, shownAs: origin(), background: background()?.slice(-LIMITS.backgroundBytes - 1) };
    const route = await this.#find();
    if (isOwn(route) || params.pending) return asks.ask(ownSidecar().sidecar, params, signal, onPending);
    if (autoMode.isOn && !params.reopen && isForAutoMode(readOrRefuse(params.arguments))) {
      return this.#screenlessSidecar().ask(params, signal);
    }
    this.#nobody ??= new Nobody(this.#options);
    return asks.ask("asker" in route ? route.asker : this.#nobody, { ...params, origin: origin() }, signal);
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    await Promise.all([this.#screenless?.stop(), this.#nobody?.stop()]);
  }

  async #find(): Promise<Route> {
    const { client, script, hasScreen, hasDriver, warn } = this.#options;
    const route = await findRoute({ client, script, screen: hasScreen(), driver: hasDriver });
    if (route.warning && route.warning !== this.#lastWarning) warn(route.warning);
    this.#lastWarning = route.warning;
    return route;
  }

  #screenlessSidecar(): Sidecar {
    if (!this.#screenless) {
      const { script, client } = this.#options;
      this.#screenless = new Sidecar({ script, client, presenter: { presents: "nothing" } });
      this.#screenless.configure({ auto: true });
    }
    return this.#screenless;
  }
}

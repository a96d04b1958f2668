import { setTimeout as sleep } from "node:timers/promises";
import type { ExtensionAPI, ExtensionContext } from "@mariozechner/pi-coding-agent";
import type { Asker } from "../client/sidecar/asker.ts";
import { findRoute, type Route } from "../client/sidecar/route.ts";
import { Sidecar } from "../client/sidecar/sidecar.ts";
import { cleanText } from "../protocol/clean-text.ts";
import type { AskResult } from "../protocol/schemas/details.ts";
import type { Params } from "../protocol/schemas/methods.ts";
import { isFailure, nobodyToAsk } from "../protocol/wire/errors.ts";
import { hasTerminal } from "./compat/pi-versions.ts";
import { originOf } from "./origin.ts";
import { PiScreen } from "./screen/pi-screen.ts";
import type { Settings } from "./settings.ts";
import { closeSharedSidecar, currentSharedSidecar, openSharedSidecar, type SharedSidecar } from "./shared-sidecar.ts";
import { append, detailsIn, isAutoOn } from "./transcript/entries.ts";
import type { Records } from "./transcript/records.ts";

/** A sidecar that is slow to start must not hold up a turn that may never ask. */
const READY_WAIT_MS = 2000;

interface Installation {
  pi: ExtensionAPI;
  settings: Settings;
  sidecarScript: string;
  records: Records;
}

/** One session of pi, and the way from it to whoever answers. */
export class Session {
  readonly pi: ExtensionAPI;
  readonly settings: Settings;
  readonly records: Records;
  readonly ctx: ExtensionContext;
  readonly hasTerminal: boolean;
  readonly #script: string;
  readonly #ending = new AbortController();
  readonly #unacknowledged = new Map<string, { asker: Asker; origin: Params<"ask">["origin"] }>();
  readonly #openKeys = new Set<string | undefined>();
  /** Once it aborts, `pi` and `ctx` throw when used. */
  readonly ended = this.#ending.signal;
  #branch = new AbortController();
  #screen: PiScreen | undefined;
  /** Applies auto mode for a session that has no screen of its own. */
  #screenless: Sidecar | undefined;
  #lastRouteWarning: string | undefined;
  #auto = false;

  constructor({ pi, settings, sidecarScript, records }: Installation, ctx: ExtensionContext) {
    this.pi = pi;
    this.settings = settings;
    this.records = records;
    this.ctx = ctx;
    this.#script = sidecarScript;
    this.hasTerminal = hasTerminal(ctx);
    this.#showAuto(isAutoOn(ctx));
  }

  get auto(): boolean {
    return this.#auto;
  }

  /** Aborts when the user leaves this branch of the session. */
  get branchLeft(): AbortSignal {
    return this.#branch.signal;
  }

  setAuto(auto: boolean): void {
    if (auto !== this.#auto) {
      append(this.pi, "ask-user-mode", { auto, session: this.ctx.sessionManager.getSessionId() });
    }
    this.#showAuto(auto);
  }

  followBranch(): void {
    this.#branch.abort();
    this.#branch = new AbortController();
    this.#showAuto(isAutoOn(this.ctx));
  }

  tell(message: string, type: "info" | "warning" = "info"): void {
    if (this.ended.aborted) return;
    if (this.ctx.hasUI) this.ctx.ui.notify(cleanText(message), type);
    else process.stderr.write(`${cleanText(message)}\n`);
  }

  warn(message: string): void {
    this.tell(message, "warning");
  }

  /** Finds who would be asked. When that is this session's own screen, its sidecar is ready afterwards. */
  async prepare(): Promise<Route> {
    const route = await this.#route();
    if (!this.ended.aborted && (route.kind === "screen" || route.kind === "driver")) {
      // A sidecar that can't start is reported by the call that needs it.
      const started = this.#station()
        .start()
        .catch(() => {});
      await Promise.race([started, sleep(READY_WAIT_MS, undefined, { ref: false })]);
    }
    return route;
  }

  isAsking(key: string | undefined): boolean {
    return key !== undefined && this.#openKeys.has(key);
  }

  async ask(params: Params<"ask">, signal: AbortSignal | undefined): Promise<AskResult> {
    const route = await this.#route();
    if (route.kind === "screen" || route.kind === "driver") {
      return this.#askThrough(this.#station().sidecar, params, signal);
    }
    if (this.#auto) {
      try {
        return await this.#screenlessSidecar().ask(params, signal);
      } catch (error) {
        if (!isFailure(error, "nobodyToAsk")) throw error;
      }
    }
    if (!("asker" in route)) throw nobodyToAsk();
    return this.#askThrough(route.asker, { ...params, origin: originOf(this.pi, this.ctx) }, signal);
  }

  /** Tells the sidecar of each result that pi has now stored. */
  async acknowledgeStored(): Promise<void> {
    if (this.#unacknowledged.size === 0) return;
    const results = this.ctx.sessionManager.getBranch().flatMap((entry) => detailsIn(entry) ?? []);
    const stored = results.filter(({ ending }) => ending !== "interrupted").map(({ key }) => key);
    const due = [...this.#unacknowledged].filter(([key]) => stored.includes(key));
    for (const [key] of due) this.#unacknowledged.delete(key);
    await Promise.all(due.map(([key, { asker, origin }]) => asker.acknowledge({ key, origin })));
  }

  async end(quits: boolean): Promise<void> {
    const screen = this.#screen;
    if (screen) currentSharedSidecar()?.detach(screen);
    screen?.clear();
    this.#branch.abort();
    this.#ending.abort();
    await Promise.all([this.#screenless?.stop(), quits && this.ctx.hasUI && closeSharedSidecar()]);
  }

  async #route(): Promise<Route> {
    const { hasUI } = this.ctx;
    // Once this process has a sidecar, the socket in the environment is its own.
    const screen = this.hasTerminal || (hasUI && currentSharedSidecar() !== undefined);
    const route = await findRoute({ client: "pi", screen, driver: hasUI });
    if (route.warning && route.warning !== this.#lastRouteWarning) this.warn(route.warning);
    this.#lastRouteWarning = route.warning;
    return route;
  }

  #station(): SharedSidecar {
    const screen = this.#screen ?? new PiScreen(this);
    const station = openSharedSidecar(this.#script, screen.presenter);
    if (!this.#screen) {
      this.#screen = screen;
      station.sidecar.configure({ auto: this.#auto, timeouts: this.settings.timeouts });
      station.attach(screen);
    }
    return station;
  }

  #screenlessSidecar(): Sidecar {
    if (!this.#screenless) {
      this.#screenless = new Sidecar({ script: this.#script, client: "pi", presenter: { presents: "nothing" } });
      this.#screenless.configure({ auto: true });
    }
    return this.#screenless;
  }

  async #askThrough(asker: Asker, params: Params<"ask">, signal: AbortSignal | undefined): Promise<AskResult> {
    const { key, origin } = params;
    this.#openKeys.add(key);
    const result = await asker.ask(params, signal).finally(() => this.#openKeys.delete(key));
    if (key !== undefined && result.details.ending !== "interrupted") this.#unacknowledged.set(key, { asker, origin });
    return result;
  }

  #showAuto(auto: boolean): void {
    if (auto !== this.#auto) this.ctx.ui.setStatus("ask-user", auto ? "Ask: auto" : undefined);
    this.#auto = auto;
    if (this.ctx.hasUI) currentSharedSidecar()?.sidecar.configure({ auto });
  }
}

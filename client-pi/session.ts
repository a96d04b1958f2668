import { setTimeout as sleep } from "node:timers/promises";
import type { ExtensionAPI, ExtensionContext } from "@mariozechner/pi-coding-agent";
import { cleanText } from "../protocol/clean-text.ts";
import { isFailure, nobodyToAsk } from "../protocol/errors.ts";
import type { Asker } from "../protocol/host/asker.ts";
import { findRung, type Rung } from "../protocol/host/ladder.ts";
import { Sidecar } from "../protocol/host/sidecar.ts";
import type { AskResult } from "../protocol/schemas/details.ts";
import type { Params } from "../protocol/schemas/methods.ts";
import { terminalOf } from "./pi-lines.ts";
import { PiScreen } from "./screen/pi-screen.ts";
import { closeStation, currentStation, openStation, type Station } from "./screen/station.ts";
import type { Settings } from "./settings.ts";
import { originOf } from "./subagents/origin.ts";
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
  #lastRungWarning: string | undefined;
  #auto = false;

  constructor({ pi, settings, sidecarScript, records }: Installation, ctx: ExtensionContext) {
    this.pi = pi;
    this.settings = settings;
    this.records = records;
    this.ctx = ctx;
    this.#script = sidecarScript;
    this.hasTerminal = ctx.hasUI && terminalOf(ctx) !== undefined;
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
  async prepare(): Promise<Rung> {
    const rung = await this.#rung();
    if (!this.ended.aborted && (rung.kind === "screen" || rung.kind === "driver")) {
      // A sidecar that can't start is reported by the call that needs it.
      const started = this.#station()
        .start()
        .catch(() => {});
      await Promise.race([started, sleep(READY_WAIT_MS, undefined, { ref: false })]);
    }
    return rung;
  }

  isAsking(key: string | undefined): boolean {
    return key !== undefined && this.#openKeys.has(key);
  }

  async ask(params: Params<"ask">, signal: AbortSignal | undefined): Promise<AskResult> {
    const rung = await this.#rung();
    if (rung.kind === "screen" || rung.kind === "driver") {
      return this.#askThrough(this.#station().sidecar, params, signal);
    }
    if (this.#auto) {
      try {
        return await this.#screenlessSidecar().ask(params, signal);
      } catch (error) {
        if (!isFailure(error, "nobodyToAsk")) throw error;
      }
    }
    if (!("asker" in rung)) throw nobodyToAsk();
    return this.#askThrough(rung.asker, { ...params, origin: originOf(this.pi, this.ctx) }, signal);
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
    if (screen) currentStation()?.detach(screen);
    screen?.clear();
    this.#branch.abort();
    this.#ending.abort();
    await Promise.all([this.#screenless?.stop(), quits && this.ctx.hasUI && closeStation()]);
  }

  async #rung(): Promise<Rung> {
    const { hasUI } = this.ctx;
    // Once this process has a sidecar, the socket in the environment is its own.
    const screen = this.hasTerminal || (hasUI && currentStation() !== undefined);
    const rung = await findRung({ client: "pi", screen, driver: hasUI });
    if (rung.warning && rung.warning !== this.#lastRungWarning) this.warn(rung.warning);
    this.#lastRungWarning = rung.warning;
    return rung;
  }

  #station(): Station {
    const screen = this.#screen ?? new PiScreen(this);
    const station = openStation(this.#script, screen.presenter);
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
    if (this.ctx.hasUI) currentStation()?.sidecar.configure({ auto });
  }
}

import type { ExtensionAPI, ExtensionContext } from "@mariozechner/pi-coding-agent";
import { AskTracker } from "../client/sidecar/ask-tracker.ts";
import type { DetachableSidecar } from "../client/sidecar/detachable-sidecar.ts";
import { Router } from "../client/sidecar/router.ts";
import { AutoMode } from "./auto-mode.ts";
import { hasTerminal } from "./compat/pi-versions.ts";
import { type Notices, noticesOf } from "./notices.ts";
import { originOf } from "./origin.ts";
import { PiScreen } from "./screen/pi-screen.ts";
import type { Settings } from "./settings.ts";
import type { SharedSidecar } from "./shared-sidecar.ts";
import { lastReply } from "./transcript/last-reply.ts";
import type { Records } from "./transcript/records.ts";

interface SessionOptions {
  pi: ExtensionAPI;
  settings: Settings;
  shared: SharedSidecar;
  records: Records;
}

/** One session of pi, from its start to its end, and the parts that last as long. */
export class Session {
  readonly pi: ExtensionAPI;
  readonly ctx: ExtensionContext;
  readonly settings: Settings;
  readonly records: Records;
  readonly notices: Notices;
  readonly autoMode: AutoMode;
  readonly asks = new AskTracker();
  readonly router: Router;
  readonly hasTerminal: boolean;
  readonly #shared: SharedSidecar;
  readonly #ending = new AbortController();
  /** Once it aborts, `pi` and `ctx` throw when used. */
  readonly ended = this.#ending.signal;
  #branch = new AbortController();
  #screen: PiScreen | undefined;

  constructor({ pi, settings, shared, records }: SessionOptions, ctx: ExtensionContext) {
    this.pi = pi;
    this.ctx = ctx;
    this.settings = settings;
    this.records = records;
    this.#shared = shared;
    this.hasTerminal = hasTerminal(ctx);
    this.notices = noticesOf(ctx, this.ended);
    this.autoMode = new AutoMode(pi, ctx, shared);
    this.router = new Router({
      client: "pi",
      script: shared.script,
      hasDriver: ctx.hasUI,
      autoMode: this.autoMode,
      asks: this.asks,
      warn: this.notices.warn,
      // Once this process has a sidecar, the socket in the environment is its own.
      hasScreen: () => this.hasTerminal || (ctx.hasUI && shared.current !== undefined),
      ownSidecar: () => this.#attachScreen(),
      origin: () => originOf(pi, ctx),
      background: () => lastReply(ctx),
    });
  }

  /** Aborts when the user leaves this branch of the session. */
  get branchLeft(): AbortSignal {
    return this.#branch.signal;
  }

  get isPanelOpen(): boolean {
    return this.#screen?.isPanelOpen ?? false;
  }

  followBranch(): void {
    this.#branch.abort();
    this.#branch = new AbortController();
    this.autoMode.followBranch();
  }

  async end(quits: boolean): Promise<void> {
    if (this.#screen) this.#shared.current?.detach(this.#screen);
    this.#screen?.clear();
    this.#branch.abort();
    this.#ending.abort();
    if (this.ctx.hasUI && !quits) this.#shared.closeOnDowngrade();
    await Promise.all([this.router.stop(), this.ctx.hasUI && quits && this.#shared.close()]);
  }

  #attachScreen(): DetachableSidecar {
    const opened = this.#shared.open();
    if (!this.#screen) {
      const { pi, ctx, settings, notices, records, hasTerminal } = this;
      this.#screen = new PiScreen({ pi, ctx, settings, notices, records, hasTerminal, sidecar: opened.sidecar });
      opened.sidecar.configure({ auto: this.autoMode.isOn, timeouts: settings.timeouts });
      opened.attach(this.#screen);
    }
    return opened;
  }
}

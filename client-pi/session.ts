import type { ExtensionAPI, ExtensionContext } from "@mariozechner/pi-coding-agent";
import { AskTracker } from "../client/sidecar/ask-tracker.ts";
import type { DetachableSidecar } from "../client/sidecar/detachable-sidecar.ts";
import { Router } from "../client/sidecar/router.ts";
import { isFinal } from "../protocol/result/result.ts";
import type { AskResult } from "../protocol/schemas/details.ts";
import { AutoMode } from "./auto-mode.ts";
import { hasTerminal } from "./compat/pi-versions.ts";
import { Outbox } from "./later/outbox.ts";
import { PendingQuestions } from "./later/pending-questions.ts";
import { type Notices, noticesOf } from "./notices.ts";
import { originOf } from "./origin.ts";
import type { ProcessSidecar } from "./process-sidecar.ts";
import { modelAwaits, stillPending } from "./recovery/left-open.ts";
import { PiScreen } from "./screen/pi-screen.ts";
import type { Settings } from "./settings.ts";
import { storedResults } from "./transcript/entries.ts";
import { lastReply } from "./transcript/last-reply.ts";
import type { Records } from "./transcript/records.ts";

interface SessionOptions {
  pi: ExtensionAPI;
  settings: Settings;
  shared: ProcessSidecar;
  records: Records;
  isIdle(ctx: ExtensionContext): boolean;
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
  readonly outbox: Outbox;
  readonly pending: PendingQuestions;
  readonly hasTerminal: boolean;
  readonly #shared: ProcessSidecar;
  readonly #ending = new AbortController();
  /** Once it aborts, `pi` and `ctx` throw when used. */
  readonly ended = this.#ending.signal;
  #branch = new AbortController();
  #screen: PiScreen | undefined;

  constructor({ pi, settings, shared, records, isIdle }: SessionOptions, ctx: ExtensionContext) {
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
    const { toolName } = settings;
    this.outbox = new Outbox({
      pi,
      ctx,
      toolName,
      tell: this.notices.tell,
      isIdle: () => isIdle(ctx),
      sent: () => this.acknowledgeStored(),
    });
    this.pending = new PendingQuestions({
      ctx,
      router: this.router,
      answered: (result) => this.deliver(result),
      warn: this.notices.warn,
    });
  }

  /** Aborts when the user leaves this branch of the session. */
  get branchLeft(): AbortSignal {
    return this.#branch.signal;
  }

  /** None until this session has used its own sidecar. */
  get screen(): PiScreen | undefined {
    return this.#screen;
  }

  /** For a result that no tool call waits for. The model is told of a decline only when it was the one that asked. */
  deliver(result: AskResult, startsTurn: boolean = result.details.ending !== "declined"): void {
    const { details } = result;
    if (!isFinal(details)) return;
    if (details.ending !== "declined" || modelAwaits(this.ctx, details.key)) {
      this.outbox.add(result, startsTurn);
    } else {
      // Another asker's questionnaire was reopened and declined. Its answers may be those given to a script.
      this.records.add(details.origin ? { ...details, readByModel: false } : details, this.notices);
      this.acknowledgeStored();
    }
  }

  acknowledgeStored(): void {
    if (!this.ended.aborted) void this.asks.acknowledge(() => storedResults(this.ctx));
  }

  /** The user aborted the turn that asked under this key. */
  noteCancelled(key: string): void {
    void this.#shared.current?.sidecar.acknowledge({ key, cancelled: true });
  }

  followBranch(): void {
    this.#branch.abort();
    this.#branch = new AbortController();
    this.autoMode.followBranch();
    // The sidecar has each result until it is acknowledged, and gives it again on its own branch.
    this.outbox.clear();
    this.pending.leave(stillPending(this.ctx));
    this.pending.resume();
  }

  async end(quits: boolean): Promise<void> {
    if (this.#screen) this.#shared.current?.detach(this.#screen);
    this.#screen?.clear();
    this.outbox.clear();
    this.pending.leave();
    this.#branch.abort();
    this.#ending.abort();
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

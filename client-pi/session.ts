import type { ExtensionAPI, ExtensionContext } from "@mariozechner/pi-coding-agent";
import type { DetachableSidecar } from "../client/sidecar/detachable-sidecar.ts";
import { Router } from "../client/sidecar/router.ts";
import { isFinal } from "../protocol/result/result.ts";
import type { AskResult } from "../protocol/schemas/details.ts";
import { Outbox } from "./later/outbox.ts";
import { PendingQuestions } from "./later/pending-questions.ts";
import type { ProcessSidecar } from "./process-sidecar.ts";
import { modelAwaits, stillPending } from "./recovery/left-open.ts";
import { PiScreen } from "./screen/pi-screen.ts";
import { SessionContext } from "./session-context.ts";
import type { Settings } from "./settings-schema.ts";
import { lastReply, originOf } from "./transcript/conversation.ts";
import { append, isAutoOn } from "./transcript/entries.ts";
import { ReplyRow } from "./waits/reply-row.ts";

/** One session of pi, from its start to its end, and the parts that last as long. Each part has its own hooks in pi. */
export class Session extends SessionContext {
  readonly shared: ProcessSidecar;
  /** Whether the model's recommendations are taken. The branch stores it, and the status line and the sidecar follow. */
  readonly autoMode = { isOn: false };
  readonly router: Router;
  readonly outbox = new Outbox(this);
  readonly pending: PendingQuestions;
  readonly replyRow: ReplyRow = new ReplyRow(this);
  /** None until this session has used its own sidecar. */
  screen: PiScreen | undefined;
  #branch = new AbortController();

  constructor(pi: ExtensionAPI, ctx: ExtensionContext, settings: Settings, shared: ProcessSidecar) {
    super(pi, ctx, settings);
    this.shared = shared;
    this.#followMode();
    this.router = new Router({
      client: "pi",
      script: shared.script,
      hasDriver: ctx.hasUI,
      autoMode: this.autoMode,
      asks: this.asks,
      warn: this.warn,
      // Once this process has a sidecar, the socket in the environment is its own.
      hasScreen: () => this.hasTerminal || (ctx.hasUI && shared.current !== undefined),
      ownSidecar: () => this.#attachScreen(),
      origin: () => originOf(pi, ctx),
      background: () => lastReply(ctx),
    });
    this.pending = new PendingQuestions(this, this.router, (result) => this.deliver(result));
    pi.on("session_tree", () => this.#followBranch());
    // A result is acknowledged ahead of each long step. If pi died in that step, the result would be listed as missed.
    pi.on("context", this.acknowledgeStored);
    pi.on("message_start", this.acknowledgeStored);
    pi.on("turn_end", this.acknowledgeStored);
    // Any handler on this event makes old pi store the model's message before it runs the tool. The call's key needs
    // that entry.
    pi.on("tool_call", this.acknowledgeStored);
  }

  /** Aborts when the user leaves this branch of the session. */
  get branchLeft(): AbortSignal {
    return this.#branch.signal;
  }

  setAuto(auto: boolean): void {
    const session = this.ctx.sessionManager.getSessionId();
    if (auto !== this.autoMode.isOn) append(this.pi, "ask-user-mode", { auto, session });
    this.#followMode();
  }

  /** For a result that no tool call waits for. The model is told of a decline only when it was the one that asked. */
  deliver(result: AskResult, startsTurn: boolean = result.details.ending !== "declined"): void {
    const { details } = result;
    if (!isFinal(details)) return;
    if (details.ending !== "declined" || modelAwaits(this.ctx, details.key)) {
      this.outbox.add(result, startsTurn);
    } else {
      // Another asker's questionnaire was reopened and declined. Its answers may be those given to a script.
      this.record(details.origin ? { ...details, readByModel: false } : details);
      this.acknowledgeStored();
    }
  }

  async end(quits: boolean): Promise<void> {
    if (this.screen) this.shared.current?.detach(this.screen);
    this.screen?.clear();
    this.outbox.clear();
    this.pending.leave();
    this.#branch.abort();
    this.ending.abort();
    await Promise.all([this.router.stop(), this.ctx.hasUI && quits && this.shared.close()]);
  }

  #followBranch(): void {
    this.#branch.abort();
    this.#branch = new AbortController();
    this.#followMode();
    // The sidecar has each result until it is acknowledged, and gives it again on its own branch.
    this.outbox.clear();
    this.pending.leave(stillPending(this.ctx));
    this.pending.resume();
  }

  #followMode(): void {
    const auto = isAutoOn(this.ctx);
    if (auto !== this.autoMode.isOn) this.ctx.ui.setStatus("ask-user", auto ? "Ask: auto" : undefined);
    this.autoMode.isOn = auto;
    if (this.ctx.hasUI) this.shared.current?.sidecar.configure({ auto });
  }

  #attachScreen(): DetachableSidecar {
    const opened = this.shared.open();
    if (!this.screen) {
      this.screen = new PiScreen(this, opened.sidecar);
      opened.sidecar.configure({ auto: this.autoMode.isOn, timeouts: this.settings.timeouts });
      opened.attach(this.screen);
    }
    return opened;
  }
}

import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import type { OnPending } from "../../client/sidecar/asker.ts";
import type { Router } from "../../client/sidecar/router.ts";
import { isFinal } from "../../protocol/result/result.ts";
import type { AskResult, Details } from "../../protocol/schemas/details.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import { isKeyTaken, messageOf } from "../../protocol/wire/errors.ts";
import { InAnotherPi, keysOfAnotherPi } from "../recovery/another-pi.ts";
import { howToGoOn } from "../recovery/how-to-go-on.ts";
import { stillPending } from "../recovery/left-open.ts";

interface PendingOptions {
  ctx: ExtensionContext;
  router: Router;
  answered(result: AskResult): void;
  warn(message: string): void;
}

interface Followed {
  key: string;
  stop: AbortController;
  /** Its result has come, though the session may not have it yet. */
  hasEnded: boolean;
}

const COMES_BACK = "A question for later is off the screen, with its drafts kept. /ask-user open brings it back.";

/** Keeps an ask open for each pending questionnaire of the branch. Only the session says which those are. */
export class PendingQuestions {
  readonly #options: PendingOptions;
  readonly #followed = new Map<string, Followed>();

  constructor(options: PendingOptions) {
    this.#options = options;
  }

  isOpen(key: string): boolean {
    return this.#followed.get(key)?.hasEnded === false;
  }

  /** Resolves with the result, or with the pending one. From then on, `signal` no longer withdraws the questions. */
  ask(params: Params<"ask">, signal: AbortSignal): Promise<AskResult> {
    const stop = new AbortController();
    const withdraw = (): void => stop.abort();
    if (signal.aborted) withdraw();
    signal.addEventListener("abort", withdraw);
    return new Promise<AskResult>((resolve, reject) => {
      const outcome = this.#send(params, stop.signal, (pending) => {
        if (stop.signal.aborted) return;
        const { key = "" } = pending.details;
        // It joined one that has an ask open already.
        if (this.isOpen(key)) withdraw();
        else this.#follow({ key, stop, hasEnded: false }, outcome);
        resolve(pending);
      });
      outcome.then(resolve, reject);
    }).finally(() => signal.removeEventListener("abort", withdraw));
  }

  /** A tool call carries this one's result. */
  settle(key: string): void {
    const followed = this.#followed.get(key);
    if (followed) followed.hasEnded = true;
  }

  /** Asks again for those that a reload, a crash or a visit to another branch has left without an ask. Returns all. */
  resume(): Details[] {
    const { ctx } = this.#options;
    // Print mode is gone before anybody answers.
    const pending = ctx.hasUI ? stillPending(ctx) : [];
    for (const details of pending) if (!this.#followed.has(details.key ?? "")) this.askAgain(details);
    return pending;
  }

  /** With `reopen`, a result that the model did not get is pending again. */
  askAgain({ key = "", title, description, questions, origin }: Details, reopen?: true): void {
    const stop = new AbortController();
    const params = { arguments: { title, description, questions }, key, origin, pending: true, reopen };
    const outcome = this.#send(params, stop.signal, () => {});
    this.#follow({ key, stop, hasEnded: false }, outcome);
  }

  /** Withdraws all but the open ones among `kept`. */
  leave(kept: Details[] = []): void {
    for (const [key, { stop }] of this.#followed) {
      if (this.isOpen(key) && kept.some((details) => details.key === key)) continue;
      this.#followed.delete(key);
      stop.abort();
    }
  }

  async #send(params: Params<"ask">, signal: AbortSignal, onPending: OnPending): Promise<AskResult> {
    const { ctx, router } = this.#options;
    const refused = keysOfAnotherPi(ctx);
    // Only the person asks again under a refused key, with /ask-user reopen.
    refused.delete(params.key);
    // A key leads elsewhere on a socket than in pi's own sidecar. This takes `pi -c` to what a `pi -p` left.
    const findsDrafts = { pid: process.pid, scope: params.key };
    return router.ask({ ...params, findsDrafts, howToGoOn: howToGoOn(ctx) }, signal, onPending).catch((error) => {
      if (!isKeyTaken(error)) throw error;
      refused.add(params.key);
      throw new InAnotherPi();
    });
  }

  #follow(followed: Followed, outcome: Promise<AskResult>): void {
    const { answered, warn } = this.#options;
    const { key } = followed;
    this.#followed.set(key, followed);
    const isOurs = (): boolean => this.#followed.get(key) === followed && !followed.hasEnded;
    const drop = (message: string): void => {
      this.#followed.delete(key);
      warn(message);
    };
    outcome.then(
      (result) => {
        if (!isOurs()) return;
        if (!isFinal(result.details)) return drop(COMES_BACK);
        followed.hasEnded = true;
        answered(result);
      },
      (error) => isOurs() && drop(error instanceof InAnotherPi ? error.message : `${COMES_BACK} ${messageOf(error)}`),
    );
  }
}

import { dirname, join } from "node:path";
import { type ExtensionContext, getAgentDir } from "@mariozechner/pi-coding-agent";
import type { OnPending } from "../../client/sidecar/asker.ts";
import type { Router } from "../../client/sidecar/router.ts";
import { isFinal } from "../../protocol/result/result.ts";
import type { AskResult, Details } from "../../protocol/schemas/details.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import { shellQuoted } from "../../protocol/shell-quoted.ts";
import { isKeyTaken, messageOf } from "../../protocol/wire/errors.ts";
import { keysOfAnotherPi, stillPending } from "../recovery/left-open.ts";
import type { SessionContext } from "../session-context.ts";

interface Followed {
  stop: AbortController;
  /** The question's result has come, though the session may not have it yet. */
  hasEnded: boolean;
}

const COMES_BACK = "A question for later is off the screen, with its drafts kept. /ask-user open brings it back.";
/** The sidecar refuses an ask with a longer sentence on how to go on. */
const MAX_CHARACTERS = 500;

/** Two pis can have one session open. The sidecar gives each question to the first, and the second leaves it alone. */
export class InAnotherPi extends Error {
  override message =
    "This session's question is open in another pi, or was answered there. " +
    "Go on in that pi or in `ask-sidecar inbox`, or close both and resume the session again.";
}

/** What the person reads beside a missed question of this session. A session with no file can't be resumed. */
function howToGoOn({ sessionManager }: ExtensionContext): string | undefined {
  const file = sessionManager.getSessionFile();
  if (!file) return undefined;
  // Without flags, pi looks for a session only in its own folder for each project.
  const isFound = dirname(dirname(file)) === join(getAgentDir(), "sessions");
  const sentence = isFound
    ? `Run \`pi -c\` in that folder. If you have used another session there since, run \`pi --session ${sessionManager.getSessionId()}\`.`
    : `Run \`pi --session ${shellQuoted(file)}\` in that folder.`;
  return sentence.length <= MAX_CHARACTERS ? sentence : undefined;
}

/** Keeps an ask open for each pending questionnaire of the branch. Only the session says which those are. */
export class PendingQuestions {
  readonly #session: SessionContext;
  readonly #router: Router;
  readonly #answered: (result: AskResult) => void;
  readonly #followed = new Map<string, Followed>();

  constructor(session: SessionContext, router: Router, answered: (result: AskResult) => void) {
    this.#session = session;
    this.#router = router;
    this.#answered = answered;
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
        // The call joined a pending questionnaire that already has an open ask, so this second ask is not needed.
        if (this.isOpen(key)) withdraw();
        else this.#follow(key, stop, outcome);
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

  /**
   * Asks again for each pending questionnaire whose ask was lost to a reload, a crash or a change of branch. Returns
   * all that are pending.
   */
  resume(): Details[] {
    const { ctx } = this.#session;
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
    this.#follow(key, stop, outcome);
  }

  /** Withdraws every pending questionnaire, except those that are in `kept` and still open. */
  leave(kept: Details[] = []): void {
    for (const [key, { stop }] of this.#followed) {
      if (this.isOpen(key) && kept.some((details) => details.key === key)) continue;
      this.#followed.delete(key);
      stop.abort();
    }
  }

  async #send(params: Params<"ask">, signal: AbortSignal, onPending: OnPending): Promise<AskResult> {
    const { ctx } = this.#session;
    const refused = keysOfAnotherPi(ctx);
    // Only the person asks again under a refused key, with /ask-user reopen.
    refused.delete(params.key);
    // The same key names different entries on a socket and in pi's own sidecar. `findsDrafts` lets `pi -c` find what a
    // `pi -p` left.
    const findsDrafts = { pid: process.pid, scope: params.key };
    return this.#router.ask({ ...params, findsDrafts, howToGoOn: howToGoOn(ctx) }, signal, onPending).catch((error) => {
      if (!isKeyTaken(error)) throw error;
      refused.add(params.key);
      throw new InAnotherPi();
    });
  }

  #follow(key: string, stop: AbortController, outcome: Promise<AskResult>): void {
    const followed = { stop, hasEnded: false };
    this.#followed.set(key, followed);
    const isOurs = (): boolean => this.#followed.get(key) === followed && !followed.hasEnded;
    const drop = (message: string): void => {
      this.#followed.delete(key);
      this.#session.warn(message);
    };
    outcome.then(
      (result) => {
        if (!isOurs()) return;
        if (!isFinal(result.details)) return drop(COMES_BACK);
        followed.hasEnded = true;
        this.#answered(result);
      },
      (error) => isOurs() && drop(error instanceof InAnotherPi ? error.message : `${COMES_BACK} ${messageOf(error)}`),
    );
  }
}

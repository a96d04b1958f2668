import { type Asker, acknowledgeSoon } from "../../client/sidecar/asker.ts";
import type { SocketAsker } from "../../client/sidecar/socket-asker.ts";
import { sameQuestions } from "../../protocol/call/queries.ts";
import { isFinal } from "../../protocol/result/result.ts";
import type { AskResult, Details } from "../../protocol/schemas/details.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import type { ToolCall } from "./client-forms.ts";

type AnyAsker = Asker & Partial<Pick<SocketAsker, "abandon">>;

/** Each call waits for this. Otherwise a repeated call would take an unacknowledged result's answers as its drafts. */
let acknowledging: Promise<unknown> = Promise.resolve();

/** Asks in such a way that a repeated call gets the person's drafts back, but never an old result. */
export class Drafts {
  readonly #afterChat: boolean;
  /**
   * An acknowledged call whose answers still return as drafts: it ended in a chat, or the client never took the result.
   */
  #comesBack: { call: ToolCall; details: Details } | undefined;
  #lastAnswered: { call: ToolCall; details: Details } | undefined;

  constructor({ afterChat }: { afterChat: boolean }) {
    this.#afterChat = afterChat;
  }

  async ask(asker: AnyAsker, call: ToolCall, more: Params<"ask">, signal = call.signal): Promise<AskResult> {
    if (this.#lastAnswered?.call.isGivenUp()) this.#comesBack = this.#lastAnswered;
    const { key = `mcp/${crypto.randomUUID()}`, origin } = more;
    const earlier = this.#comesBack?.call.session === call.session ? this.#comesBack?.details : undefined;
    const params = {
      ...more,
      key,
      arguments: call.arguments,
      startsFrom: earlier?.key,
      findsDrafts: { pid: process.pid, scope: call.session },
      process: more.process ?? { pid: process.ppid, session: call.session },
      howToGoOn: call.client.howToGoOn(call.session, process.env),
    };
    await acknowledging;
    const result = await asker.ask(params, signal);
    const { details } = result;
    if (!isFinal(details)) return result;
    call.afterResult(() => {
      if (call.isGivenUp()) asker.abandon?.(key);
      else acknowledging = Promise.all([acknowledging, acknowledgeSoon(asker, { key, origin })]).then(() => {});
    });
    this.#lastAnswered = { call, details };
    if (this.#afterChat && details.ending === "redirected") this.#comesBack = this.#lastAnswered;
    else if (earlier && sameQuestions(earlier, details)) this.#comesBack = undefined;
    return result;
  }
}

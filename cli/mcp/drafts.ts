import { askWithDrafts } from "../../client/sidecar/ask-with-drafts.ts";
import type { Asker } from "../../client/sidecar/asker.ts";
import { sameQuestions } from "../../protocol/call/queries.ts";
import { isFinal } from "../../protocol/result/result.ts";
import type { AskResult, Details } from "../../protocol/schemas/details.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import { askerOf, type ToolCall } from "./client-forms.ts";

/** Asks so that the same call again finds what the person wrote, and never a result. */
export class Drafts {
  readonly #afterChat: boolean;
  /** It was acknowledged, and yet its answers come back: after a chat, or because the client never took them. */
  #comesBack: Details | undefined;
  #lastAnswered: { call: ToolCall; details: Details } | undefined;

  constructor({ afterChat }: { afterChat: boolean }) {
    this.#afterChat = afterChat;
  }

  /** Without `keepsDrafts`, the sidecar would return an undelivered result for a key that it knows. */
  async ask(asker: Asker, call: ToolCall, names: Params<"ask">, keepsDrafts = true): Promise<AskResult> {
    if (this.#lastAnswered?.call.isGivenUp()) this.#comesBack = this.#lastAnswered.details;
    const params = { ...names, arguments: call.arguments, startsFrom: this.#comesBack?.key };
    const { signal } = call.request;
    const caller = { identity: askerOf(call), signal, isGivenUp: call.isGivenUp };
    const result = await (keepsDrafts ? askWithDrafts(asker, params, caller) : asker.ask(params, signal));
    const { details } = result;
    if (!isFinal(details)) return result;
    this.#lastAnswered = { call, details };
    if (this.#afterChat && details.ending === "redirected") this.#comesBack = details;
    else if (this.#comesBack && sameQuestions(this.#comesBack, details)) this.#comesBack = undefined;
    return result;
  }
}

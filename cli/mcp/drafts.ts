// MCP has nothing that ties a call to the one that timed out before it, and the server may be a new process by then.
// So a questionnaire's key is made from its call, and the journal is all the memory that is needed.

import { setTimeout as sleep } from "node:timers/promises";
import type { Asker } from "../../client/sidecar/asker.ts";
import { sameQuestions } from "../../protocol/call/queries.ts";
import { readOrRefuse } from "../../protocol/call/read-call.ts";
import { isFinal } from "../../protocol/result/result.ts";
import type { Problem } from "../../protocol/schemas/call.ts";
import type { AskResult, Details } from "../../protocol/schemas/details.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import { digest } from "../../protocol/state-folder/folders.ts";
import { isFailure } from "../../protocol/wire/errors.ts";
import { askerOf, type ToolCall } from "./client-forms.ts";

/** A sidecar that froze just now must not hold back the result. */
const ACKNOWLEDGE_MS = 1500;

type AskParams = Params<"ask">;

const isKeyTaken = (error: unknown): boolean =>
  isFailure(error, "refused") &&
  ((error as { data?: { problems?: Problem[] } }).data?.problems ?? []).some(({ path }) => path === "key");

/** Under the call's first key that is neither open nor delivered. It stays the first until its result is delivered. */
async function askUnderFreeKey(asker: Asker, call: ToolCall, params: AskParams): Promise<AskResult> {
  const { title, description, questions } = readOrRefuse(call.arguments);
  const stem = digest(JSON.stringify([askerOf(call), title, description, questions]));
  for (let repeat = 0; ; repeat++) {
    const key = `mcp/${stem}/${repeat}`;
    try {
      const result = await asker.ask({ ...params, key, draftsOnly: true }, call.request.signal);
      if (isFinal(result.details) && !call.isGivenUp()) {
        const acknowledged = asker.acknowledge({ key, origin: params.origin });
        await Promise.race([acknowledged, sleep(ACKNOWLEDGE_MS, undefined, { ref: false })]);
      }
      return result;
    } catch (error) {
      if (!isKeyTaken(error)) throw error;
    }
  }
}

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
  async ask(asker: Asker, call: ToolCall, names: AskParams, keepsDrafts = true): Promise<AskResult> {
    if (this.#lastAnswered?.call.isGivenUp()) this.#comesBack = this.#lastAnswered.details;
    const params = { ...names, arguments: call.arguments, startsFrom: this.#comesBack?.key };
    const result = await (keepsDrafts ? askUnderFreeKey(asker, call, params) : asker.ask(params, call.request.signal));
    const { details } = result;
    if (!isFinal(details)) return result;
    this.#lastAnswered = { call, details };
    if (this.#afterChat && details.ending === "redirected") this.#comesBack = details;
    else if (this.#comesBack && sameQuestions(this.#comesBack, details)) this.#comesBack = undefined;
    return result;
  }
}

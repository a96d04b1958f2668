// For an asker that has nothing to tie a call to the one that was cut off before it, and may be a new process by then.
// The questionnaire's key is made from its call, so the journal is all the memory that is needed.

import { setTimeout as sleep } from "node:timers/promises";
import { readOrRefuse } from "../../protocol/call/read-call.ts";
import { isFinal } from "../../protocol/result/result.ts";
import type { Problem } from "../../protocol/schemas/call.ts";
import type { AskResult } from "../../protocol/schemas/details.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import { digest } from "../../protocol/state-folder/folders.ts";
import { isFailure } from "../../protocol/wire/errors.ts";
import type { Asker } from "./asker.ts";

/** A sidecar that froze just now must not hold back the result. */
const ACKNOWLEDGE_MS = 1500;

interface Caller {
  /** Only a call with the same one gets the drafts. */
  identity: unknown;
  signal: AbortSignal;
  /** Whether a result would now reach nobody. */
  isGivenUp(): boolean;
}

const isKeyTaken = (error: unknown): boolean =>
  isFailure(error, "refused") &&
  ((error as { data?: { problems?: Problem[] } }).data?.problems ?? []).some(({ path }) => path === "key");

/** Under the call's first key that is neither open nor delivered. It stays the first until its result is delivered. */
export async function askWithDrafts(
  asker: Asker,
  params: Params<"ask">,
  { identity, signal, isGivenUp }: Caller,
): Promise<AskResult> {
  const { title, description, questions } = readOrRefuse(params.arguments);
  const stem = digest(JSON.stringify([identity, title, description, questions]));
  for (let repeat = 0; ; repeat++) {
    const key = `call/${stem}/${repeat}`;
    try {
      const result = await asker.ask({ ...params, key, draftsOnly: true }, signal);
      if (isFinal(result.details) && !isGivenUp()) {
        const acknowledged = asker.acknowledge({ key, origin: params.origin });
        await Promise.race([acknowledged, sleep(ACKNOWLEDGE_MS, undefined, { ref: false })]);
      }
      return result;
    } catch (error) {
      if (!isKeyTaken(error)) throw error;
    }
  }
}

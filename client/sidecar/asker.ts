import { setTimeout as sleep } from "node:timers/promises";
import { readOrRefuse } from "../../protocol/call/read-call.ts";
import { READ_CALL_BYTES } from "../../protocol/call/size.ts";
import { interruptedResult } from "../../protocol/result/result.ts";
import type { AskResult } from "../../protocol/schemas/details.ts";
import type { Params, Result } from "../../protocol/schemas/methods.ts";
import { ownSystem } from "../../protocol/state-folder/process-terminal.ts";

const GRACE_MS = 1500;

/**
 * The reason of an abort when the person cancelled the question. It is then listed as missed only if it holds their
 * text.
 */
export const BY_THE_PERSON = "by the person";

/** For an asker that can go on without the answers. It gets what the model is told meanwhile. */
export type OnPending = (result: AskResult) => void;

/** The asking half of the protocol, on a host's own sidecar or on another's socket. */
export interface Asker {
  /** An abort resolves the ask as interrupted. `onPending` is called only if the ask takes a late answer. */
  ask(params: Params<"ask">, signal?: AbortSignal, onPending?: OnPending): Promise<AskResult>;
  /** Never rejects: an unacknowledged result is only kept for longer. */
  acknowledge(params: Params<"ask/ack">): Promise<void>;
}

/** A call too big or deep for a frame would cost the connection, so it is read here instead. */
function sendable(call: unknown): unknown {
  try {
    if ((JSON.stringify(call) ?? "").length <= READ_CALL_BYTES) return call;
  } catch {
    // Nested too deeply to serialise.
  }
  return readOrRefuse(call);
}

/** A sidecar that froze just now must not hold up the asker. */
export const acknowledgeSoon = (asker: Asker, params: Params<"ask/ack">): Promise<void> =>
  Promise.race([asker.acknowledge(params), sleep(GRACE_MS, undefined, { ref: false })]);

/**
 * What every asker does around its attempts. It always sends a key, since that is how a questionnaire is found again
 * after a crash, and it gets out on an abort even when the sidecar is frozen.
 */
export async function askWithKey(
  asker: Asker,
  params: Params<"ask">,
  signal: AbortSignal | undefined,
  attempts: (params: Params<"ask"> & { key: string }, withdrawn: AbortSignal) => Promise<AskResult>,
): Promise<Result<"ask">> {
  const key = params.key ?? crypto.randomUUID();
  const where = { pid: process.pid, system: ownSystem(), ...params.process };
  const keyed = { ...params, key, arguments: sendable(params.arguments), process: where };
  let timer: NodeJS.Timeout | undefined;
  let giveUpSoon = (): void => {};
  const gaveUp = new Promise<undefined>((resolve) => {
    giveUpSoon = () => {
      timer ??= setTimeout(resolve, GRACE_MS, undefined);
    };
  });
  const withdrawn = new AbortController();
  function withdraw(): void {
    giveUpSoon();
    if (signal?.reason !== BY_THE_PERSON) withdrawn.abort();
    // The sidecar is told first, so that the question is not listed as missed even for a moment.
    else void asker.acknowledge({ key, origin: params.origin, cancelled: true }).then(() => withdrawn.abort());
  }
  if (signal?.aborted) {
    withdrawn.abort();
    giveUpSoon();
  }
  signal?.addEventListener("abort", withdraw);
  try {
    const result = await Promise.race([attempts(keyed, withdrawn.signal), gaveUp]);
    if (result && params.key === undefined) await acknowledgeSoon(asker, { key, origin: params.origin });
    return result ?? interruptedResult(keyed.arguments, key);
  } catch (error) {
    if (signal?.aborted) return interruptedResult(keyed.arguments, key);
    throw error;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", withdraw);
  }
}

// Tracks which tool calls a client still waits for. MCP's only sign is a cancellation, which clients use differently.
import { isDeepStrictEqual } from "node:util";
import { BY_THE_PERSON } from "../../client/sidecar/asker.ts";
import { readCall } from "../../protocol/call/read-call.ts";
import { TIME_TO_READ_MS } from "../../protocol/constants.ts";
import type { ToolCall } from "./client-forms.ts";

type Arrival = Pick<ToolCall, "arguments" | "request" | "client" | "session">;

interface OpenCall {
  call: ToolCall;
  /** The call's questions, for recognising a repeat. Set only for a client that does not report Esc. */
  questions: string | undefined;
  arrivedAt: number;
  givenUp: AbortController;
  ended: Promise<unknown>;
}

function questionsOf({ arguments: raw, client }: Arrival): string | undefined {
  const reading = client.isSilentOnEsc ? readCall(raw) : undefined;
  return reading?.kind === "call" ? JSON.stringify(reading.call.questions) : undefined;
}

/**
 * Runs the listener once the result is on stdout. The SDK writes a result in the same turn of the event loop that it
 * gets it.
 */
const afterWriting = (listener: () => void): void => void setImmediate(() => process.stdout.write("", listener));

export class OpenCalls {
  readonly #open = new Set<OpenCall>();
  readonly #cancelledIds = new Set<unknown>();

  /** Records each cancellation, because the SDK ignores one that arrives after the result was sent. */
  noteCancellation(requestId: unknown): void {
    this.#cancelledIds.add(requestId);
  }

  async run<Result>(arrival: Arrival, answer: (call: ToolCall) => Promise<Result>): Promise<Result> {
    const { request, client } = arrival;
    const givenUp = new AbortController();
    const giveUp = (): void => givenUp.abort(request.signal.reason === client.reasonForEsc ? BY_THE_PERSON : undefined);
    if (request.signal.aborted) giveUp();
    request.signal.addEventListener("abort", giveUp);
    const listeners: (() => void)[] = [];
    const call: ToolCall = {
      ...arrival,
      signal: givenUp.signal,
      isGivenUp: () => givenUp.signal.aborted || (client.cancelsOnlyLostCalls && this.#cancelledIds.has(request.id)),
      hasTwin: () =>
        [...this.#open].some((it) => it.call !== call && isDeepStrictEqual(it.call.arguments, call.arguments)),
      afterResult: (listener) => void listeners.push(listener),
    };
    const [questions, arrivedAt] = [questionsOf(arrival), performance.now()];
    const ended = this.#endEarlier(questions, arrivedAt).then(() => answer(call));
    const open = { call, questions, arrivedAt, givenUp, ended };
    this.#open.add(open);
    try {
      return await ended;
    } finally {
      this.#open.delete(open);
      for (const listener of listeners) afterWriting(listener);
    }
  }

  /**
   * A client that is silent about Esc shows that it has left a call only by making it again. The calls of one message
   * come together, sooner than a person could press Esc and write another prompt.
   */
  async #endEarlier(questions: string | undefined, now: number): Promise<void> {
    if (questions === undefined) return;
    const left = [...this.#open].filter(
      (open) => open.questions === questions && now - open.arrivedAt > TIME_TO_READ_MS,
    );
    for (const { givenUp } of left) givenUp.abort(BY_THE_PERSON);
    // The sidecar gives the drafts only of a call that has ended.
    await Promise.allSettled(left.map(({ ended }) => ended));
  }
}

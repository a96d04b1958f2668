import type { Readable, Writable } from "node:stream";
import {
  createMessageConnection,
  type DataCallback,
  Event,
  type Message,
  type MessageConnection,
  ResponseError,
} from "vscode-jsonrpc/node";
import { LIMITS } from "../constants.ts";
import { isRecord } from "../plain-data.ts";
import { ErrorCode, messageOf } from "./errors.ts";
import { readFrames, writeFrame } from "./frames.ts";
import { trace, traceFile } from "./trace.ts";
import { messageFields, type TracedMessage } from "./trace-fields.ts";

export interface Streams {
  input: Readable;
  output: Writable;
  /** Defaults to no limit: a host trusts its sidecar, whose results may outgrow the call. */
  maxFrameBytes?: number;
}

/** A sidecar that serves such streams. */
export interface Serving {
  /** Resolves once the host has left and every asker has been told. */
  finished: Promise<void>;
  /** Saves drafts and removes the sockets, at once. For the process's exit, whatever caused it. */
  cleanUp(): void;
}

/** The two ends of a connection. Every peer of a sidecar counts as "host", even an asker on the socket. */
export type End = "host" | "sidecar";

type Outgoing = TracedMessage & { jsonrpc: string; method?: string };
type Id = string | number;
const isId = (value: unknown): value is Id => typeof value === "string" || typeof value === "number";

/**
 * vscode-jsonrpc requires these events of a reader and a writer. They are unused, since `onEnd` reports every ending.
 */
const SILENT = { onError: Event.None, onClose: Event.None, onPartialMessage: Event.None, end() {}, dispose() {} };

/** A misshapen reply must fail its request, which would otherwise wait for ever. */
function outcomeOf(reply: Record<string, unknown>): Pick<TracedMessage, "result" | "error"> {
  const { result, error = null } = reply;
  if (error === null && result !== undefined) return { result };
  const { code, message, data } = isRecord(error) ? error : { code: null, message: error, data: undefined };
  const readable = {
    code: typeof code === "number" ? code : ErrorCode.invalidRequest,
    message: typeof message === "string" ? message : "The reply has neither a `result` nor an error message.",
    data,
  };
  return { error: readable };
}

/** The sidecar closes a connection on a frame past its limit, so a host sends none. */
function bodyOf(message: Outgoing, end: End): { body: string } | { fault: string } {
  try {
    const body = JSON.stringify(message);
    const bytes = end === "host" ? Buffer.byteLength(body) : 0;
    if (bytes <= LIMITS.frameBytes) return { body };
    return { fault: `it is ${bytes} bytes, which is past the limit of ${LIMITS.frameBytes}. Shorten the text` };
  } catch (error) {
    return { fault: `it is not valid JSON (${messageOf(error)})` };
  }
}

function traceMessage(event: string, method: string | undefined, message: TracedMessage, body = ""): void {
  // The heartbeat would push all else out of the trace.
  if (traceFile() === undefined || method === "ping") return;
  trace(event, { ...messageFields(method, message, event !== "in"), bytes: Buffer.byteLength(body) || undefined });
}

/**
 * What `sendRequest` resolves with, even for an error. Only vscode-jsonrpc knows which request a reply belongs to, so
 * the reply is traced once it has got there.
 */
export interface ReceivedReply extends TracedMessage {
  /** Absent if the request could not be sent, and the reply was made here. */
  body?: string;
}

/** Traces the reply, and gives its result or throws its error. */
export function resultIn(reply: ReceivedReply, method: string): unknown {
  const { body, result, error } = reply;
  if (body !== undefined) traceMessage("in", method, reply, body);
  if (error) throw new ResponseError(error.code, error.message, error.data);
  return result;
}

/** vscode-jsonrpc on these streams. It is handed only well-formed messages; the rest are answered here. */
export function openTransport(
  { input, output, maxFrameBytes = Number.POSITIVE_INFINITY }: Streams,
  end: End,
  onEnd: (cause: string) => void,
): MessageConnection {
  // The method of each open request of the peer's. vscode-jsonrpc would serve a second request with the same id.
  const unanswered = new Map<Id, string>();
  let dispatch: DataCallback = () => {};

  /** vscode-jsonrpc drops a reply to nothing. Answering that could start an endless exchange of errors. */
  const settle = (reply: ReceivedReply): void => dispatch({ jsonrpc: "2.0", id: reply.id, result: reply } as Message);

  /** Returns why not, when the message can't be a frame. */
  function send(message: Outgoing, method = message.method): string | undefined {
    const encoded = bodyOf(message, end);
    if ("fault" in encoded) return encoded.fault;
    if (!output.writable) return undefined;
    traceMessage("out", method, message, encoded.body);
    if (!writeFrame(output, encoded.body)) {
      output.destroy();
      onEnd("The other end stopped reading.");
    }
    return undefined;
  }

  /** What can't be sent fails the one request that it belongs to, at whichever end waits for it. */
  async function write(message: Outgoing): Promise<void> {
    const { id } = message;
    const isReply = message.method === undefined && isId(id);
    const method = isReply ? unanswered.get(id) : message.method;
    if (isReply) unanswered.delete(id);
    const fault = send(message, method);
    if (fault === undefined) return;
    const subject = isReply ? `The reply to ${method}` : `The ${method} message`;
    const error = { code: ErrorCode.invalidRequest, message: `${subject} was not sent: ${fault}.` };
    const failed = { jsonrpc: "2.0", id, error };
    traceMessage("unsent", method, failed);
    if (isReply) send(failed, method);
    else if (isId(id)) settle(failed);
  }

  const reject = (id: unknown, code: number, message: string): void =>
    void send({ jsonrpc: "2.0", id: isId(id) ? id : null, error: { code, message } });

  function accept(body: string): void {
    let message: unknown;
    try {
      message = JSON.parse(body);
    } catch {
      reject(null, ErrorCode.parse, "The frame's body is not JSON. Is Content-Length its size in bytes?");
      return;
    }
    if (!isRecord(message)) {
      reject(null, ErrorCode.invalidRequest, "Send one JSON-RPC object in each frame. Batches are not supported.");
      return;
    }
    const { id, method, params } = message;
    if (typeof method === "string") traceMessage("in", method, { id, params }, body);
    const mayBeReply = method === undefined && isId(id);
    if (mayBeReply) settle({ id, ...outcomeOf(message), body });
    if (method === undefined && ("result" in message || "error" in message)) return;
    if (typeof method !== "string" || (id !== undefined && !isId(id))) {
      // If the id is one of this end's, the peer would take an error with it for the reply to another request.
      const peersId = mayBeReply && rpc.hasPendingResponse() ? null : id;
      reject(
        peersId,
        ErrorCode.invalidRequest,
        "A message needs a string `method`, and a request a string or number `id`.",
      );
    } else if (method === "$/cancelRequest") {
      // vscode-jsonrpc throws on a cancel without params.
      if (isRecord(params) && isId(params.id)) dispatch({ jsonrpc: "2.0", method, params } as Message);
    } else if (id !== undefined && unanswered.has(id)) {
      reject(null, ErrorCode.invalidRequest, `Request ${id} is still open. Give each request its own id.`);
    } else {
      if (id !== undefined) unanswered.set(id, method);
      dispatch({ jsonrpc: "2.0", id, method, params } as Message);
    }
  }

  function listen(callback: DataCallback): { dispose(): void } {
    dispatch = callback;
    // A sidecar shares its stdout with whatever NODE_OPTIONS or a wrapper prints. A socket is its own.
    const mayHoldStrayOutput = end === "host" && !Object.is(input, output);
    readFrames(input, maxFrameBytes, {
      frame: accept,
      skipped: mayHoldStrayOutput ? (bytes) => trace("stray output", { bytes }) : undefined,
      end(cause) {
        if (cause) reject(null, ErrorCode.parse, cause);
        // Lets the last message be dispatched and answered first.
        setImmediate(onEnd, cause ?? "The other end closed the connection.");
      },
    });
    return SILENT;
  }

  // A failed write (EPIPE) means that the peer is gone, which the input reports after its last frame.
  output.on("error", () => {});
  const rpc = createMessageConnection({ ...SILENT, listen }, { ...SILENT, write });
  return rpc;
}

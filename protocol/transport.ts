import type { Readable, Writable } from "node:stream";
import {
  AbstractMessageReader,
  AbstractMessageWriter,
  type DataCallback,
  Disposable,
  type Message,
  type MessageReader,
  type MessageWriter,
} from "vscode-jsonrpc/node";
import { ErrorCode } from "./errors.ts";
import { readFrames, writeFrame } from "./frames.ts";

export interface Streams {
  input: Readable;
  output: Writable;
  /** Defaults to no limit: a host trusts its sidecar, whose results may outgrow the call. */
  maxFrameBytes?: number;
}

type Id = string | number;
const isId = (value: unknown): value is Id => typeof value === "string" || typeof value === "number";
const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** A misshapen reply must fail its request, which would otherwise wait for ever. */
function outcomeOf(reply: Record<string, unknown>): object {
  const { result, error = null } = reply;
  if (error === null && result !== undefined) return { result };
  const { code, message, data } = isRecord(error) ? error : { code: null, message: error, data: undefined };
  return {
    error: {
      code: typeof code === "number" ? code : ErrorCode.invalidRequest,
      message: typeof message === "string" ? message : "The reply has neither a `result` nor an error message.",
      data,
    },
  };
}

/** The streams as vscode-jsonrpc wants them. It is handed only well-formed messages; the rest are answered here. */
export function openTransport(
  { input, output, maxFrameBytes = Number.POSITIVE_INFINITY }: Streams,
  onEnd: (cause: string) => void,
): { reader: MessageReader; writer: MessageWriter } {
  const unanswered = new Set<Id>();
  const awaited = new Set<Id>();

  function send(message: object): void {
    if (output.writable && !writeFrame(output, message)) {
      output.destroy();
      onEnd("The other end stopped reading.");
    }
  }

  const reject = (id: unknown, code: number, message: string): void =>
    send({ jsonrpc: "2.0", id: isId(id) ? id : null, error: { code, message } });

  function accept(body: string, dispatch: DataCallback): void {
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
    if (method === undefined && isId(id) && awaited.delete(id)) {
      dispatch({ jsonrpc: "2.0", id, ...outcomeOf(message) } as Message);
    } else if (method === undefined && ("result" in message || "error" in message)) {
      // A reply to nothing. Answering it could start an endless exchange of errors.
    } else if (typeof method !== "string" || (id !== undefined && !isId(id))) {
      reject(id, ErrorCode.invalidRequest, "A message needs a string `method`, and a request a string or number `id`.");
    } else if (method === "$/cancelRequest") {
      // vscode-jsonrpc throws on a cancel without params, and remembers an unknown id for ever.
      if (isRecord(params) && isId(params.id) && unanswered.has(params.id)) {
        dispatch({ jsonrpc: "2.0", method, params } as Message);
      }
    } else if (id !== undefined && unanswered.has(id)) {
      reject(null, ErrorCode.invalidRequest, `Request ${id} is still open. Give each request its own id.`);
    } else {
      if (id !== undefined) unanswered.add(id);
      dispatch({ jsonrpc: "2.0", id, method, params } as Message);
    }
  }

  class Reader extends AbstractMessageReader {
    listen(dispatch: DataCallback): Disposable {
      readFrames(input, maxFrameBytes, {
        frame: (body) => accept(body, dispatch),
        end(cause) {
          if (cause) reject(null, ErrorCode.parse, cause);
          // Lets the last message be dispatched and answered first.
          setImmediate(onEnd, cause ?? "The other end closed the connection.");
        },
      });
      return Disposable.create(() => {});
    }
  }

  class Writer extends AbstractMessageWriter {
    async write(message: Message): Promise<void> {
      if ("id" in message && isId(message.id)) {
        if ("method" in message) awaited.add(message.id);
        else unanswered.delete(message.id);
      }
      send(message);
    }
    end(): void {}
  }

  // A failed write (EPIPE) means that the peer is gone, which the input reports after its last frame.
  output.on("error", () => {});
  return { reader: new Reader(), writer: new Writer() };
}

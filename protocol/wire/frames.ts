import type { Readable, Writable } from "node:stream";
import { LIMITS } from "../constants.ts";

const HEADER_END = Buffer.from("\r\n\r\n");
const MAX_HEADER_BYTES = 512;
const HEADER_START = "content-";
const FRAME_START = "Content-Length:";
const NOT_A_FRAME = "Each message must be a `Content-Length: N\\r\\n\\r\\n` header, then N bytes of JSON.";

type Header = { kind: "incomplete" } | { kind: "broken"; cause: string } | { kind: "read"; start: number; end: number };

function readHeader(bytes: Buffer, maxBytes: number): Header {
  const head = bytes.subarray(0, MAX_HEADER_BYTES);
  const end = head.indexOf(HEADER_END);
  if (end < 0) {
    const text = head.toString("latin1").toLowerCase();
    const couldBeHeader = HEADER_START.startsWith(text.slice(0, HEADER_START.length)) && !/[^\r]\n/.test(text);
    return couldBeHeader && head.length < MAX_HEADER_BYTES
      ? { kind: "incomplete" }
      : { kind: "broken", cause: NOT_A_FRAME };
  }
  const lines = head.toString("latin1", 0, end).split("\r\n");
  const lengths = lines.filter((line) => !/^content-type:.*$/i.test(line));
  const digits = lengths.length === 1 ? /^content-length: *(\d+) *$/i.exec(lengths[0] ?? "")?.[1] : undefined;
  if (digits === undefined) return { kind: "broken", cause: NOT_A_FRAME };
  if (Number(digits) > maxBytes) {
    return { kind: "broken", cause: `A frame of ${digits} bytes is past the limit of ${maxBytes}. Send less.` };
  }
  const start = end + HEADER_END.length;
  return { kind: "read", start, end: start + Number(digits) };
}

interface FrameListener {
  frame(body: string): void;
  /** Comes once, after every whole frame. With a cause, the stream was beyond repair. */
  end(cause?: string): void;
  /** With this, bytes that are no frame are skipped. Without it, they end the stream. */
  skipped?(bytes: number): void;
}

/**
 * Delivers one frame for each turn of the event loop, and pauses the input meanwhile. vscode-jsonrpc dispatches at
 * that pace, so its queue stays short however fast the peer writes.
 */
export function readFrames(input: Readable, maxBytes: number, listener: FrameListener): void {
  let chunks: Buffer[] = [];
  let size = 0;
  let needed = 1;
  let state: "waiting" | "delivering" | "ended" = "waiting";
  let inputEnded = false;

  function end(cause?: string): void {
    state = "ended";
    chunks = [];
    listener.end(cause);
  }

  function takeFrame(): string | undefined {
    if (size < needed) return undefined;
    let bytes = chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks);
    let header = readHeader(bytes, maxBytes);
    while (listener.skipped && header.kind === "broken" && header.cause === NOT_A_FRAME) {
      const next = bytes.indexOf(FRAME_START, 1);
      // The last bytes may be the first of a header.
      const stray = next < 0 ? Math.max(0, bytes.length - FRAME_START.length) : next;
      if (stray > 0) listener.skipped(stray);
      bytes = bytes.subarray(stray);
      header = next < 0 ? { kind: "incomplete" } : readHeader(bytes, maxBytes);
    }
    chunks = [bytes];
    size = bytes.length;
    if (header.kind === "broken") end(header.cause);
    if (header.kind !== "read") return undefined;
    needed = header.end;
    if (size < needed) return undefined;
    size -= header.end;
    chunks = size > 0 ? [bytes.subarray(header.end)] : [];
    needed = 1;
    return bytes.toString("utf8", header.start, header.end);
  }

  function deliver(): void {
    state = "waiting";
    const body = takeFrame();
    if (body !== undefined) {
      state = "delivering";
      if (size > 0) input.pause();
      listener.frame(body);
      setImmediate(deliver);
    } else if (state === "waiting") {
      if (inputEnded) end();
      else input.resume();
    }
  }

  input.on("data", (chunk: Buffer) => {
    if (state === "ended") return;
    chunks.push(chunk);
    size += chunk.length;
    if (state === "waiting") deliver();
    else input.pause();
  });
  for (const event of ["end", "close", "error"]) {
    input.on(event, () => {
      inputEnded = true;
      if (state === "waiting") deliver();
    });
  }
}

/** Returns false, and writes nothing, when the peer has stopped reading. */
export function writeFrame(output: Writable, body: string): boolean {
  if (output.writableLength > LIMITS.backlogBytes) return false;
  output.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  return true;
}

import { PassThrough } from "node:stream";
import type { WebSocket } from "ws";
import { LIMITS } from "../../protocol/constants.ts";
import { readFrames, writeFrame } from "../../protocol/wire/frames.ts";
import type { Streams } from "../../protocol/wire/transport.ts";
import { WEB_LIMITS } from "./limits.ts";

const PINGS_BEFORE_DROP = 3;
const NOT_TEXT = 1003;

/** Counts pings rather than time, so that a server that was suspended does not blame its pages. */
function dropWhenSilent(socket: WebSocket): void {
  let unanswered = 0;
  const ping = (): void => (unanswered++ < PINGS_BEFORE_DROP ? socket.ping() : socket.terminate());
  const pinging = setInterval(ping, WEB_LIMITS.silentPageMs / (PINGS_BEFORE_DROP + 1));
  socket.on("pong", () => {
    unanswered = 0;
  });
  socket.on("close", () => clearInterval(pinging));
}

/** A WebSocket, with one message in each text frame, as the two streams that a connection speaks over. */
export function streamsOf(socket: WebSocket): Streams {
  const [input, output] = [new PassThrough(), new PassThrough()];
  socket.on("message", (data, isBinary) => {
    if (isBinary) socket.close(NOT_TEXT, "Send each message as JSON in a text frame.");
    if (socket.readyState !== socket.OPEN) return;
    writeFrame(input, data.toString());
    if (input.writableNeedDrain) socket.pause();
  });
  input.on("drain", () => socket.resume());
  socket.on("close", () => input.end());
  readFrames(output, Number.POSITIVE_INFINITY, {
    frame: (body) => (socket.bufferedAmount > LIMITS.backlogBytes ? socket.terminate() : socket.send(body)),
    end: () => socket.close(),
  });
  dropWhenSilent(socket);
  return { input, output };
}

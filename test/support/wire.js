import { createConnection } from "node:net";
import { onCleanUp } from "./cleanup.js";
import { Arrivals, until } from "./until.js";

/** The bytes of a frame around a message, or around any text. */
export function frame(message) {
  const body = typeof message === "string" ? message : JSON.stringify({ jsonrpc: "2.0", ...message });
  return `Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`;
}

/** Raw bytes out, parsed frames in. It shares no code with the connection that it is used to test. */
export function openWire({ input, output }) {
  const messages = new Arrivals(() => `a frame. So far: ${JSON.stringify(messages.all).slice(-2000)}`);
  let bytes = Buffer.alloc(0);
  input.on("data", (chunk) => {
    bytes = Buffer.concat([bytes, chunk]);
    for (;;) {
      const [header, length] = /^Content-Length: (\d+)\r\n\r\n/.exec(bytes.toString("latin1", 0, 64)) ?? [];
      const end = header?.length + Number(length);
      if (!header || bytes.length < end) return;
      messages.add(JSON.parse(bytes.toString("utf8", header.length, end)));
      bytes = bytes.subarray(end);
    }
  });
  for (const stream of [input, output]) stream.on("error", () => {});

  return {
    input,
    output,
    messages: messages.all,
    /** What has arrived and is no whole frame. */
    leftOver: () => bytes.toString(),
    write: (data) => output.write(data),
    send: (message) => output.write(frame(message)),
    /** The oldest message that matches and was not taken before. */
    next: (matches) => messages.next(matches),
    reply: (id) => messages.next((message) => message.id === id && !message.method),
    waitForClose: () => until(() => input.readableEnded || input.destroyed, "the connection to close"),
  };
}

export function socketStreams(path) {
  const socket = createConnection(path);
  onCleanUp(() => void socket.destroy());
  return { input: socket, output: socket };
}

export const openSocketWire = (path) => openWire(socketStreams(path));

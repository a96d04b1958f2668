// A parent or an inbox that is there, and can't be asked.
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { onCleanUp } from "./cleanup.js";
import { makeScratch } from "./scratch.js";
import { frame } from "./wire.js";

export const replying = (reply) => (socket, id) => socket.write(frame({ id, ...reply }));
export const refuses = replying({
  error: { code: -32003, message: "This sidecar (2.0.0) speaks protocol version 2, not 1." },
});
export const speaking = (protocolVersion) =>
  replying({
    result: {
      protocolVersion,
      server: { name: "pi-ask-sidecar", version: `${protocolVersion}.0.0` },
      tool: { name: "ask_user", description: "", inputSchema: {} },
      auto: false,
    },
  });
export const accepts = speaking(2);
export const MISMATCH = /does not speak protocol version 1.*protocol version 2.*same release/;

/** Listens as the parent or the inbox of all that starts in the scratch. */
export async function listenAs(role, onHello) {
  const scratch = makeScratch();
  const path = role === "inbox" ? join(scratch.stateDir, "inbox/inbox.sock") : join(scratch.tmp, "parent/p.sock");
  if (role === "parent") scratch.env.ASK_SIDECAR_SOCKET = path;
  mkdirSync(dirname(path), { mode: 0o700 });
  const server = createServer((socket) => {
    socket.on("error", () => {});
    socket.once("data", (hello) => onHello(socket, Number(/"id":(\d+)/.exec(hello)[1])));
  });
  onCleanUp(() => void server.close());
  await once(server.listen(path), "listening");
  return { scratch, path };
}

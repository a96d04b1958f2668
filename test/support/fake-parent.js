// A parent or an inbox that is there, and can't be asked.
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { FEATURES } from "../../protocol/constants.ts";
import { onCleanUp } from "./cleanup.js";
import { makeScratch } from "./scratch.js";
import { frame } from "./wire.js";

export const replying = (reply) => (socket, id) => socket.write(frame({ id, ...reply }));
export const refuses = replying({
  error: { code: -32003, message: "This sidecar (2.0.0) speaks protocol version 2, not 1." },
});
const welcoming = (protocolVersion, version, features) =>
  replying({
    result: {
      protocolVersion,
      server: { name: "pi-ask-sidecar", version },
      tool: { name: "ask_user", description: "", inputSchema: {} },
      auto: false,
      features,
    },
  });
export const accepts = welcoming(2, "2.0.0", FEATURES);
/** As release 63f4105 does. */
export const lacksFeatures = welcoming(1, "0.1.0", "images secrets screens history later omit draftsOnly".split(" "));
export const MISMATCH = /of another release .*(2\.0\.0|0\.1\.0).*Restart.*same release/;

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

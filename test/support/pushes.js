// The targets of pushes, on loopback, and the settings that name them.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { onCleanUp } from "./cleanup.js";
import { makeScratch } from "./scratch.js";
import { Arrivals } from "./until.js";

export const TOPIC = "topic-hunter2";
/** The shortest wait that there is. */
export const SOON = { afterSeconds: 1 };
export const outlastWaitForPush = () => sleep(SOON.afterSeconds * 1000 + 400);

export const writeSettings = (scratch, settings) => scratch.write("home/.config/ask-sidecar/settings.json", settings);

export function scratchWith(notify, more) {
  const scratch = makeScratch();
  writeSettings(scratch, { notify, ...more });
  return scratch;
}

/** Takes what ntfy would. Each push is its JSON, with `path` and `authorization`. `reply` may be replaced. */
export async function startPushServer(reply = (response) => response.end("{}")) {
  const pushes = Object.assign(new Arrivals("a push"), { reply });
  const server = createServer(async (request, response) => {
    pushes.add({ ...(await json(request)), path: request.url, authorization: request.headers.authorization });
    pushes.reply(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onCleanUp(() => void server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${server.address().port}`;
  return Object.assign(pushes, { origin, ntfy: `${origin}/${TOPIC}` });
}

/** As `ask-sidecar web` does, with this process in its place. */
export const announceWeb = (scratch, url) =>
  scratch.write("state/web/address.json", { version: 1, url, pid: process.pid });

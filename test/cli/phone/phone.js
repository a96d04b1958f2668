import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { runCommand } from "../command.js";
import { pair, send } from "../web/browser.js";

export const phone = (scratch, ...args) => runCommand(scratch, ["phone", ...args]);

function stored({ stateDir }, name) {
  const path = join(stateDir, name);
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined;
}

export const serviceState = (scratch) => stored(scratch, "service/service.json");
export const runningService = (scratch) => stored(scratch, "service/running.json");
export const storedChat = (scratch) => stored(scratch, "telegram/chat.json");
export const storedWeb = (scratch) => stored(scratch, "phone/web.json");
export const pairedCount = (scratch) => stored(scratch, "web/devices.json")?.devices.length ?? 0;

/** Pairs a browser with the service's page, behind whatever tunnel the link names. Resolves with its token. */
export const pairWith = (scratch, link, headers) => pair(runningService(scratch).page, link.split("\n")[0], headers);

/** What Notify me does. */
export async function subscribe(scratch, token, pushes) {
  const [{ page }, headers] = [runningService(scratch), { authorization: `Bearer ${token}` }];
  const { json } = await send(page, "/push", { headers });
  const body = JSON.stringify(await pushes.subscribe(json.publicKey));
  return send(page, "/push", { method: "PUT", headers, body });
}

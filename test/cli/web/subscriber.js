// A paired browser that takes pushes, with a push service on loopback.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { startPushService } from "../../support/push-service.js";
import { scratchWith } from "../../support/pushes.js";
import { startWeb } from "../../support/web.js";
import { codeIn, send, tryCode } from "./browser.js";

export const USER_AGENTS = {
  "Safari on iPhone":
    "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.5 Mobile/15E148 Safari/604.1",
  "Chrome on Android":
    "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/126.0.0.0 Mobile Safari/537.36",
  "Edge on Windows":
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/126.0.0.0 Safari/537.36 Edg/126.0.0.0",
  "Firefox on Mac": "Mozilla/5.0 (Macintosh; Intel Mac OS X 10.15; rv:128.0) Gecko/20100101 Firefox/128.0",
  "Safari on Mac or iPad":
    "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.5 Safari/605.1.15",
  "A browser": "\x1b[31m<b>mine</b>",
};

/** The functions of cli/web/paired-devices.ts then work on this scratch. */
export function enter(scratch) {
  vi.stubEnv("ASK_SIDECAR_STATE_DIR", scratch.stateDir);
  vi.stubEnv("ASK_SIDECAR_CONFIG", join(scratch.root, "home/.config/ask-sidecar/settings.json"));
}

export async function startWithPushService() {
  const service = await startPushService();
  const notify = { afterSeconds: 0, pushService: service.origin };
  const scratch = scratchWith(notify);
  enter(scratch);
  return { service, notify, scratch, web: await startWeb(scratch) };
}

export const shortCodeOf = (web) => /type (\w{4}-\w{4})\./.exec(web.stderr())?.[1];

export const onPush = (web, token, method = "GET", body = undefined) =>
  send(web, "/push", { method, body: JSON.stringify(body), headers: { authorization: `Bearer ${token}` } });

/** Pairs a browser of this name and subscribes it. `next()` resolves with the next push that it gets. */
export async function subscribed({ web, service }, name = "Chrome on Android", code = codeIn(web.link)) {
  const { token } = (await tryCode(web, code, { "user-agent": USER_AGENTS[name] })).json;
  const subscription = await service.subscribe((await onPush(web, token)).json.publicKey);
  expect((await onPush(web, token, "PUT", subscription)).status).toBe(204);
  const isOwn = ({ endpoint }) => endpoint === subscription.endpoint;
  return { token, subscription, next: () => service.next(isOwn), all: () => service.all.filter(isOwn) };
}

export const storedDevices = (scratch) => readFileSync(join(scratch.stateDir, "web/devices.json"), "utf8");

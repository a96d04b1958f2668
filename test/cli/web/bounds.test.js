import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { WEB_LIMITS } from "../../../cli/web/limits.ts";
import { PairingCodes } from "../../../cli/web/pairing-codes.ts";
import { LIMITS } from "../../../protocol/constants.ts";
import { makeScratch } from "../../support/scratch.js";
import { until } from "../../support/until.js";
import { startWeb } from "../../support/web.js";
import {
  codeIn,
  connectAndSend,
  freshLink,
  openPage,
  Page,
  pair,
  pairedPage,
  send,
  tryCode,
  upload,
} from "./browser.js";

test("wrong codes stop pairing until the next link, and never a paired browser", async () => {
  const scratch = makeScratch();
  const web = await startWeb(scratch);
  const [token, unused] = await Promise.all([pair(web), freshLink(scratch)]);
  for (let tried = 0; tried < WEB_LIMITS.wrongCodesInAMinute; tried++) {
    expect((await tryCode(web, `wrong-${tried}`)).status).toBe(403);
    expect(await new Page(web, `wrong-${tried}`).closed).toBe(4401);
  }
  expect((await tryCode(web, codeIn(unused))).status).toBe(429);
  await openPage(web, token);
  await pair(web, await freshLink(scratch));
});

test("only the newest codes are open", () => {
  const codes = new PairingCodes();
  const [oldest, next] = Array.from({ length: WEB_LIMITS.openCodes + 1 }, () => codes.issue().inLink);
  expect(() => codes.redeem(oldest)).toThrow("has expired");
  codes.redeem(next);
});

test("one browser too many unpairs the one that was used longest ago", async () => {
  const scratch = makeScratch();
  const devices = Array.from({ length: WEB_LIMITS.devices }, (_, at) => ({
    hash: `${at}`.padStart(64, "0"),
    usedAt: at === 5 ? 0 : 1000,
  }));
  mkdirSync(join(scratch.stateDir, "web"), { mode: 0o700 });
  const file = scratch.write("state/web/devices.json", { version: 1, devices });
  await pairedPage(await startWeb(scratch));
  expect(JSON.parse(readFileSync(file, "utf8")).devices.slice(0, -1)).toEqual(devices.toSpliced(5, 1));
});

test("a frame that is too large or not text closes its socket, and a long pairing is refused", async () => {
  const web = await startWeb(makeScratch());
  const token = await pair(web);
  const closedBy = async (data) => {
    const page = await new Page(web, token).opened;
    page.socket.send(data);
    return page.closed;
  };
  expect(await closedBy("x".repeat(LIMITS.frameBytes + 1))).toBe(1009);
  expect(await closedBy(Buffer.from("{}"))).toBe(1003);
  const body = JSON.stringify({ code: "x".repeat(WEB_LIMITS.pairingBytes) });
  for (const headers of [{}, { "transfer-encoding": "chunked" }])
    expect((await send(web, "/pair", { body, headers })).status).toBe(413);
  const page = await openPage(web, token);
  const padding = "é".repeat(LIMITS.frameBytes / 4);
  expect(await page.request("ping", { padding })).toMatchObject({ result: null });
});

test("idle connections push each other out, and leave room for a paired browser", async () => {
  const web = await startWeb(makeScratch());
  const open = await pairedPage(web);
  const idle = [];
  for (let count = 0; count < WEB_LIMITS.anonymousConnections + 20; count++) idle.push(await connectAndSend(web));
  await until(() => idle.slice(0, 20).every(({ closed }) => closed));
  expect(idle.at(-1).closed).toBe(false);
  await openPage(web, open.token, { screenId: "tab-2" });
  expect(await open.request("ping")).toMatchObject({ result: null });
});

test("too many pages close the oldest of the browser that has the most", async () => {
  const scratch = makeScratch();
  const web = await startWeb(scratch);
  const [phone, greedy] = await Promise.all([pairedPage(web), freshLink(scratch).then((link) => pair(web, link))]);
  const tabs = [];
  for (let count = 0; count < WEB_LIMITS.pages; count++) tabs.push(await new Page(web, greedy).opened);
  expect(await tabs[0].closed).toBe(1013);
  for (const page of [phone, tabs[1]]) expect(await page.request("ping")).toMatchObject({ result: null });
});

test("only so many uploads run at once, and one that is broken off frees its place", async () => {
  const web = await startWeb(makeScratch());
  const page = await pairedPage(web);
  const head = `Host: localhost\r\nAuthorization: Bearer ${page.token}\r\nContent-Length: 100\r\n\r\n`;
  const start = () => connectAndSend(web, `POST /images?screen=tab-1&id=none&page=0 HTTP/1.1\r\n${head}`);
  const stalled = await Promise.all(Array.from({ length: WEB_LIMITS.uploads }, start));
  const status = async () => (await upload(web, page, "bytes", { id: "none" })).status;
  await until(async () => (await status()) === 429);
  stalled[0].destroy();
  await until(async () => (await status()) === 422);
});

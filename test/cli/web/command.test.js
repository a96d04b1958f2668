import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { announcedWebUrl } from "../../../protocol/state-folder/web-announcement.ts";
import { waitUntilNothingIsLeft } from "../../support/leftovers.js";
import { remove } from "../../support/remove.js";
import { makeScratch, ROOT } from "../../support/scratch.js";
import { until } from "../../support/until.js";
import { startWeb } from "../../support/web.js";
import { inTerminal, runCommand } from "../command.js";
import { freshLink, openPage, Page, pair, pairedPage, SAMPLE_TOKEN } from "./browser.js";

const SAMPLES = join(ROOT, "test/fixtures/web-v1");

const inWebFolder = (scratch, name = "") => join(scratch.stateDir, "web", name);
const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

test("run again, with any flags, it prints a fresh link for the running one; quitting leaves nothing", async () => {
  const scratch = makeScratch();
  const web = await startWeb(scratch);
  expect(web.link).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/#pair=[\w-]{22}$/);
  expect(readJson(inWebFolder(scratch, "address.json"))).toEqual({ version: 1, url: web.url, pid: web.pid });
  const again = await runCommand(scratch, ["web", "--port", "0", "--url", "https://other.example/"]);
  expect(again).toMatchObject({ code: 0, stderr: expect.stringContaining("End it to change its flags.") });
  expect(again.stdout.split("#")[0]).toBe(web.url);
  await pair(web, again.stdout.trim());
  await pair(web);

  web.kill("SIGTERM");
  expect(await web.exited).toMatchObject({ code: 0, stdout: `${web.link}\n` });
  expect(readdirSync(inWebFolder(scratch))).toEqual(["devices.json"]);
  await waitUntilNothingIsLeft(scratch);
});

test("of several that start at once after one was killed, one serves and all print its link", async () => {
  const scratch = makeScratch();
  const killed = await startWeb(scratch);
  killed.kill();
  await killed.exited;
  scratch.write(`state/claims/web.${killed.pid}.0`, "");
  scratch.write(inWebFolder(scratch, "left.upload"), "half an image");
  const runs = await Promise.all([1, 2, 3].map(() => startWeb(scratch)));
  expect(new Set(runs.map(({ url }) => url)).size).toBe(1);
  const { pid } = readJson(inWebFolder(scratch, "address.json"));
  const others = await Promise.all(runs.filter((run) => run.pid !== pid).map(({ exited }) => exited));
  expect(others.map(({ code }) => code)).toEqual([0, 0]);
  expect(readdirSync(inWebFolder(scratch)).sort()).toEqual(["address.json", "control.sock"]);
});

test("it makes a deleted state folder again, with its paired browsers", async () => {
  const scratch = makeScratch();
  const web = await startWeb(scratch);
  await pair(web);
  remove(scratch.stateDir);
  await until(() => ["address.json", "devices.json"].every((name) => existsSync(inWebFolder(scratch, name))));
  expect((await freshLink(scratch)).split("#")[0]).toBe(web.url);
});

test("--forget closes open pages, voids links, and works with no server too", async () => {
  const scratch = makeScratch();
  const web = await startWeb(scratch);
  const [page, unused] = await Promise.all([pairedPage(web), freshLink(scratch)]);
  const forget = async () =>
    expect(await runCommand(scratch, ["web", "--forget"])).toMatchObject({ code: 0, stdout: "" });
  await forget();
  expect(await page.closed).toBe(4401);
  expect(await new Page(web, page.token).closed).toBe(4401);
  await expect(pair(web, unused)).rejects.toThrow("has expired");

  const token = await pair(web, await freshLink(scratch));
  web.kill();
  await web.exited;
  await forget();
  expect(await new Page(await startWeb(scratch), token).closed).toBe(4401);
});

test("the stored formats of version 1 still open", async () => {
  const scratch = makeScratch();
  vi.stubEnv("ASK_SIDECAR_STATE_DIR", scratch.stateDir);
  cpSync(SAMPLES, inWebFolder(scratch), { recursive: true });
  chmodSync(inWebFolder(scratch), 0o700);
  const sample = readJson(join(SAMPLES, "address.json"));
  scratch.write(inWebFolder(scratch, "address.json"), { ...sample, pid: process.pid });
  expect(await announcedWebUrl()).toBe("https://desk.example.net/ask/");
  const web = await startWeb(scratch, ["--port", "0", "--url", sample.url]);
  await openPage(web, SAMPLE_TOKEN);
  expect(readJson(inWebFolder(scratch, "address.json"))).toEqual({ ...sample, pid: web.pid });
});

test("a bad flag, a taken port or a folder that can't be trusted ends it with the cause and the fix", async () => {
  const { port } = await startWeb(makeScratch());
  const scratch = makeScratch();
  async function expectFault(args, words) {
    const { code, stdout, stderr } = await runCommand(scratch, args);
    expect({ code, stdout, stderr }).toEqual({ code: 1, stdout: "", stderr: expect.stringMatching(words) });
  }
  await expectFault(["web", "--port", "65536"], /--port takes a number/);
  await expectFault(["web", "--port", "0", "--host", "localhost:80"], /--host takes an address/);
  await expectFault(["web", "--port", "0", "--url", "desk.example"], /--url takes an address/);
  await expectFault(["web", "--port", `${port}`], /Another program has port \d+.*--port/);
  await expectFault(["demo", "--open"], /Add --web/);
  scratch.write(inWebFolder(scratch, "devices.json"), '{"version":1,"devices":[{"hash":""}]}');
  await expectFault(["web", "--port", "0"], /devices.json can't be read: it is damaged.*--forget/);
  chmodSync(inWebFolder(scratch), 0o755);
  await expectFault(["web", "--port", "0"], /its mode must be 0700/);
  await waitUntilNothingIsLeft(scratch);
});

test("on a terminal it draws a QR code under the link, where that fits", async () => {
  const scratch = makeScratch();
  const wide = inTerminal(scratch, ["web", "--port", "0"]);
  await wide.waitFor("Run this again");
  expect(wide.lines()[0]).toMatch(/^http:.*#pair=\S+$/);
  expect(wide.screen()).toContain("█▀▀▀▀▀█");
  const narrow = inTerminal(scratch, ["web", "--port", "0"], { cols: 30 });
  expect(await narrow.waitFor("The QR code needs 33")).not.toContain("█");
});

describe.runIf(process.platform === "linux")("--open keeps the code out of the browser's command line", () => {
  /** `opened` resolves with the one argument that the browser was given. */
  function withBrowser() {
    const scratch = makeScratch();
    const noted = scratch.write("opened", "");
    scratch.env.BROWSER = scratch.write("browser", `#!/bin/sh\nprintf %s "$*" > ${noted}\n`);
    chmodSync(scratch.env.BROWSER, 0o755);
    return { scratch, opened: () => until(() => readFileSync(noted, "utf8")) };
  }
  const redirectIn = (path) => /http-equiv="refresh" content="0; url=([^"]*)"/.exec(readFileSync(path, "utf8"))[1];

  test.each([["web"], ["demo --web"]])("for %s, in a private file that goes with the server", async (command) => {
    const { scratch, opened } = withBrowser();
    const web = await startWeb(scratch, ["--port", "0", "--open"], { command: command.split(" ") });
    const path = await opened();
    expect(path).not.toContain(web.link.split("#pair=")[1]);
    expect([path, dirname(path)].map((each) => statSync(each).mode & 0o777)).toEqual([0o600, 0o700]);
    await pair(web, redirectIn(path));
    web.kill("SIGTERM");
    await web.exited;
    expect(existsSync(path)).toBe(false);
  });

  test("for a server that was running already, after the command has exited", async () => {
    const { scratch, opened } = withBrowser();
    await startWeb(scratch, ["--port", "0", "--url", "https://desk.test/a&amp;b/"]);
    const { stdout } = await runCommand(scratch, ["web", "--open"]);
    expect(redirectIn(await opened())).toBe(stdout.trim().replace("&", "&#38;"));
  });
});

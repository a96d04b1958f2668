// The page as an app: it can be installed, pairs by a typed code, opens with no server, and follows an upgrade.
import { once } from "node:events";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, test } from "vitest";
import { onCleanUp } from "../support/cleanup.js";
import { makeScratch, ROOT } from "../support/scratch.js";
import { until } from "../support/until.js";
import { startWeb, TYPED_CODE } from "../support/web.js";
import { flawsOf, openBrowser, PHONE, startAgent } from "./support/browser.js";
import { TOKEN } from "./support/calls.js";
import { freePort } from "./support/network.js";

const UNREACHED = "Your computer can't be reached";
const BUILD = readFileSync(join(ROOT, "dist/web/build.txt"), "utf8");

const buildOf = (page) => page.evaluate(() => document.querySelector("script").src.split("=")[1]).catch(() => {});
const savedFiles = (page) =>
  page.evaluate(async () => {
    const saved = await Promise.all((await caches.keys()).map(async (name) => (await caches.open(name)).keys()));
    return saved.flat().map(({ url }) => url.split("/").at(-1));
  });

async function stop(web) {
  web.kill("SIGTERM");
  await web.exited;
}

/** A copy of the package, whose page has another build. */
function laterRelease(scratch) {
  const dist = join(scratch.root, "later/dist");
  cpSync(join(ROOT, "dist"), dist, { recursive: true });
  cpSync(join(ROOT, "package.json"), join(dist, "../package.json"));
  for (const path of ["index.html", "worker.js", "build.txt"].map((name) => join(dist, "web", name)))
    writeFileSync(path, readFileSync(path, "utf8").replaceAll(BUILD, "later"));
  return join(dist, "cli.js");
}

test("below a path, the page installs, pairs from its box, opens with no server, and follows an upgrade", async () => {
  const [scratch, port] = [makeScratch(), await freePort()];
  const url = `http://localhost:${port}/ask/`;
  const flags = ["--port", `${port}`, "--url", url];
  const [web, page] = await Promise.all([
    startWeb(scratch, flags),
    openBrowser({ ...PHONE, profile: join(scratch.root, "profile") }),
  ]);
  await page.goto(url);
  const chromium = await page.context().newCDPSession(page);
  expect(await chromium.send("Page.getInstallabilityErrors")).toEqual({ installabilityErrors: [] });
  expect(await chromium.send("Page.getAppManifest")).toMatchObject({
    errors: [],
    manifest: { startUrl: url, scope: url },
  });

  for (const [text, said] of [
    [" ", "Type the code that ask-sidecar web prints"],
    [url, "That link holds no code"],
    ["AAAA-AAAA", "has been used or has expired"],
    [`Here it is: <${web.link}>.`, "No question waits"],
  ]) {
    await page.getByLabel("Code or link").fill(text);
    await page.keyboard.press("Enter");
    await page.sees(said);
    if (text === "AAAA-AAAA") expect(await page.getByLabel("Code or link").inputValue()).toBe(text);
  }

  await page.evaluate("navigator.serviceWorker.ready");
  await stop(web);
  await page.reload();
  await page.sees(UNREACHED);
  expect(await flawsOf(page, "unreached")).toEqual([]);

  let answer = (response) => response.writeHead(502).end("Bad Gateway");
  const proxy = createServer((_, response) => answer(response));
  const closeProxy = () => void proxy.close().closeAllConnections();
  onCleanUp(closeProxy);
  await once(proxy.listen(port, "127.0.0.1"), "listening");
  await page.reload();
  await page.sees(UNREACHED);
  // Another site below the same path is not the worker's.
  await page.goto(`${url}other-site`);
  await page.sees("Bad Gateway");
  answer = () => {};
  await page.goto(url);
  await page.sees(UNREACHED);
  closeProxy();

  // The worker's copy is of the old build.
  const [later] = await Promise.all([
    startWeb(scratch, flags, { cli: laterRelease(scratch) }),
    startAgent(scratch, TOKEN),
  ]);
  await until(async () => (await buildOf(page)) === "later");
  await page.getByLabel("Your answer").fill("hunter");
  await expect
    .poll(() => savedFiles(page), { timeout: 30_000 })
    .toEqual(["", "page.js?build=later", "page.css?build=later", "icon.svg", "icon-192.png", "badge.png"]);

  // A reload would empty the secret's box, so it waits.
  await stop(later);
  const checked = page.waitForResponse(/build\.txt/);
  await startWeb(scratch, flags);
  await (await checked).finished();
  await page.keyboard.type("2");
  expect(await page.getByLabel("Your answer").inputValue()).toBe("hunter2");
  await page.hit("button", "Submit");
  await page.sees("Your answers were sent");
  expect(await buildOf(page)).toBe("later");
  await page.hit("link", "All questions", page.locator("header"));
  await until(async () => (await buildOf(page)) === BUILD);
  await page.sees("Answered lately");
  expect(page.faults).toEqual([]);
});

test("an iPhone is led to the Home Screen, except over plain HTTP, where the page works with no worker", async () => {
  const userAgent = "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 Safari/604.1";
  const [scratch, port] = [makeScratch(), await freePort()];
  const [web, page] = await Promise.all([
    startWeb(scratch, ["--port", `${port}`, "--url", `http://desk.test:${port}/`]),
    openBrowser({ ...PHONE, userAgent, args: ["--host-resolver-rules=MAP desk.test 127.0.0.1"] }),
  ]);
  await page.addInitScript("delete window.PushManager; delete window.Notification");
  await page.goto(web.link);
  await page.sees("No question waits");
  expect(await page.evaluate('"serviceWorker" in navigator')).toBe(false);
  expect(await page.getByText(/Notify me|Home Screen/).count()).toBe(0);

  await page.goto(`http://localhost:${port}/`);
  await page.sees("Add to Home Screen");
  await page.getByLabel("Code or link").fill(await until(() => TYPED_CODE.exec(web.stderr())?.[0]));
  await page.hit("button", "Pair");
  await page.sees("It must be paired too");
  expect(await flawsOf(page, "home-screen")).toEqual([]);
  await page.hit("button", "Not now");
  await page.locator(".invitation").waitFor({ state: "detached" });
  await page.hit("button", "Notify me");
  await page.sees("Add to Home Screen");
});

// Behind Caddy, which ends TLS with a certificate of its own making.
import { expect, test } from "vitest";
import { png } from "../support/images.js";
import { findCaddy } from "../support/installed-programs.js";
import { waitUntilSaved } from "../support/journal.js";
import { startProgram } from "../support/program.js";
import { makeScratch } from "../support/scratch.js";
import { until } from "../support/until.js";
import { startWeb } from "../support/web.js";
import { DESKTOP, flawsOf, openBrowser, PHONE, startAgent } from "./support/browser.js";
import { NAME } from "./support/calls.js";
import { freePort } from "./support/network.js";

const CASES = [
  { what: "at its root", device: PHONE, path: "/", rule: (upstream) => `reverse_proxy ${upstream}` },
  {
    what: "below a path that it strips, with the Host rewritten",
    device: DESKTOP,
    path: "/ask/",
    rule: (upstream) =>
      `handle_path /ask/* {\n reverse_proxy ${upstream} {\n header_up Host {upstream_hostport}\n }\n }`,
  },
];

async function startCaddy(scratch, site, rule) {
  const options = "{\n admin off\n skip_install_trust\n auto_https disable_redirects\n}";
  const file = scratch.write("Caddyfile", `${options}\n${site} {\n bind 127.0.0.1\n tls internal\n ${rule}\n}\n`);
  const caddy = startProgram(findCaddy(), ["run", "--config", file], { cwd: scratch.cwd, env: scratch.env });
  await until(() => caddy.stderr().includes("certificate obtained successfully"), caddy.stderr);
}

test.each(CASES)(
  "a browser pairs, answers and outlasts a restart through a proxy $what",
  async ({ device, path, rule }) => {
    const scratch = makeScratch();
    const site = `https://desk.test:${await freePort()}`;
    const web = await startWeb(scratch, ["--port", "0", "--url", site + path]);
    expect(web.url).toBe(site + path);
    const [page, agent] = await Promise.all([
      openBrowser({ ...device, ignoreHTTPSErrors: true, args: ["--host-resolver-rules=MAP desk.test 127.0.0.1"] }),
      startAgent(scratch, NAME),
      startCaddy(scratch, site, rule(`127.0.0.1:${web.port}`)),
    ]);
    await page.goto(web.link);
    await page.getByLabel("Your answer").pressSequentially("Before");
    web.kill("SIGTERM");
    await web.exited;
    await page.sees("Offline");
    await page.keyboard.type(" and after");
    await startWeb(scratch, ["--port", `${web.port}`, "--url", site + path]);
    await waitUntilSaved(scratch, "Before and after");
    await page.getByLabel("Image").setInputFiles({ name: "photo.png", mimeType: "image/png", buffer: png() });
    await page.locator(".attachment img").waitFor();
    await page.hit("button", "Submit");
    expect((await agent.asked).details.answers).toMatchObject([
      { custom: "Before and after", images: [{ name: "photo.png" }] },
    ]);
    expect(page.faults).toEqual([]);
  },
);

/** A server and a phone, with Caddy between them. `link` leads through Caddy. */
async function startBehind(rule, { namesProxy }) {
  const scratch = makeScratch();
  const site = `https://desk.test:${await freePort()}`;
  const web = await startWeb(scratch, ["--port", "0", ...(namesProxy ? ["--url", site] : [])]);
  const [page] = await Promise.all([
    openBrowser({ ...PHONE, ignoreHTTPSErrors: true, args: ["--host-resolver-rules=MAP desk.test 127.0.0.1"] }),
    startCaddy(scratch, site, rule(`127.0.0.1:${web.port}`)),
  ]);
  return { scratch, site, web, page, link: web.link.replace(web.url, `${site}/`) };
}

const timesSaid = (web, words) => web.stderr().split(words).length - 1;
const rewritingHost = (upstream) => `reverse_proxy ${upstream} {\n header_up Host {upstream_hostport}\n }`;

test.each([
  { what: "rewrites", rule: rewritingHost, said: 'from the site "https://desk.test:' },
  { what: "keeps", rule: (upstream) => `reverse_proxy ${upstream}`, said: 'for the name "desk.test:' },
])(
  "with no --url, a proxy that $what Host is named on the page and once in the terminal",
  async ({ what, rule, said }) => {
    const { web, page, link } = await startBehind(rule, { namesProxy: false });
    for (const _ of [1, 2]) {
      await page.goto("about:blank");
      await page.goto(link);
      await page.sees(/If that is your proxy, end .?ask-sidecar web.* in .?--url/);
    }
    expect(await page.locator("body").innerText()).not.toContain("{");
    expect(await page.evaluate("localStorage.length")).toBe(0);
    expect(timesSaid(web, said)).toBe(1);
    if (what === "rewrites") expect(await flawsOf(page, "unknown-proxy")).toEqual([]);
  },
);

test("a paired page says so when the server comes back without its --url, and blames no proxy for a restart", async () => {
  const { scratch, site, web, page, link } = await startBehind(rewritingHost, { namesProxy: true });
  await page.goto(link);
  await page.sees("No question waits");
  async function restart(running, ...flags) {
    running.kill("SIGTERM");
    await running.exited;
    return startWeb(scratch, ["--port", `${web.port}`, ...flags]);
  }
  const unnamed = await restart(web);
  await page.sees("If that is your proxy");
  const named = await restart(unnamed, "--url", site);
  await page.locator(".pill.offline").waitFor({ state: "detached" });
  expect(await page.locator(".warnings").innerText()).toBe("");
  expect(named.stderr()).not.toContain("WebSockets");
});

test.each([
  {
    what: "strips",
    rule: (upstream) => `reverse_proxy ${upstream} {\n header_up -Upgrade\n header_up -Connection\n }`,
  },
  {
    what: "refuses",
    rule: (upstream) => `@socket header Upgrade websocket\n respond @socket 403\n reverse_proxy ${upstream}`,
  },
])("a proxy that $what WebSockets is named on the page and once in the terminal", async ({ rule }) => {
  const { web, page, link } = await startBehind(rule, { namesProxy: true });
  await page.goto(link);
  await page.sees("passes no WebSockets");
  await page.waitForResponse((response) => response.request().method() === "POST");
  expect(await page.locator("body").innerText()).not.toContain("can't be reached");
  expect(timesSaid(web, "passes no WebSockets")).toBe(1);
  expect(await flawsOf(page, "no-websockets")).toEqual([]);
});

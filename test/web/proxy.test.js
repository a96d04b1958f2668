// Behind Caddy, which ends TLS with a certificate of its own making.
import { expect, test } from "vitest";
import { png } from "../support/images.js";
import { findCaddy } from "../support/installed-programs.js";
import { waitUntilSaved } from "../support/journal.js";
import { startProgram } from "../support/program.js";
import { makeScratch } from "../support/scratch.js";
import { until } from "../support/until.js";
import { startWeb } from "../support/web.js";
import { DESKTOP, openBrowser, PHONE, startAgent } from "./support/browser.js";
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
    await page.hit("button", "Submit");
    expect((await agent.asked).details.answers).toMatchObject([
      { custom: "Before and after", images: [{ name: "photo.png" }] },
    ]);
    expect(page.faults).toEqual([]);
  },
);

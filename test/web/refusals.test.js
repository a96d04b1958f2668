// Nobody else gets in, as a real browser meets it. test/cli/web/ has the bounds, and what no browser would send.
import { once } from "node:events";
import { createServer } from "node:http";
import { expect, test } from "vitest";
import { runCommand } from "../cli/command.js";
import { onCleanUp } from "../support/cleanup.js";
import { makeScratch } from "../support/scratch.js";
import { startWeb } from "../support/web.js";
import { DESKTOP, openAsked, openBrowser, openPaired, startAgent } from "./support/browser.js";
import { ROLL_BACK } from "./support/calls.js";

/** Another site on this machine, such as a dev server. */
async function otherSite() {
  const server = createServer((_, response) =>
    response.setHeader("Content-Type", "text/html").end("<title>Other</title>"),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onCleanUp(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/`;
}

/** What a socket is sent in reply to `initialize`, and how it closes. */
const trySocket = (page, url, token) =>
  page.evaluate(
    ([address, token]) =>
      new Promise((resolve) => {
        const socket = new WebSocket(address, ["ask-sidecar", ...(token ? [`token.${token}`] : [])]);
        const params = {
          protocolVersion: 1,
          client: { name: "test" },
          presents: "view",
          listsWaiting: true,
          screenId: "test",
        };
        socket.onopen = () => socket.send(JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params }));
        socket.onmessage = () => resolve("a message");
        socket.onclose = ({ code }) => resolve(code);
      }),
    [`${url.replace("http", "ws")}socket`, token],
  );

const tokenOf = (page) => page.evaluate(() => localStorage.getItem("ask-sidecar token"));

test("an unpaired browser gets the shell and how to pair, and a link pairs only one", async () => {
  const { web, page } = await openAsked(DESKTOP, ROLL_BACK);
  const stranger = await openBrowser();
  await stranger.goto(page.url());
  await stranger.sees("ask-sidecar web");
  expect([await trySocket(stranger, web.url), await trySocket(stranger, web.url, "guessed")]).toEqual([4401, 4401]);
  await stranger.goto(web.link);
  await stranger.sees("has been used or has expired");
  expect([await stranger.content(), await stranger.title()].join()).not.toMatch(/Production|\(1\)/);
  expect(await page.context().cookies()).toEqual([]);

  // A used link, as from the history, does not cost the first browser its pairing.
  await page.goto(web.link);
  await page.sees("Production is down");
});

test("`--forget` takes the questions off a page that is open, and a fresh link pairs it again", async () => {
  const { scratch, web, page } = await openAsked(DESKTOP, ROLL_BACK);
  const token = await tokenOf(page);
  await runCommand(scratch, ["web", "--forget"]);
  await page.sees("Pair this browser");
  expect(await page.content()).not.toContain("Production");
  expect(await trySocket(page, web.url, token)).toBe(4401);
  await page.goto((await startWeb(scratch)).link);
  await page.sees("Production is down");
});

test("another site can neither frame the page, nor use its socket even with the token, nor spend a code", async () => {
  const { scratch, web, page } = await openPaired(DESKTOP);
  const token = await tokenOf(page);
  expect(await trySocket(page, web.url, token)).toBe("a message");
  const { link } = await startWeb(scratch);
  await page.goto(await otherSite());
  expect(await trySocket(page, web.url, token)).toBe(1006);
  await page.evaluate(
    ([url, code]) =>
      fetch(`${url}pair`, { method: "POST", mode: "no-cors", body: JSON.stringify({ code }) }).catch(() => {}),
    [web.url, link.split("=")[1]],
  );
  await page.setContent(`<iframe src="${web.url}"></iframe>`);
  expect(page.frames()[1].url()).toMatch(/^chrome-error:/);

  const second = await openBrowser();
  await second.goto(link);
  await second.sees("No question waits");
});

test("a name that was made to point at this machine gets nothing", async () => {
  const [web, page] = await Promise.all([
    startWeb(makeScratch()),
    openBrowser({ args: ["--host-resolver-rules=MAP rebound.test 127.0.0.1"] }),
  ]);
  const response = await page.goto(web.link.replace("127.0.0.1", "rebound.test"));
  expect(response.status()).toBe(403);
  expect(await response.text()).toContain("--url");
});

test("a model's text stays text everywhere, and the content policy would stop it if it did not", async () => {
  const marks = [
    "<img src=x onerror=alert(1)><script>alert(2)</script>",
    "![x](http://127.0.0.2/x.png)",
    "[go](javascript:alert(3))",
    '[ok](https://example.test/"onclick="alert(4))',
  ];
  const text = marks.join(" ");
  const preview = `${text}\n\n\`\`\`html\n${text}\n\`\`\`\n\n| a | b |\n|---|---|\n| ${text} | x |\n\n\`\`\`constructor\nx\n\`\`\``;
  const options = [{ label: text, description: text, preview, recommended: true }, "No"];
  const question = { tab: "<b>Tab</b>", question: text, context: text, reason: text, options };
  const { scratch, page } = await openPaired(DESKTOP);
  const call = { title: text, description: text, questions: [question, { question: text, placeholder: text }] };
  const agent = await startAgent(scratch, call, { name: marks[0], cwd: marks[0], background: text });
  const activeParts = () =>
    page.evaluate(() => [
      document.querySelectorAll("#app :is(script, img:not([src='icon.svg']), [onclick], [onerror])").length,
      [
        ...new Set(
          [...document.links]
            .filter(({ origin }) => origin !== location.origin)
            .map(({ host, rel }) => `${host} ${rel}`),
        ),
      ],
    ]);
  await page.pick("<img");
  await page.getByRole("radio").first().check();
  await page.sees("[go](javascript:alert(3))");
  expect(await activeParts()).toEqual([0, ["example.test noopener noreferrer"]]);
  await page.hit("button", "Submit");
  await agent.asked;
  await page.locator(".result").waitFor();
  expect(await activeParts()).toEqual([0, ["example.test noopener noreferrer"]]);
  expect(page.faults).toEqual([]);

  await expect(page.evaluate(() => document.body.insertAdjacentHTML("beforeend", "<b>x</b>"))).rejects.toThrow(
    "TrustedHTML",
  );
  const blocked = await page.evaluate(
    (address) =>
      new Promise((resolve) => {
        document.addEventListener(
          "securitypolicyviolation",
          (event) => event.blockedURI === address && resolve(event.effectiveDirective),
        );
        new Image().src = address;
      }),
    await otherSite(),
  );
  expect(blocked).toBe("img-src");
});

test("the page loads nothing from elsewhere, and is under 100 KB compressed", async () => {
  const { web, page } = await openAsked(DESKTOP, ROLL_BACK);
  const loaded = await page.evaluate(() =>
    ["navigation", "resource"]
      .flatMap((type) => performance.getEntriesByType(type))
      .map(({ name, encodedBodySize }) => ({ name, encodedBodySize })),
  );
  expect(loaded.filter(({ name }) => !name.startsWith(web.url))).toEqual([]);
  const bytes = loaded.reduce((sum, { encodedBodySize }) => sum + encodedBodySize, 0);
  expect(bytes).toBeGreaterThan(10_000);
  expect(bytes).toBeLessThan(100_000);
});

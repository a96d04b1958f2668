// Real Chromium, as a phone or as a desktop.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { onCleanUp } from "../../support/cleanup.js";
import { findChromium } from "../../support/installed-programs.js";
import { makeScratch } from "../../support/scratch.js";
import { startSidecar } from "../../support/sidecar.js";
import { startWeb } from "../../support/web.js";
import { startLine } from "./network.js";

export const PHONE = {
  name: "phone",
  viewport: { width: 360, height: 740 },
  hasTouch: true,
  isMobile: true,
  deviceScaleFactor: 2,
};
export const DESKTOP = { name: "desktop", viewport: { width: 1360, height: 860 } };
export const DEVICES = [PHONE, DESKTOP];

const PATIENCE_MS = Number(process.env.ASK_TEST_PATIENCE_MS ?? 30_000);

/** Starting Chromium takes longer than many a test, so a file's tests share it. By its arguments. */
const running = new Map();

const launchOptions = (args) => ({
  executablePath: findChromium(),
  args: ["--disable-gpu", "--disable-quic", ...args],
});

function chromiumWith(args) {
  if (!running.has(`${args}`)) running.set(`${args}`, chromium.launch(launchOptions(args)));
  return running.get(`${args}`);
}

/** Runs in the page. The real `subscribe` would contact Google's push service. */
function withoutPushService() {
  if (!window.PushManager) return;
  PushManager.prototype.subscribe = (options) =>
    window.subscribeLocally?.(options) ?? Promise.reject(new DOMException("No push service", "AbortError"));
}

export async function closeBrowsers() {
  const browsers = [...running.values()];
  running.clear();
  for (const browser of browsers) await (await browser).close();
}

/**
 * A browser with a profile of its own, on a blank tab. `faults` collects what no page may do: throw, break its content
 * policy, open an alert, or ask another origin for anything. Such a request is stopped. The profile is a private one, in
 * which Chromium installs no page, unless `profile` names a folder for it.
 */
export async function openBrowser({ name: _, args = [], profile, ...options } = DESKTOP) {
  // In a test, close-browsers.js does it when the file ends.
  if (!process.env.VITEST) onCleanUp(closeBrowsers);
  const context = profile
    ? await chromium.launchPersistentContext(profile, { ...launchOptions(args), ...options })
    : await (await chromiumWith(args)).newContext(options);
  onCleanUp(() => context.close());
  await context.addInitScript(withoutPushService);
  context.setDefaultTimeout(PATIENCE_MS);
  const faults = [];
  context.on("weberror", (error) => faults.push(error.error().stack));
  context.on("console", (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
  context.on("dialog", (dialog) => faults.push(`A dialog: ${dialog.message()}`));
  await context.route(
    ({ hostname }) => !["127.0.0.1", "localhost"].includes(hostname) && !hostname.endsWith(".test"),
    (route) => faults.push(`A request for ${route.request().url()}`) && route.abort(),
  );
  const page = await context.newPage();
  const press = (locator) => (options.hasTouch ? locator.tap() : locator.click());
  return Object.assign(page, {
    faults,
    /** Taps or clicks the control with this role and name. */
    hit: (role, name, within = page) => press(within.getByRole(role, { name, exact: typeof name === "string" })),
    /** Opens the waiting question that holds this text. */
    pick: (text) => press(page.locator(".rows a", { hasText: text })),
    sees: (text) => page.getByText(text).filter({ visible: true }).first().waitFor(),
    card: (number) => page.locator(`#page-${number}`),
  });
}

/** A running `web`, and a paired browser at its empty list. */
export async function openPaired(device, scratch = makeScratch()) {
  const [web, page] = await Promise.all([startWeb(scratch), openBrowser(device)]);
  await page.goto(web.link);
  await page.sees("No question waits");
  return { scratch, web, page };
}

/**
 * A host of its own, which has asked. `asked` resolves with the result. As a real host does, it acknowledges each
 * result that it gets, unless `takesResults` is false.
 */
export async function startAgent(
  scratch,
  call,
  { name = "pi", cwd = "/srv/shop", host: options, takesResults = true, ...params } = {},
) {
  const host = await startSidecar({ scratch, screenName: name, listsWaiting: true, ...options });
  const ask = host.ask.bind(host);
  host.ask = (given, { key, ...others }) => {
    const taken = ask(given, { key, ...others }).then(async (reply) => {
      if (takesResults && reply.details.ending !== "interrupted") await host.request("ask/ack", { key });
      return reply;
    });
    // A test may end with its question open.
    taken.catch(() => {});
    return taken;
  };
  const asked = host.ask(call, { key: name, shownAs: { name, cwd }, ...params });
  await host.nextNotification(call.wait === false ? "ask/pending" : "view/open");
  return Object.assign(host, { asked });
}

/** The same as `openPaired`, with an agent's questionnaire open on the page. */
export async function openAsked(device, call, params) {
  const { scratch, web, page } = await openPaired(device);
  const agent = await startAgent(scratch, call, params);
  await page.pick("");
  await page.getByRole("button", { name: "Submit" }).waitFor();
  return { scratch, web, page, agent };
}

/** The same, over a line that can fail. */
export async function openOverLine(device, call, params) {
  const scratch = makeScratch();
  const [web, page, agent] = await Promise.all([
    startWeb(scratch),
    openBrowser(device),
    startAgent(scratch, call, params),
  ]);
  const line = await startLine(web);
  await page.goto(line.link);
  await page.getByRole("button", { name: "Submit" }).waitFor();
  return { scratch, web, page, agent, line };
}

export const backOnline = (page) => page.locator(".pill.offline").waitFor({ state: "detached" });

/** The schemes differ in nothing but colours, so axe's other rules need only one of them. */
const RULES_OF_COLOUR = ["color-contrast", "link-in-text-block"];

/** What axe finds, and whether the page scrolls sideways, in both colour schemes. ASK_TEST_SHOTS names a folder for pictures. */
export async function flawsOf(page, state, { fullPage = false } = {}) {
  const flaws = [];
  await page.evaluate(`window.axe || (() => { ${axe.source} })()`);
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    // Half way through fading in, any text lacks contrast.
    await page.evaluate(() => {
      for (const each of document.getAnimations())
        if (Number.isFinite(each.effect.getComputedTiming().endTime)) each.finish();
    });
    const rules = colorScheme === "dark" ? { runOnly: RULES_OF_COLOUR } : {};
    const { violations } = await page.evaluate(`axe.run(${JSON.stringify({ preload: false, ...rules })})`);
    flaws.push(
      ...violations.flatMap(({ id, nodes }) =>
        nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
      ),
    );
    const folder = process.env.ASK_TEST_SHOTS;
    if (!folder) continue;
    mkdirSync(folder, { recursive: true });
    await page.screenshot({ path: join(folder, `${page.viewportSize().width}-${colorScheme}-${state}.png`), fullPage });
  }
  const width = await page.evaluate("document.documentElement.scrollWidth");
  if (width > page.viewportSize().width) flaws.push(`It is ${width} px wide.`);
  return [...flaws, ...page.faults.splice(0)].map((flaw) => `${state}: ${flaw}`);
}

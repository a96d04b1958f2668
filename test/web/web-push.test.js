// Notifications by Web Push, from the tap that subscribes until the browser is unpaired.
import { expect, test } from "vitest";
import { runCommand } from "../cli/command.js";
import { askUser } from "../support/model.js";
import { NEW, startPi } from "../support/pi.js";
import { startPushService } from "../support/push-service.js";
import { scratchWith } from "../support/pushes.js";
import { until } from "../support/until.js";
import { startWeb, TYPED_CODE } from "../support/web.js";
import { DESKTOP, flawsOf, openBrowser, PHONE, startAgent } from "./support/browser.js";
import { NAME, ROLL_BACK, SIZE } from "./support/calls.js";
import { freePort } from "./support/network.js";
import { connectPushService } from "./support/push.js";

async function openWithPushService(device, afterSeconds = 0) {
  const service = await startPushService();
  const scratch = scratchWith({ afterSeconds, pushService: service.origin });
  const [web, page] = await Promise.all([
    startWeb(scratch),
    openBrowser({ ...device, permissions: ["notifications"] }),
  ]);
  const browser = await connectPushService(page, service);
  const hasKey = page.waitForResponse(/\/push$/);
  await page.goto(web.link);
  await hasKey;
  await page.sees("No question waits");
  return { service, scratch, web, page, browser };
}

const askServer = (page, method) =>
  page.evaluate(async (method) => {
    const headers = { Authorization: `Bearer ${localStorage.getItem("ask-sidecar token")}` };
    return (await fetch("push", { method, headers })).json().catch(() => {});
  }, method);
const endpointOf = async (page) => (await askServer(page, "GET")).endpoint;
/** Chromium on Linux takes a notification down after 25 seconds, which must not count as closing it. */
const shows = (browser, expected) => expect.poll(browser.shown, { timeout: 20_000 }).toMatchObject(expected);
const pushOf = (show, gone = []) =>
  JSON.stringify({ version: 1, show: show && { title: "T", body: "B", ...show }, gone });

test("after `phone web`, a running pi's question is pushed, tapped and answered, and its model gets the answer", async () => {
  const [service, port] = await Promise.all([startPushService(), freePort()]);
  const scratch = scratchWith({ afterSeconds: 0, pushService: service.origin });
  const [pi, page] = await Promise.all([
    startPi(NEW, { scratch }),
    openBrowser({ ...PHONE, permissions: ["notifications"] }),
  ]);
  const url = `http://localhost:${port}/`;
  const [browser, { stderr }] = await Promise.all([
    connectPushService(page, service),
    runCommand(scratch, ["phone", "web", "--url", url, "--port", `${port}`]),
  ]);
  await page.goto(url);
  await page.getByLabel("Code or link").fill(TYPED_CODE.exec(stderr)[0].toLowerCase());
  await page.hit("button", "Pair");
  await page.hit("button", "Notify me", page.locator(".invitation"));
  await page.sees("Notifying");
  await page.goto("about:blank");

  pi.model.script(askUser(ROLL_BACK));
  pi.send("Checkout is failing.");
  await browser.deliver((await service.next()).text);
  await shows(browser, [{ title: expect.stringMatching(/^pi.* asks$/), body: ROLL_BACK.question }]);
  const link = await browser.tap();
  expect(link).toContain(`${url}#q=`);
  await page.goto(link);
  await page.hit("radio", "Fix forward");
  await page.hit("button", "Submit");
  expect((await pi.result()).answers).toMatchObject([{ answer: "Fix forward" }]);

  const removal = await service.next();
  expect(removal.push).toEqual({ version: 1, gone: [service.all[0].push.show.tag] });
  await browser.deliver(removal.text);
  await shows(browser, []);
  expect(page.faults).toEqual([]);
  expect(await runCommand(scratch, ["phone", "--off"])).toMatchObject({ code: 0 });
});

test("a phone subscribes, is told, renews what was lost, and is told no more once it is off or unpaired", async () => {
  const { service, scratch, web, page, browser } = await openWithPushService(PHONE);
  expect(await flawsOf(page, "invitation")).toEqual([]);
  await page.hit("button", "Notify me");
  await page.sees("Notifying");
  expect(browser.subscription).toMatchObject({ wasInTap: true, json: { endpoint: await endpointOf(page) } });

  // A tap opens its question, and the text in another question stays.
  await startAgent(scratch, NAME, { name: "namer" });
  const first = await service.next();
  await page.pick("called");
  await page.getByLabel("Your answer").pressSequentially("Half a na");
  const deploy = await startAgent(scratch, ROLL_BACK, { name: "deploy" });
  const second = await service.next();
  await browser.deliver(second.text);
  await shows(browser, [{ title: "deploy (shop) asks", body: ROLL_BACK.question, silent: false }]);
  expect(await browser.tap()).toBe("focus");
  await page.getByRole("radio", { name: "Fix forward" }).waitFor();
  await page.goBack();
  await expect.poll(() => page.getByLabel("Your answer").inputValue(), { timeout: 30_000 }).toBe("Half a na");

  // One notification for several leads to the list. The list closes a notification whose push came too late.
  await browser.deliver(pushOf({ tag: "both", ids: [...first.push.show.ids, ...second.push.show.ids] }));
  await shows(browser, [{ title: "T" }]);
  await browser.tap();
  await page.waitForURL(/#list$/);
  await deploy.send("decline");
  await page.locator(".row.gone").waitFor();
  await browser.deliver(second.text);
  await browser.deliver(first.text);
  await shows(browser, [{ title: "namer (shop) asks" }]);

  // With the page closed, every push shows something, and nothing stale is left.
  await page.goto("about:blank");
  await browser.deliver(pushOf(undefined, [first.push.show.tag]));
  await expect.poll(browser.lastShown, { timeout: 30_000 }).toEqual({ title: "No longer waiting", silent: true });
  await shows(browser, []);
  await browser.deliver("not JSON");
  await shows(browser, [{ title: "An agent asks" }]);
  expect(await browser.tap()).toBe(web.url);

  await page.goto(`${web.url}#list`);
  for (const lose of [
    () => askServer(page, "DELETE"),
    () => Object.assign(browser, { subscription: null }),
    () => browser.subscription.key.reverse(),
  ]) {
    const lost = await endpointOf(page);
    await lose();
    await page.reload();
    const renewed = await until(async () => [await endpointOf(page)].find((now) => now !== lost));
    expect(browser.subscription.json.endpoint).toBe(renewed);
  }

  await page.hit("button", /Turn notifications off/);
  await until(async () => !browser.subscription && !(await endpointOf(page)));
  await page.hit("button", "Notify me");
  await page.sees("Notifying");
  await browser.deliver(first.text);
  await shows(browser, [{ title: "namer (shop) asks" }]);
  await runCommand(scratch, ["web", "--forget"]);
  await page.sees("Pair this browser");
  await shows(browser, []);
  await until(() => !browser.subscription);
  expect(page.faults).toEqual([]);
});

test("a desktop is told at once by its tab, and the push for that question alerts no second time", async () => {
  const { scratch, page, browser } = await openWithPushService(DESKTOP, 600);
  await page.evaluate(() => {
    document.hasFocus = () => false;
    window.realSubscribe = subscribeLocally;
    window.subscribeLocally = undefined;
  });
  await page.hit("button", "Notify me");
  await page.sees("You are notified only while this page is open in a tab.");
  expect(await flawsOf(page, "no-push-service")).toEqual([]);
  await page.hit("button", /Turn notifications off/);
  await page.evaluate("void (subscribeLocally = realSubscribe)");
  await page.hit("button", "Notify me");
  await page.sees("Notifying");

  const agent = await startAgent(scratch, SIZE);
  await shows(browser, [{ body: "Which size?", silent: false }]);
  const [{ id }] = (await agent.request("waiting/list")).items;
  await browser.deliver(pushOf({ tag: "pushed", ids: [id] }));
  await shows(browser, [{ title: "T", silent: true }]);
  await agent.send("decline");
  await shows(browser, []);

  await page.hit("button", /Turn notifications off/);
  await until(async () => !browser.subscription && !(await endpointOf(page)));
  // Chromium denies whatever is not granted.
  await page.context().clearPermissions();
  await page.context().grantPermissions([]);
  await page.evaluate("subscribeLocally = undefined");
  await page.hit("button", "Notify me");
  await page.sees("Notifications are not allowed for this page.");
});

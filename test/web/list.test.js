// The list of who waits, and what the page says around it.
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { startCommand } from "../cli/command.js";
import { makeScratch } from "../support/scratch.js";
import { until } from "../support/until.js";
import { startWeb } from "../support/web.js";
import { DESKTOP, DEVICES, flawsOf, openAsked, openBrowser, openPaired, PHONE, startAgent } from "./support/browser.js";
import { NAME, SIZE } from "./support/calls.js";
import { startLine } from "./support/network.js";

/** Longer than a row that has gone is shown. */
const GONE_MS = 5500;

const decline = (agent) => agent.send("decline");
const hasRows = (page, count) => until(async () => (await page.locator(".row").count()) === count, `${count} rows`);

/** One agent for each folder, in this order. */
async function askFrom(scratch, folders) {
  const agents = [];
  for (const [at, cwd] of folders.entries())
    agents.push(await startAgent(scratch, { ...SIZE, question: `Question ${at + 1}?` }, { name: `pi ${at + 1}`, cwd }));
  return agents;
}

/** The text of the list's focus, if it has a ring and is wholly in view. */
const visibleFocus = (page) =>
  page.evaluate(() => {
    const focused = document.activeElement;
    const { top, bottom } = focused.getBoundingClientRect();
    const shows = getComputedStyle(focused).outlineStyle !== "none" && top >= 0 && bottom <= innerHeight;
    return shows && focused.closest(".inbox") ? focused.textContent : `No focus shows on ${focused.tagName}`;
  });

test("a pairing that gets no reply gives up, and the link works when the network is back", async () => {
  const [web, page] = await Promise.all([startWeb(makeScratch()), openBrowser(PHONE)]);
  const line = await startLine(web);
  await page.goto(line.link.split("#")[0]);
  await page.sees("Pair this browser");
  line.lose("up");
  await page.goto(line.link);
  await page.sees("Pairing…");
  await page.sees("Open the link again");
  line.mend();
  await page.goto(line.link);
  await page.sees("No question waits");
});

describe.each(DEVICES)("on a $name", (device) => {
  test("a stalled sidecar's warning leaves the header alone, and goes when it recovers", async () => {
    const { page, agent } = await openAsked(device, { questions: [SIZE, NAME] });
    const header = page.locator(".opened > header");
    const before = await header.boundingBox();
    process.kill(agent.pid, "SIGSTOP");
    await page.hit("radio", "Large");
    await page.sees("does not reply");
    expect(await header.boundingBox()).toEqual(before);
    expect((await page.locator(".warnings").boundingBox()).y).toBeGreaterThanOrEqual(before.y + before.height);
    expect(await flawsOf(page, "stalled")).toEqual([]);
    await page.goBack();
    const row = await page.locator(".row").boundingBox();
    expect((await page.locator(".warnings").boundingBox()).y).toBeGreaterThanOrEqual(row.y + row.height);
    expect(await flawsOf(page, "stalled-list")).toEqual([]);
    process.kill(agent.pid, "SIGCONT");
    await page.getByText("does not reply").waitFor({ state: "detached" });
  });

  test("rows that have gone keep their places under a hand, and leave after it", async () => {
    const { scratch, page } = await openPaired(device);
    const agents = await askFrom(scratch, ["/srv/a", "/srv/b", "/srv/c"]);
    await hasRows(page, 3);
    const last = page.locator(".row").last();
    const box = await last.boundingBox();
    const point = { x: box.x + 40, y: box.y + 20 };
    const input = await page.context().newCDPSession(page);
    const touch = (type, ...touchPoints) => input.send("Input.dispatchTouchEvent", { type, touchPoints });
    await (device.hasTouch ? touch("touchStart", point) : page.mouse.move(point.x, point.y));
    await Promise.all(agents.slice(0, 2).map(decline));
    await page.locator(".row.gone").nth(1).waitFor();
    await sleep(GONE_MS);
    expect(await last.boundingBox()).toEqual(box);
    await (device.hasTouch ? touch("touchCancel") : page.mouse.move(5, 5));
    await hasRows(page, 1);
    expect(await last.innerText()).toContain("Question 3?");
  });

  test("each row, waiting or past, has as much of its folder as tells it apart", async () => {
    const { scratch, page } = await openPaired(device);
    const folders = ["/srv/api/web", "/srv/site/web", "/srv/shop", "/old/packages/ui/app", "/new/packages/ui/app"];
    const agents = await askFrom(scratch, folders);
    await hasRows(page, 5);
    const projects = () => page.locator(".row:not(.gone) .facts > :first-child").allInnerTexts();
    expect(await projects()).toEqual(["api/web", "site/web", "shop", "old/…/app", "new/…/app"]);
    await decline(agents[0]);
    await hasRows(page, 4);
    expect(await page.locator(".past .from bdi").allInnerTexts()).toEqual(["pi 1", "api/web"]);
    expect((await projects())[0]).toBe("site/web");
    expect(await flawsOf(page, "folders")).toEqual([]);
  });

  test("a script's option gains no backticks, and an answer no green tick", async () => {
    const { scratch, page } = await openPaired(device);
    const command = startCommand(scratch, ["choose", "--name", "pick.sh", "Which?", "Other", "**a**", "foo"]);
    async function hasNoBackticks(selector) {
      await page.locator(selector).getByText("Other").first().waitFor();
      expect(await page.locator("body").innerText()).not.toContain("`");
    }
    await page.pick("Which?");
    await page.hit("radio", "Other");
    await hasNoBackticks(".option");
    await page.hit("button", "Submit");
    expect(await command.exited).toMatchObject({ code: 0, stdout: "Other\n" });
    await hasNoBackticks(".result");
    expect(await flawsOf(page, "sent-other")).toEqual([]);
    await page.hit("link", "Back to the list");
    await hasNoBackticks(".past");
    expect(await page.locator(".past .done").count()).toBe(0);
    expect(await flawsOf(page, "past-other")).toEqual([]);
  });
});

test("Review says an option that is all code without backticks", async () => {
  const { page } = await openAsked(DESKTOP, { questions: [{ ...SIZE, options: ["`**a**`", "foo"] }, NAME] });
  await page.hit("radio", "**a**");
  expect(await page.locator(".answer .said").innerText()).toMatch(/^(1\. )?\*\*a\*\*$/);
});

test("a sidecar that was frozen when the page opened is warned of only until it replies", async () => {
  const scratch = makeScratch();
  const [web, page, agent] = await Promise.all([startWeb(scratch), openBrowser(), startAgent(scratch, SIZE)]);
  process.kill(agent.pid, "SIGSTOP");
  await page.goto(web.link);
  await page.sees("it does not reply");
  process.kill(agent.pid, "SIGCONT");
  await page.sees("Which size?");
  await page.getByText("does not reply").waitFor({ state: "detached" });
});

test("ages go by the server's clock, and a past answer is dated by its ending", async () => {
  const scratch = makeScratch();
  const [web, page] = await Promise.all([startWeb(scratch), openBrowser(PHONE)]);
  await page.clock.setSystemTime(Date.now() + 3 * 3_600_000);
  // The question was asked ten hours ago, and answered five minutes ago.
  await page.routeWebSocket(/socket$/, (socket) =>
    socket.connectToServer().onMessage((text) => {
      const message = JSON.parse(text);
      for (const past of message.result?.items ?? [])
        Object.assign(past, { askedAt: Date.now() - 36_000_000, endedAt: Date.now() - 310_000 });
      socket.send(JSON.stringify(message));
    }),
  );
  await page.goto(web.link);
  await page.sees("No question waits");
  const [, second] = await askFrom(scratch, ["/srv/a", "/srv/b"]);
  await decline(second);
  expect(await page.locator(".past time").innerText()).toBe("5 min");
  expect(await page.locator(".row time").first().innerText()).toBe("just now");
});

test.each(["default", "granted"])(
  "a Notification that throws, with permission %s, breaks nothing",
  async (permission) => {
    const scratch = makeScratch();
    const [web, page] = await Promise.all([startWeb(scratch), openBrowser(DESKTOP)]);
    // As on Android with a mouse, in a browser that has no Web Push.
    await page.addInitScript((permission) => {
      document.hasFocus = () => false;
      delete window.PushManager;
      window.Notification = class {
        static permission = permission;
        constructor() {
          window.wasTried = true;
          throw new TypeError("Illegal constructor.");
        }
      };
    }, permission);
    await page.goto(web.link);
    await page.sees("No question waits");
    await startAgent(scratch, SIZE);
    await page.sees("Which size?");
    expect(await page.evaluate("window.wasTried")).toBe(true);
    expect(await page.getByText("Notify me").count()).toBe(0);
    expect(page.faults).toEqual([]);
  },
);

test("nothing lies under a notch in landscape", async () => {
  const [width, notch] = [740, 59];
  const { page } = await openAsked({ ...PHONE, viewport: { width, height: 360 } }, { questions: [SIZE, NAME] });
  const screen = await page.context().newCDPSession(page);
  await screen.send("Emulation.setSafeAreaInsetsOverride", { insets: { left: notch, right: notch, bottom: 21 } });
  async function isClear(selector) {
    const box = await page.locator(selector).first().boundingBox();
    return box.x >= notch && box.x + box.width <= width - notch;
  }
  expect([await isClear(".back"), await isClear(".card")]).toEqual([true, true]);
  expect(await flawsOf(page, "notch")).toEqual([]);
  await page.hit("link", /All questions/);
  expect([await isClear(".row"), await isClear(".top")]).toEqual([true, true]);
});

test("the list always shows a keyboard's focus, in view", async () => {
  const { scratch, page } = await openPaired({ viewport: { width: 360, height: 300 } });
  const agents = await askFrom(scratch, ["/srv/a", "/srv/b", "/srv/c", "/srv/d"]);
  await hasRows(page, 4);
  const focusIsOn = (text) => expect.poll(() => visibleFocus(page), { timeout: 2 * GONE_MS }).toContain(text);
  await page.locator(".row").first().focus();
  for (const number of [2, 3, 4]) {
    await page.keyboard.press("Tab");
    await focusIsOn(`Question ${number}?`);
  }
  await page.keyboard.press("Enter");
  await page.getByRole("link", { name: /All questions/ }).press("Enter");
  await focusIsOn("Question 4?");

  await page.keyboard.press("Enter");
  await page.getByRole("radio", { name: "Large" }).waitFor();
  await decline(agents[3]);
  await page.getByRole("link", { name: "Back to the list" }).press("Enter");
  await focusIsOn("Question 1?");
  await decline(agents[0]);
  await focusIsOn("Question 2?");
  await Promise.all(agents.slice(1, 3).map(decline));
  await focusIsOn("Questions");
});

// Nothing vanishes, and nothing shows as sent that the asker did not take.
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { runCommand } from "../cli/command.js";
import { waitUntilSaved } from "../support/journal.js";
import { makeScratch } from "../support/scratch.js";
import { startSidecar } from "../support/sidecar.js";
import { until } from "../support/until.js";
import { DESKTOP, DEVICES, flawsOf, openAsked, openPaired, PHONE, startAgent } from "./support/browser.js";
import { NAME, ROLL_BACK, SIZE, TOKEN } from "./support/calls.js";

const GO_ON = "Run `pi -c` in that folder.";
/** Longer than the list cuts an answer at. */
const ESSAY = "Because it reads well. ".repeat(100).trim();

const entryOf = (page, text) => page.locator(".missed .entry", { hasText: text });
const hasEntries = (page, count) => expect.poll(() => page.locator(".entry").count(), { timeout: 30_000 }).toBe(count);
const headingIs = (page, text) => page.locator(".ended h2", { hasText: text }).waitFor();

/** The agent asks one more question, and withdraws it. */
async function withdraw(agent, question) {
  const stop = new AbortController();
  const asked = agent.ask({ ...SIZE, question }, { key: question, signal: stop.signal });
  await agent.waitForView(({ title }) => title === question);
  stop.abort();
  await asked;
}

describe.each(DEVICES)("on a $name", (device) => {
  test("the list has each missed question with its text and how to go on, until it is dismissed", async () => {
    const scratch = makeScratch();
    expect(await runCommand(scratch, ["confirm", "--name", "nightly.sh", "Rotate the logs?"])).toMatchObject({
      code: 3,
    });
    const { page } = await openPaired({ ...device, permissions: ["clipboard-read", "clipboard-write"] }, scratch);
    expect(await entryOf(page, "Rotate the logs?").innerText()).toMatch(/nightly\.sh\s+just now.*project.*Nobody/s);

    const agent = await startAgent(scratch, { questions: [NAME, TOKEN] }, { howToGoOn: GO_ON });
    await page.pick("What should it be called?");
    await page.card(0).getByLabel("Your answer").fill(ESSAY);
    await page.card(1).getByLabel("Your answer").fill("hunter2");
    await agent.waitForView(({ tabs }) => tabs.every(({ answered }) => answered));
    await page.goBack();
    agent.kill("SIGTERM");
    const entry = entryOf(page, "What should it be called? and 1 more");
    await entry.getByText("/srv/shop").waitFor();
    expect(await entry.locator("code").innerText()).toBe("pi -c");
    await page.reload();
    await page.hit("button", "Copy", entry);
    expect(await page.evaluate("navigator.clipboard.readText()")).toBe(ESSAY);
    expect(await page.content()).not.toContain("hunter");
    expect(await page.locator(".past").count()).toBe(0);
    expect(await flawsOf(page, "missed", { fullPage: true })).toEqual([]);

    await page.hit("link", /What should/, entry);
    await page.locator(".was-asked", { hasText: "staging API token" }).waitFor();
    expect(await page.locator(".unsent p").allTextContents()).toEqual([ESSAY]);
    expect(await page.locator(".result").count()).toBe(0);
    expect(await flawsOf(page, "missed-opened", { fullPage: true })).toEqual([]);
    await page.hit("link", "Back to the list");

    const other = await page.context().newPage();
    await other.goto(page.url());
    await hasEntries(other, 2);
    await page.hit("button", "Dismiss", entry);
    await hasEntries(other, 1);
    expect(await other.locator(".entry").innerText()).toContain("Rotate the logs?");
    await runCommand(scratch, ["history", "--dismiss", "all"]);
    await hasEntries(other, 0);
  });
});

test("no missed question moves under a pointer, and `Dismiss all` takes the older ones but none that came later", async () => {
  const { scratch, page } = await openPaired(DESKTOP);
  const agent = await startSidecar({ scratch });
  for (let number = 1; number <= 12; number++) await withdraw(agent, `Question ${number}?`);
  await page.sees("Show older (2)");
  await page.locator(".row").last().waitFor({ state: "detached" });
  const dismissOf = (text) => entryOf(page, text).getByRole("button");
  // While the list takes no tap, Playwright scrolls the page in search of a place to click.
  const placeOf = (text) => dismissOf(text).evaluate((button) => button.getBoundingClientRect().top + window.scrollY);
  await page.locator(".missed ul.moving").waitFor({ state: "detached" });
  const before = await placeOf("Question 11?");
  await dismissOf("Question 12?").click();
  await page.sees("Show older (1)");
  // Past the moment in which the page takes any hand to be near.
  await sleep(3500);
  expect(await dismissOf("Question 12?").innerText()).toBe("Dismissed");
  expect(await placeOf("Question 11?")).toBe(before);

  await page.hit("button", "Dismiss all");
  await page.sees("Dismiss all 11?");
  await withdraw(agent, "The latest?");
  await entryOf(page, "The latest?").waitFor();
  await page.hit("button", "Dismiss all", page.getByRole("dialog"));
  await page.mouse.move(5, 5);
  await hasEntries(page, 1);
  expect(await page.locator(".missed").innerText()).toMatch(/^Missed\s+1\s.*The latest\?/s);
});

test("`Sent` waits for the asker, also after a reload, and a quick asker causes no flicker", async () => {
  const { scratch, page, agent } = await openAsked(PHONE, SIZE, { takesResults: false });
  await page.hit("radio", "Large");
  await page.hit("button", "Submit");
  await page.sees("Your answers are on their way.");
  await page.reload();
  await page.locator(".result").waitFor();
  await headingIs(page, "Submitted");
  expect(await flawsOf(page, "on-its-way")).toEqual([]);
  const back = page.getByRole("link", { name: "Back to the list" });
  const place = await back.boundingBox();
  await agent.request("ask/ack", { key: "pi" });
  await page.sees("answers were sent.");
  expect(await back.boundingBox()).toEqual(place);

  await startAgent(scratch, SIZE, { name: "quick" });
  await page.hit("link", "Next question");
  await page.hit("radio", "Small");
  // What each drawing shows, so that a busy machine changes nothing.
  await page.evaluate(() => {
    window.headings = new Set();
    new MutationObserver(() => {
      const verdict = document.querySelector(".verdict");
      if (verdict) headings.add(`${verdict.querySelector("h2").textContent} ${getComputedStyle(verdict).opacity}`);
    }).observe(document.body, { childList: true, subtree: true, characterData: true });
  });
  await page.hit("button", "Submit");
  await headingIs(page, "Sent");
  const headings = await page.evaluate("[...headings]");
  expect([headings[0], headings.at(-1)]).toEqual(["Submitted 0", "Sent 1"]);
});

test.each([
  ["quits", "SIGTERM", PHONE],
  ["is killed", "SIGKILL", DESKTOP],
])("if the asker %s before it takes the answer, the page keeps it and says how to go on", async (_, how, device) => {
  const call = { questions: [SIZE, NAME] };
  const { scratch, page, agent } = await openAsked(device, call, { takesResults: false, howToGoOn: GO_ON });
  await page.hit("radio", "Large");
  await page.card(1).getByLabel("Your answer").fill("Orders");
  await page.hit("button", "Submit");
  await agent.asked;
  agent.kill(how);
  for (const reloads of [false, true]) {
    if (reloads) await page.reload();
    await headingIs(page, "Not delivered");
    await page.locator(".ended .going-on", { hasText: /\/srv\/shop.*pi -c/ }).waitFor();
    expect(await page.locator(".result").innerText()).toContain("2. Large");
    expect(await page.locator(".unsent p").allTextContents()).toEqual(["Orders"]);
    expect(await flawsOf(page, `not-taken${reloads ? "-reloaded" : ""}`)).toEqual([]);
  }
  await page.hit("link", "Back to the list");
  await entryOf(page, "Your answer: 2. Large").waitFor();
  expect(await flawsOf(page, "not-taken-list")).toEqual([]);

  // As `pi -c` does.
  const resumed = await startSidecar({ scratch });
  await resumed.ask(call, { key: "pi", shownAs: { name: "pi", cwd: "/srv/shop" } });
  await resumed.request("ask/ack", { key: "pi" });
  await page.locator(".past .said", { hasText: /^2\. Large/ }).waitFor();
  await page.mouse.move(5, 5);
  await hasEntries(page, 0);
});

test("a question says what the person chose last time and selects nothing, and auto mode's answer is not theirs", async () => {
  const { scratch, page, agent } = await openAsked(PHONE, ROLL_BACK);
  expect(await page.locator(".last-time").count()).toBe(0);
  await page.hit("radio", "Fix forward");
  await page.hit("button", "Submit");
  await agent.asked;
  const shownAs = { name: "pi", cwd: "/srv/shop" };
  await agent.request("configure", { auto: true, timeouts: true });
  expect((await agent.ask(ROLL_BACK, { key: "auto", shownAs })).details.ending).toBe("auto");
  await waitUntilSaved(scratch, '"ending":"auto"');
  await page.clock.setSystemTime(Date.now() + 3 * 3_600_000);
  await page.reload();
  await page.hit("link", "Back to the list");
  await until(async () => (await page.locator(".past").count()) === 2);
  expect(await page.locator(".past .said").allInnerTexts()).toEqual(["Auto mode chose 1. Roll back", "2. Fix forward"]);
  await page.hit("link", /Auto mode chose/);
  await page.sees("By auto mode, not by you");
  expect(await page.locator(".ended").innerText()).not.toMatch(/Your answers|Sent/);

  await startAgent(scratch, ROLL_BACK, { name: "again" });
  await page.hit("link", "Next question");
  expect(await page.locator(".last-time").innerText()).toMatch(/^Last time, (just now|\d min ago): .*Fix forward$/);
  expect(await page.getByRole("radio", { checked: true }).count()).toBe(0);
  expect(await flawsOf(page, "last-time")).toEqual([]);
});

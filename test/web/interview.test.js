// The whole path, with a real pi.
import { describe, expect, test } from "vitest";
import { askUser } from "../support/model.js";
import { NEW, startPi } from "../support/pi.js";
import { until } from "../support/until.js";
import { startWeb } from "../support/web.js";
import { DESKTOP, DEVICES, openBrowser, openPaired } from "./support/browser.js";
import { LAST_MESSAGE, LONG_INTERVIEW, ROLL_BACK } from "./support/calls.js";

const RESULT = {
  cancelled: false,
  answers: [
    { tab: "Strategy", answer: "Maintenance window", notes: { "Maintenance window": "Tell support first" } },
    { tab: "Backfill", answer: "Nights only" },
    { tab: "Safety checks", answers: ["Checksum sampling", "Shadow reads"], custom: "A canary tenant" },
    { tab: "文字コード", answer: "現状維持（C.UTF-8）" },
    { tab: "Rollback", answer: "Drop the column" },
    { tab: "References", custom: "Migration 0037" },
  ],
};

async function askInPi(call, text = LAST_MESSAGE) {
  const pi = await startPi(NEW, { cols: 120, rows: 50 });
  pi.model.script({ text, ...askUser(call) });
  pi.send("Plan the migration.");
  await pi.waitForPanel();
  return pi;
}

describe.each(DEVICES)("on a $name", (device) => {
  test("a browser pairs, and the interview is answered half there and half in pi's panel", async () => {
    const pi = await askInPi(LONG_INTERVIEW);
    const [web, page] = await Promise.all([startWeb(pi.scratch), openBrowser(device)]);
    await page.goto(web.link);
    await page.sees("None of the four ways to migrate is free");
    expect([await page.title(), page.url()]).toEqual(["(1) Questions", expect.not.stringContaining("pair")]);

    await page.hit("radio", "Maintenance window");
    await page.hit("button", "Add a note", page.locator(".option.checked"));
    await page.keyboard.type("Tell support first");
    await page.hit("radio", "Nights only");
    await page.hit("checkbox", "Checksum sampling");
    await page.hit("checkbox", "Shadow reads");
    await page.hit("checkbox", "Type something.");
    await page.keyboard.type("A canary tenant");
    await page.hit("button", "Review");
    await page.sees("“A canary tenant”");

    // The panel has the page's answers, and has kept its own place.
    expect(await pi.waitFor(/■ Strategy.*■ Backfill.*■ Safety checks/)).toMatch(/▸ ○ 1\. Expand/);
    pi.press("tab", "tab", "tab");
    await pi.waitFor("現状維持");
    pi.press("down", "enter");
    await pi.waitFor("rollback plan");
    pi.press("enter");
    await pi.waitFor("use as a model");
    pi.type("Migration 0037\r");
    await pi.waitFor("Review your answers");

    await page.sees("“Migration 0037”");
    expect(await page.getByRole("radio", { name: "Drop the column" }).isChecked()).toBe(true);
    expect(pi.model.requests).toHaveLength(1);
    // A change counts as seen a moment after it is drawn.
    await page.waitForTimeout(300);
    await page.hit("button", "Submit");
    expect(await pi.result()).toEqual(RESULT);
    await pi.waitFor("Answered in the browser");
    await page.sees("Your answers were sent");
    await until(async () => (await page.title()) === "Questions");
    expect(page.faults).toEqual([]);
  });
});

test("the interview is answered by keyboard alone, and no key on an option submits", async () => {
  const pi = await startPi(NEW);
  const { page } = await openPaired(DESKTOP, pi.scratch);
  await pi.ask(LONG_INTERVIEW);
  const { keyboard } = page;
  /** Tabs on to the control, which must show that it has the focus. */
  async function tabTo(role, name) {
    const control = page.getByRole(role, { name }).and(page.locator(":focus-visible"));
    for (let presses = 0; (await control.count()) === 0; presses++) {
      expect(presses, `Tab does not reach ${name}`).toBeLessThan(60);
      await keyboard.press("Tab");
    }
  }
  const press = async (...keys) => {
    for (const key of keys) await keyboard.press(key);
  };

  await page.sees("tenant_id");
  await tabTo("link", "tenant_id");
  await press("Enter");
  await page.sees("Review your answers");
  await tabTo("radio", "Expand/contract");
  // Through the custom row and round again, which must not take the focus into its box.
  await press(...Array(7).fill("ArrowDown"), "Enter");
  await tabTo("button", "Add a note");
  await press("Enter");
  await keyboard.type("Tell support first");
  await tabTo("radio", "Throttled");
  await press("ArrowDown");
  for (const name of ["Checksum sampling", "Shadow reads"]) {
    await tabTo("checkbox", name);
    await press("Space");
  }
  await tabTo("textbox", "Your answer");
  await keyboard.type("A canary tenant");
  await tabTo("radio", "に統一する");
  await press("ArrowDown");
  await tabTo("radio", "Drop the column");
  await press("Space", "Enter");
  await tabTo("button", "Clear");
  await tabTo("textbox", "Your answer");
  await keyboard.type("Migration 0037");
  await tabTo("button", "Decline");
  await press("Enter", "Enter");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  expect(pi.model.requests).toHaveLength(1);
  await press("Shift+Tab", "Shift+Tab", "Enter");
  expect(await pi.result()).toEqual(RESULT);
  await page.locator("h2:focus", { hasText: "Sent" }).waitFor();
});

test("pi's model explains an option, and an answer that was left for later reaches it", async () => {
  const pi = await askInPi(ROLL_BACK, "The deploy failed.");
  const [web, page] = await Promise.all([startWeb(pi.scratch), openBrowser()]);
  await page.goto(web.link);
  pi.model.when(({ tools }) => tools.length === 0, "It is **quick**.");
  await page.hit("button", "Explain", page.locator(".option").first());
  await page.keyboard.type("Is data lost?");
  await page.hit("button", "Ask");
  await page.locator(".explain strong", { hasText: "quick" }).waitFor();
  expect(JSON.stringify(pi.model.requests.at(-1).messages)).toContain("Is data lost?");

  await page.hit("radio", "Fix forward");
  await page.hit("button", "Later");
  await page.sees("Left for later");
  expect(await pi.result()).not.toHaveProperty("answers.0");
  await page.pick("Production is down");
  await page.hit("button", "Submit");
  await pi.model.nextRequest(({ prompt }) => prompt.includes("Fix forward"));
});

// What the page offers besides options and text.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { png } from "../support/images.js";
import { until } from "../support/until.js";
import { outlastCountdown } from "../support/waits.js";
import { DESKTOP, openAsked, openPaired, PHONE, startAgent } from "./support/browser.js";
import { LONG_INTERVIEW, NAME, ROLL_BACK, SIZE, TOKEN } from "./support/calls.js";

test("a tap on the option of a lone question submits nothing, and an empty submit asks first", async () => {
  const { page, agent } = await openAsked(PHONE, ROLL_BACK);
  expect(await page.getByRole("radio", { checked: true }).count()).toBe(0);
  await page.hit("button", "Submit");
  await page.sees("Nothing is answered");
  for (const _ of [1, 2]) await page.hit("radio", "Fix forward");
  await agent.waitForView(({ rows }) => rows[1].selected);
  expect(agent.notifications("view/close")).toEqual([]);
  await page.hit("button", "Submit");
  expect((await agent.asked).details).toMatchObject({ answeredOn: "browser", answers: [{ options: [{ number: 2 }] }] });
});

test("neither a second tap nor a held Enter confirms a warning that has only just come", async () => {
  const { page, agent } = await openAsked(DESKTOP, SIZE);
  // In the page, so that no busy machine makes a pause of it.
  const atWarning = page.evaluate(
    () =>
      new Promise((resolve) => {
        const submit = document.querySelector(".endings .primary");
        new MutationObserver((_, observer) => {
          observer.disconnect();
          submit.click();
          resolve(getComputedStyle(submit).pointerEvents);
        }).observe(document.querySelector(".obstacle"), { childList: true });
      }),
  );
  await page.getByRole("button", { name: "Submit" }).hover();
  await page.getByRole("button", { name: "Submit" }).focus();
  await page.keyboard.down("Enter");
  expect(await atWarning).toBe("none");
  await page.getByRole("button", { name: "Submit" }).hover();
  await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  await page.hit("radio", "Large");
  await page.hit("button", "Submit");
  expect((await agent.asked).result.answers).toEqual([{ tab: "Size", answer: "Large" }]);
});

test("a reload keeps the place, and a time-out then shows the draft that it did not send", async () => {
  const { page, agent } = await openAsked(PHONE, { ...LONG_INTERVIEW, timeoutSeconds: 8 });
  await page.card(4).getByRole("textbox").fill("Do not drop it");
  await page.sees("Only Submit sends your draft");
  const top = await page.evaluate("scrollY");
  await page.reload();
  await page.waitForFunction((expected) => scrollY === expected, top);
  expect(JSON.stringify((await agent.asked).result)).not.toContain("Do not drop it");
  await page.locator(".unsent", { hasText: "Do not drop it" }).waitFor();
});

test("no row moves when another arrives or leaves, and nothing opens in the place of one that has left", async () => {
  const { scratch, page } = await openPaired(PHONE);
  const agents = {};
  for (const name of ["first", "second", "third"])
    agents[name] = await startAgent(scratch, { question: `The ${name}?`, options: ["Yes", "No"] }, { name });
  await page.sees("The third?");
  const placeOf = (text) => page.locator(".rows a", { hasText: text }).boundingBox();
  const before = await Promise.all(["The second?", "The third?"].map(placeOf));
  await agents.first.send("confirm");
  await page.sees("The question was answered in first.");
  await startAgent(scratch, SIZE, { name: "fourth" });
  await page.sees("Which size?");
  expect(await Promise.all(["The second?", "The third?"].map(placeOf))).toEqual(before);
  expect(await page.title()).toBe("(3) Questions");

  await page.pick("The second?");
  await page.hit("radio", "No");
  await agents.second.waitForView(({ rows }) => rows[1].selected);
  await agents.second.send("touch", "confirm");
  await page.sees("The question was answered in second.");
  expect(await page.getByRole("radio").count()).toBe(0);
  await page.hit("link", "Back to the list");
  await page.locator(".recent a", { hasText: "The second?" }).waitFor();
  expect(await page.locator(".rows .asked").allTextContents()).toEqual(["The third?", "Which size?"]);
});

test("a tap that lands just as a row appears opens nothing", async () => {
  const { scratch, page } = await openPaired(PHONE);
  const hit = page.evaluate(
    () =>
      new Promise((resolve) => {
        new MutationObserver(() => {
          const { x, y } = document.querySelector(".rows a").getBoundingClientRect();
          resolve(document.elementFromPoint(x + 30, y + 30).closest("a"));
        }).observe(document.querySelector(".rows"), { childList: true });
      }),
  );
  await startAgent(scratch, SIZE);
  expect(await hit).toBeNull();
});

test("previews stand beside their options where there is room, and fold where there is not", async () => {
  const { page } = await openAsked(DESKTOP, LONG_INTERVIEW);
  const code = page.getByText("0042_orders_add_tenant.sql");
  const [label, preview] = await Promise.all([page.getByText("Expand/contract").boundingBox(), code.boundingBox()]);
  expect(preview.x).toBeGreaterThan(label.x + label.width);
  await page.setViewportSize(PHONE.viewport);
  await code.waitFor({ state: "hidden" });
  await page.getByText("Preview").first().click();
  await code.waitFor();
});

test("a catch-all asks what is meant, `None of them` is an answer, and Clear takes one back", async () => {
  const questions = [
    { ...SIZE, options: ["Small", "Something else"] },
    { ...SIZE, tab: "Any", question: "Any?", multiSelect: true },
    { ...SIZE, tab: "Last", question: "Last?" },
  ];
  const { page, agent } = await openAsked(PHONE, { questions });
  await page.hit("radio", "Something else");
  await page.keyboard.type("Tiny");
  await page.hit("checkbox", "Small");
  await page.hit("checkbox", "None of them");
  await page.hit("radio", "Large", page.card(2));
  await page.hit("button", "Clear", page.card(2));
  await page.hit("button", "Submit");
  expect((await agent.asked).result.answers).toEqual([
    { tab: "Size", answer: "Something else", notes: { "Something else": "Tiny" } },
    { tab: "Any", answers: [] },
    { tab: "Last", skipped: true },
  ]);
});

test("a decline and a chat each ask first, and send the point", async () => {
  const { scratch, page, agent } = await openAsked(PHONE, { questions: [SIZE, NAME] });
  await page.hit("button", "Chat about this", page.card(1));
  await page.keyboard.type("Why a new name?");
  await page.hit("button", "Chat");
  expect((await agent.asked).details).toMatchObject({
    ending: "redirected",
    about: "Name",
    message: "Why a new name?",
  });

  const other = await startAgent(scratch, SIZE, { name: "other" });
  await page.hit("link", "Next question");
  await page.hit("button", "Decline");
  await page.hit("button", "Decline", page.getByRole("dialog"));
  expect((await other.asked).details.ending).toBe("declined");
});

test("images come from the camera, a file and a paste, and one can be removed", async () => {
  const { page, agent } = await openAsked(
    { ...PHONE, permissions: ["clipboard-read", "clipboard-write"] },
    { questions: [SIZE, NAME] },
  );
  const file = (name, buffer) => ({ name, mimeType: "image/png", buffer });
  const camera = page.card(0).getByLabel("Camera");
  expect(await camera.getAttribute("capture")).toBe("environment");
  await camera.setInputFiles(file("photo.png", png(5)));
  await page
    .card(2)
    .getByLabel("Image")
    .setInputFiles([file("a&b=“c”.png", png(6)), file("wrong.png", png(7))]);
  await page.hit("button", "Remove wrong.png");
  await page
    .card(2)
    .getByLabel("Image")
    .setInputFiles(file("huge.png", Buffer.concat([png().subarray(0, 8), Buffer.alloc(11 * 2 ** 20)])));
  await page.getByRole("alert").filter({ hasText: "10 MB" }).waitFor();
  await page.evaluate(
    (bytes) =>
      navigator.clipboard.write([
        new ClipboardItem({ "image/png": new Blob([new Uint8Array(bytes)], { type: "image/png" }) }),
      ]),
    [...png(8)],
  );
  await page.card(1).getByRole("textbox").press("ControlOrMeta+V");
  await page.card(1).locator(".attachment img").waitFor();
  await page.hit("button", "Dismiss");
  await page.hit("button", "Submit");
  const { answers, images } = (await agent.asked).details;
  expect([...answers, { images }].map((each) => each.images.map(({ name }) => name))).toEqual([
    ["photo.png"],
    ["image.png"],
    ["a&b=“c”.png"],
  ]);
  expect(readFileSync(answers[0].images[0].path)).toEqual(png(5));
  expect(page.faults).toEqual([]);
});

test("a pasted key file keeps its lines in a secret", async () => {
  const { page, agent } = await openAsked({ ...DESKTOP, permissions: ["clipboard-write"] }, TOKEN);
  const key = "-----BEGIN KEY-----\nabc\n-----END KEY-----\n";
  await page.evaluate((text) => navigator.clipboard.writeText(text), key);
  await page.getByLabel("Your answer").press("ControlOrMeta+V");
  await page.hit("button", "Submit");
  expect((await agent.asked).result.answers[0].custom).toBe(key);
});

test("a secret can be typed on after the focus has been elsewhere", async () => {
  const { page, agent } = await openAsked(DESKTOP, TOKEN);
  await page.getByLabel("Your answer").pressSequentially("hunter");
  await page.getByLabel("Note to assistant").click();
  await agent.waitForView(({ tabs }) => tabs[0].answered);
  await page.getByLabel("Your answer").press("End");
  await page.keyboard.type("2");
  await page.hit("button", "Submit");
  expect((await agent.asked).result.answers[0].custom).toBe("hunter2");
});

test("typing holds every countdown, and a time-out is shown as not the person's", async () => {
  const { scratch, page, agent } = await openAsked(DESKTOP, NAME);
  await page.getByLabel("Your answer").fill("Thinking");
  const timed = await startAgent(scratch, { ...ROLL_BACK, timeoutSeconds: 3 }, { name: "deploy" });
  await page.sees("0:03 paused");
  await outlastCountdown(3);
  await page.pick("Production is down");
  await page.getByRole("timer").waitFor();
  await page.sees("By the time-out, not by you");
  expect((await timed.asked).details.source).toBe("timeout");
  await agent.waitForView(({ tabs }) => tabs[0].answered);
});

test("a page that is not being looked at notifies, and names no secret question", async () => {
  const { scratch, page } = await openPaired({ ...DESKTOP, permissions: ["notifications"] });
  // Headless Chromium always has the focus, and no desktop to show them on.
  await page.evaluate(() => {
    document.hasFocus = () => false;
    window.shown = [];
    window.Notification = new Proxy(Notification, {
      construct: (real, args) => shown[shown.push(new real(...args)) - 1],
    });
  });
  const shown = () => page.evaluate(() => shown.map(({ title, body }) => `${title}: ${body}`));
  await startAgent(scratch, TOKEN, { name: "vault" });
  await until(async () => (await shown()).length === 1);
  await startAgent(scratch, ROLL_BACK, { name: "deploy" });
  await until(async () => (await shown()).length === 2);
  expect(await shown()).toEqual([
    expect.not.stringContaining("token"),
    expect.stringMatching(/deploy.*Production is down/),
  ]);
  await page.evaluate(() => shown[1].dispatchEvent(new Event("click")));
  await page.getByRole("radio", { name: "Fix forward" }).waitFor();
});

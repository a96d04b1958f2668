// The page is quick under a thumb, and no message moves a control.
import { expect, test } from "vitest";
import { startProgram } from "../support/program.js";
import { SYSTEM_NODE } from "../support/scratch.js";
import { CLI } from "../support/sidecar.js";
import { DESKTOP, openAsked, openPaired, PHONE } from "./support/browser.js";
import { LAST_MESSAGE, LONG_INTERVIEW, NAME, SIZE } from "./support/calls.js";

const SMALL_PHONE = { ...PHONE, viewport: { width: 360, height: 640 } };
const submitOf = (page) => page.getByRole("button", { name: "Submit", exact: true });
const settled = (page) => page.locator(".arriving").first().waitFor({ state: "detached" });

async function centreOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}

/** Whether a finger would hit it, with no scrolling. */
const isInReach = (locator) =>
  locator.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });

async function openScript(...args) {
  const { scratch, page } = await openPaired(SMALL_PHONE);
  const script = startProgram(SYSTEM_NODE, [CLI, ...args], { cwd: scratch.cwd, env: scratch.env, input: "" });
  await page.pick("");
  await submitOf(page).waitFor();
  return { page, script };
}

test("a lone Yes or No under a long last message takes two taps, and no scrolling", async () => {
  const call = {
    question: "Go on with the migration?",
    context: "It locks `orders` for a minute.",
    options: ["Yes", "No"],
  };
  const { page, agent } = await openAsked(SMALL_PHONE, call, { background: LAST_MESSAGE.repeat(4) });
  await settled(page);
  for (const control of [page.getByRole("radio", { name: "No" }), submitOf(page)]) {
    await page.touchscreen.tap(...(await centreOf(control)));
  }
  expect((await agent.asked).result.answers).toMatchObject([{ answer: "No" }]);
});

test("at `confirm`, a double tap on No after an empty Submit picks No", async () => {
  const { page, script } = await openScript("confirm", "Deploy?");
  const no = await centreOf(page.getByRole("radio", { name: "No" }));
  await page.hit("button", "Submit");
  await page.sees("This question is required.");
  for (const _ of [1, 2]) await page.touchscreen.tap(...no);
  expect(await centreOf(page.getByRole("radio", { name: "No", checked: true }))).toEqual(no);
  await page.hit("button", "Submit");
  expect((await script.exited).code).toBe(4);
});

test("a mark on text that is not sent moves no option, and a note's new line does not move Submit", async () => {
  const { page, agent } = await openAsked(DESKTOP, SIZE);
  await page.hit("button", "Add a note", page.locator(".option").first());
  const submit = await centreOf(submitOf(page));
  await page.keyboard.type("if it fits\n");
  const large = await centreOf(page.getByRole("radio", { name: "Large" }));
  await page.mouse.dblclick(...large);
  await page.sees("Note not sent unless selected");
  expect(await centreOf(page.getByRole("radio", { name: "Large", checked: true }))).toEqual(large);
  await page.hit("radio", "Small");
  await page.getByLabel("Note", { exact: true }).press("Enter");
  await settled(page);
  await page.mouse.click(...submit, { delay: 100 });
  expect((await agent.asked).result.answers).toEqual([
    { tab: "Size", answer: "Small", notes: { Small: "if it fits" } },
  ]);
});

test("among 60 options, Submit is in reach with a count, and a filter hides none that is checked", async () => {
  const options = Array.from({ length: 60 }, (_, at) => `service-${at + 1}`);
  const { page, agent } = await openAsked(SMALL_PHONE, { question: "Restart which?", options, multiSelect: true });
  await page.hit("checkbox", "service-2");
  await page.getByRole("searchbox").fill("ice-58");
  await page.keyboard.press("Enter");
  await page.sees("2 picked");
  expect(await page.locator(".option:visible .label").allTextContents()).toEqual([
    "service-2",
    "service-58",
    "None of them",
  ]);
  await page.getByRole("searchbox").fill("");
  await settled(page);
  expect(await isInReach(submitOf(page))).toBe(true);
  await page.keyboard.press("Control+Enter");
  expect((await agent.asked).result.answers[0].answers).toEqual(["service-2", "service-58"]);
});

test("Submit says what is open, Review keeps and folds long text, and a long point leaves its buttons in reach", async () => {
  const { page } = await openAsked(SMALL_PHONE, { questions: [SIZE, NAME] });
  await page.sees("Still open: Size, Name");
  const lines = Array.from({ length: 30 }, (_, at) => `Line ${at + 1}`).join("\n");
  await page.card(1).getByRole("textbox").fill(lines);
  expect(await submitOf(page).innerText()).toMatch(/Submit\s+1 open/);
  const answer = page.locator(".answer").nth(1);
  expect(await answer.locator(".said").innerText()).toBe(`“${lines}”`);
  expect((await answer.boundingBox()).height).toBeLessThan(250);
  await page.hit("button", "Show all", answer);
  expect((await answer.boundingBox()).height).toBeGreaterThan(600);

  await page.hit("button", "Chat about this", page.card(0));
  await page.getByRole("dialog").getByRole("textbox").fill("A long point. ".repeat(58));
  await settled(page);
  for (const name of ["Cancel", "Chat"])
    expect(await isInReach(page.getByRole("button", { name, exact: true }))).toBe(true);
});

test("the keyboard's focus always shows, in view", async () => {
  const questions = Array.from({ length: 8 }, (_, at) => ({
    ...SIZE,
    tab: `Decision ${at + 1}`,
    question: `Size ${at + 1}?`,
  }));
  const { page } = await openAsked({ ...DESKTOP, viewport: { width: 600, height: 600 } }, { questions });
  const flaw = () =>
    page.evaluate(() => {
      const focused = document.activeElement;
      const { left, right, top } = focused.getBoundingClientRect();
      const isRinged = [undefined, "::after"].some((part) => getComputedStyle(focused, part).outlineStyle !== "none");
      const isSeen = [left + 12, right - 12].every((x) => focused.contains(document.elementFromPoint(x, top + 12)));
      return isRinged && isSeen ? undefined : focused.outerHTML.slice(0, 100);
    });
  await page.locator(".tab").first().focus();
  for (let tabs = 0; tabs < 7; tabs++) {
    await page.keyboard.press("Tab");
    expect(await flaw()).toBeUndefined();
  }
  await page.hit("radio", "Small", page.card(3));
  for (const control of [
    page.locator(".tab").nth(5),
    page.locator(".tab-name").nth(1),
    page.card(3).getByTitle("Clear"),
  ]) {
    await control.press("Enter");
    expect(await flaw()).toBeUndefined();
  }
});

test("an explanation can be closed", async () => {
  const host = { explains: true, handlers: { explain: () => ({ text: "It is the safest." }) } };
  const { page } = await openAsked(PHONE, LONG_INTERVIEW, { host });
  await page.hit("button", "Explain", page.locator(".option").first());
  await page.hit("button", "Ask");
  await page.sees("It is the safest.");
  await page.hit("button", "Close the explanation");
  expect(await page.locator(".explain").count()).toBe(0);
});

import { expect, test } from "vitest";
import { startCommand } from "../cli/command.js";
import { flawsOf, openPaired, PHONE } from "./support/browser.js";

const FOR_A_MODEL = /model|agent|assistant|chat|type something|note|recommended|image|photo/i;

test("a script's confirm is answered from a phone, which shows nothing that is meant for a model", async () => {
  const { scratch, page } = await openPaired(PHONE);
  const command = startCommand(scratch, ["confirm", "--name", "deploy.sh", "Deploy v2.4 to production?"]);
  const shown = () => page.locator("main.opened").ariaSnapshot();
  await page.pick("Deploy v2.4");
  await page.getByRole("radio", { name: "Yes" }).waitFor();
  expect(await flawsOf(page, "confirm")).toEqual([]);
  expect(await page.locator("main.opened input, main.opened textarea").count()).toBe(2);
  await page.hit("button", "Submit");
  await page.sees("This question is required");
  await page.hit("button", "Decline");
  await page.sees("nothing that you chose or typed is sent");
  expect(await shown()).not.toMatch(FOR_A_MODEL);
  await page.keyboard.press("Escape");
  await page.hit("radio", "Yes");
  await page.hit("button", "Submit");
  expect(await command.exited).toMatchObject({ code: 0, stdout: "Yes\n", stderr: "" });
  await page.sees("Your answers were sent.");
  expect(await shown()).not.toMatch(FOR_A_MODEL);
  expect(await flawsOf(page, "confirmed")).toEqual([]);
});

test("a script's input shows its value, its placeholder and its time-out, and may be sent empty", async () => {
  const { scratch, page } = await openPaired(PHONE);
  const flags = ["--optional", "--value", "v1.4.0", "--placeholder", "a tag", "--timeout", "600"];
  const command = startCommand(scratch, ["input", ...flags, "Which tag?"]);
  await page.pick("Which tag?");
  await page.sees("A time-out sends nothing");
  const box = page.getByPlaceholder("a tag");
  expect(await box.inputValue()).toBe("v1.4.0");
  expect(await page.locator("body").innerText()).not.toContain("restarts the countdown");
  await box.fill("");
  await page.hit("button", "Submit");
  expect(await command.exited).toMatchObject({ code: 0, stdout: "\n", stderr: "" });
});

import { expect, test } from "vitest";
import { asked, SILENT, startHook } from "../cli/agents/claude-events.js";
import { openInbox } from "../cli/inbox/open-inbox.js";
import { flawsOf, openPaired, PHONE } from "./support/browser.js";

test("after the dismissal of Claude Code's own question, the page and the inbox say that nothing was sent", async () => {
  const { scratch, page } = await openPaired(PHONE);
  const inbox = await openInbox(scratch);
  const hook = startHook(scratch, asked());
  await inbox.waitFor("1. Yes");
  await page.pick("Deploy now?");
  await page.getByRole("textbox", { name: "Note to assistant" }).fill("back it up first");
  await page.hit("button", "Dismiss");
  await page.sees("Nothing is sent, and the agent goes on waiting");
  await page.hit("button", "Dismiss", page.getByRole("dialog"));
  expect(await hook.exited).toMatchObject(SILENT);
  await page.sees("None of what stands below was sent.");
  await inbox.waitFor("Dismissed in the browser · none of this was sent");
  expect(await flawsOf(page, "declined-unsent")).toEqual([]);
});

test("a withdrawn question keeps its asker's name once its row has gone", async () => {
  const { scratch, page } = await openPaired(PHONE);
  const hook = startHook(scratch, asked());
  await page.pick("Deploy now?");
  await page.getByRole("radio", { name: "Yes" }).waitFor();
  hook.kill("SIGTERM");
  await page.sees("No longer waiting");
  await page.locator(".rows a", { hasText: "Deploy now?" }).waitFor({ state: "detached" });
  expect(await page.locator(".asker h1").innerText()).toBe("Claude Code");
});

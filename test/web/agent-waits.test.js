import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { approval, COMMAND, reportTo } from "../server/waits/agent-waits.js";
import { ROOT } from "../support/scratch.js";
import { flawsOf, openPaired, PHONE } from "./support/browser.js";

const background = "The orders endpoint returns 500. I will call it to see the error.";

test("a phone allows a command, sends a plan back, replies, and dismisses what it can only read", async () => {
  const { scratch, page } = await openPaired(PHONE);
  async function open(wait, line, params = { background }) {
    const reported = await reportTo(scratch, wait, params);
    await page.pick(line);
    return reported;
  }
  const leave = () => page.hit("link", "Back to the list");

  const command = await open(approval(`${COMMAND} # \u202e<b>x</b>`), "Bash: curl");
  await page.getByRole("radio", { name: "Allow" }).waitFor();
  expect(await page.locator(".approval pre").innerText()).toContain(`${COMMAND} # ⟨U+202E⟩<b>x</b>`);
  expect(await page.locator("input:checked").count()).toBe(0);
  expect(await flawsOf(page, "approval")).toEqual([]);
  await page.hit("radio", "Allow");
  await page.hit("button", "Submit");
  expect(await command.taken()).toEqual({ kind: "allow" });
  await page.sees("Your answers were sent.");
  expect(await page.evaluate("JSON.stringify([localStorage, sessionStorage])")).not.toContain("sk-hunter2");
  await leave();

  const plan = await open({ kind: "plan", plan: readFileSync(join(ROOT, "docs/agents.md"), "utf8") }, "one inbox");
  await page.getByPlaceholder("Send back, with your comments").fill("Back up first.");
  await page.sees("Sends: 3. Send back, with your comments · Back up first.");
  expect(await flawsOf(page, "plan")).toEqual([]);
  await page.hit("button", "Submit");
  expect(await plan.taken()).toEqual({ kind: "deny", reason: "Back up first." });
  await leave();

  const reply = await open({ kind: "reply" }, "Shall I deploy", { background: `${background}\n\nShall I deploy it?` });
  await page.getByPlaceholder("Your answer").fill("Yes, to staging.");
  expect(await flawsOf(page, "reply")).toEqual([]);
  await page.hit("button", "Submit");
  expect(await reply.taken()).toEqual({ kind: "text", text: "Yes, to staging." });
  await leave();

  const toRead = await open(approval(COMMAND, { readOnly: "needsFlag" }), "Bash: curl");
  await page.sees("Answer in Claude Code.");
  expect(await page.locator("main.opened :is(input, textarea, #submit)").count()).toBe(0);
  expect(await flawsOf(page, "read-only")).toEqual([]);
  await page.hit("button", "Dismiss");
  await page.sees("the agent goes on waiting");
  await page.locator("dialog").getByRole("button", { name: "Dismiss" }).click();
  expect(await toRead.taken()).toBeUndefined();
  await page.sees("not answered");
  await page.sees("Dismissed");
});

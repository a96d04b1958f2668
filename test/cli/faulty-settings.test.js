// While the settings have a fault, no question leaves its screen, and the person is told wherever they are.
import { expect, test } from "vitest";
import { pick } from "../support/calls.js";
import { outlastWaitForPush, SOON, startPushServer, writeSettings } from "../support/pushes.js";
import { makeScratch } from "../support/scratch.js";
import { announcements, serveHere } from "../support/sidecar.js";
import { until } from "../support/until.js";
import { startWeb } from "../support/web.js";
import { answered, asked, startHook } from "./agents/claude-events.js";
import { runCommand } from "./command.js";
import { askHeadless, openInbox, yesOrNo } from "./inbox/open-inbox.js";
import { NEW, OLD, startMcp } from "./mcp/client.js";
import { pairedPage } from "./web/browser.js";

const WARNING = /settings\.json: "Share" is not a setting.*each question stays on its own screen/;

function faultyScratch() {
  const scratch = makeScratch();
  writeSettings(scratch, { Share: false });
  return scratch;
}

test("a running host neither lists nor pushes a question while the fault lasts, and warns once", async () => {
  const [scratch, pushes] = [makeScratch(), await startPushServer()];
  const notify = { ...SOON, ntfy: pushes.ntfy };
  writeSettings(scratch, { notify });
  const host = await serveHere({ scratch });
  expect(announcements(scratch)).toHaveLength(1);

  writeSettings(scratch, { notify, text: false });
  const secretive = [host.ask(pick("Private?")), host.ask(pick("Also private?"))];
  await host.waitForView();
  await outlastWaitForPush();
  expect(await runCommand(scratch, ["list"])).toMatchObject({ stdout: "", stderr: expect.stringContaining('"text"') });
  expect(pushes.all).toEqual([]);
  expect(host.notifications("warning")).toEqual([{ message: expect.stringContaining('it goes inside "notify"') }]);
  await host.send("decline", "decline");
  await Promise.all(secretive);

  writeSettings(scratch, { notify });
  host.ask(pick("Public?"));
  expect((await pushes.next()).message).toBe("Public?");
  expect((await runCommand(scratch, ["list"])).stdout).toContain("Public?");
});

test("Claude's hook leaves the question to Claude's dialog, and has Claude show the fault", async () => {
  expect(await startHook(faultyScratch(), asked()).exited).toMatchObject({ code: 0, stdout: "" });
  const next = await startHook(faultyScratch(), answered()).exited;
  expect(next).toMatchObject({ code: 1, stdout: "", stderr: expect.stringMatching(WARNING) });
});

test.each([OLD, NEW])("the form of a client of MCP $era names the fault", async (sdk) => {
  const { forms, ask, scratch } = await startMcp(sdk, { scratch: faultyScratch() });
  const result = ask(pick());
  const form = await forms.next();
  expect(form.message).toMatch(WARNING);
  expect(announcements(scratch)).toEqual([]);
  form.accept({ q1_text: "Gamma" });
  expect((await result).answers).toEqual([{ tab: "pick", custom: "Gamma" }]);
});

test("the inbox names the fault, and so does a script with no screen that asks there", async () => {
  const inbox = await openInbox(faultyScratch(), { cols: 300 });
  await inbox.waitFor(WARNING);
  const script = askHeadless(inbox.scratch, yesOrNo("Rotate the logs?"));
  await inbox.waitFor("Rotate the logs?");
  await until(() => WARNING.test(script.stderr()));
});

test("a page is told, however long after the server's start it opens", async () => {
  const page = await pairedPage(await startWeb(faultyScratch()));
  await page.next("warning", ({ message }) => WARNING.test(message));
});

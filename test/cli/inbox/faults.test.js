import { chmodSync, existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { NAME } from "../../server/calls.js";
import { waitUntilSaved } from "../../support/journal.js";
import { remove } from "../../support/remove.js";
import { makeScratch } from "../../support/scratch.js";
import { announcements } from "../../support/sidecar.js";
import { startSupervised } from "../../support/supervised.js";
import { until } from "../../support/until.js";
import { READING_MS, waitForPanel } from "../../support/waits.js";
import { inTerminal, runCommand } from "../command.js";
import { askFromHosts, openInbox, openRow, yesOrNo } from "./open-inbox.js";

test.each(["SIGKILL", "SIGSTOP", "SIGTERM"])("an inbox that gets %s declines nothing", async (name) => {
  const inbox = await openInbox();
  const { ops } = await askFromHosts(inbox.scratch, { ops: yesOrNo("Roll back?") });
  await waitForPanel(inbox, "Roll back?");
  inbox.kill(name);
  if (name !== "SIGSTOP") await inbox.exited;
  await ops.send({ kind: "move", by: 1, wrap: true }, "confirm");
  expect((await ops.asked).details).toMatchObject({ answeredOn: "ops", answers: [{ options: [{ label: "No" }] }] });
});

test("a restarted sidecar's question stays open in the inbox, with the keys that the journal lacked", async () => {
  const host = await startSupervised();
  const inbox = await openInbox(host.scratch);
  const asked = host.ask(NAME);
  await waitForPanel(inbox, NAME.question);
  inbox.type("before");
  await waitUntilSaved(host.scratch, "before");
  const { pid } = announcements(host.scratch).find((each) => each.host === process.pid);
  process.kill(pid, "SIGSTOP");
  inbox.type(" and after");
  await inbox.waitFor("before and after");
  inbox.press("enter");
  process.kill(pid, "SIGKILL");
  expect((await asked).answers[0].custom).toBe("before and after");
  expect(inbox.bells).toBe(1);
});

test("a dead sidecar's question leaves the inbox with the typed text shown, and its announcement is swept", async () => {
  const inbox = await openInbox();
  const { api } = await askFromHosts(inbox.scratch, { api: NAME });
  await waitForPanel(inbox, NAME.question);
  const { file, socket } = announcements(inbox.scratch).find(({ pid }) => pid === api.pid);
  api.kill();
  inbox.type("orders");
  await inbox.waitFor("The question was withdrawn. This text was not sent:\norders");
  expect([existsSync(file), existsSync(socket), inbox.title]).toEqual([false, false, "inbox"]);
});

test("a frozen sidecar and a damaged announcement hold up neither the inbox nor `list`, and are named", async () => {
  const scratch = makeScratch();
  const { frozen } = await askFromHosts(scratch, { frozen: yesOrNo("Frozen?"), ops: yesOrNo("Roll back?") });
  frozen.kill("SIGSTOP");
  scratch.write("state/screens/1-00000000.json", "{");
  const [inbox, listed] = await Promise.all([openInbox(scratch), runCommand(scratch, ["list"])]);
  expect(listed).toMatchObject({ code: 0, stdout: "1. ops (/srv/ops): Roll back? [just now, 0/1]\n" });
  expect(listed.stderr).toContain(`process id ${frozen.pid} are left out: it does not reply`);
  expect(listed.stderr).toContain("1-00000000.json can't be read: it is damaged");
  await inbox.waitFor("Roll back?");
  await inbox.waitFor(`process id ${frozen.pid} are left out`);
  frozen.kill("SIGCONT");
  await inbox.waitFor("1 more waiting");
});

test("a sidecar that freezes under an open question is named, and the list still leads to the others", async () => {
  const inbox = await openInbox();
  const { api } = await askFromHosts(inbox.scratch, { api: NAME });
  await waitForPanel(inbox, NAME.question);
  const { ops } = await askFromHosts(inbox.scratch, { ops: yesOrNo("Roll back?") });
  api.kill("SIGSTOP");
  inbox.type("orders");
  await inbox.waitFor("orders");
  inbox.press("enter");
  await inbox.waitFor("api does not reply");
  await sleep(READING_MS);
  inbox.press("f3");
  await inbox.waitFor("api · /srv/api · does not reply");
  inbox.press("down");
  await openRow(inbox, 2, "ops (/srv/ops) asks");
  inbox.press("enter");
  expect((await ops.asked).details.ending).toBe("submitted");
  api.kill("SIGCONT");
  expect((await api.asked).result.answers[0].custom).toBe("orders");
});

test("sidecars are still found after the state folder is deleted", async () => {
  const inbox = await openInbox();
  remove(inbox.scratch.stateDir);
  await until(() => announcements(inbox.scratch).length === 1);
  await askFromHosts(inbox.scratch, { ops: yesOrNo("Roll back?") });
  await inbox.waitFor("Roll back?");
});

test("a folder that is not private is named by the inbox, `list` and `doctor`", async () => {
  const scratch = makeScratch();
  const folder = join(scratch.stateDir, "screens");
  mkdirSync(folder);
  chmodSync(folder, 0o777);
  const fault = `${folder} is open to other users`;
  const inbox = inTerminal(scratch, ["inbox"], { cols: 200 });
  expect([(await inbox.exited).code, inbox.screen()]).toEqual([1, expect.stringContaining(fault)]);
  expect(await runCommand(scratch, ["list"])).toMatchObject({ code: 1, stderr: expect.stringContaining(fault) });
  expect(await runCommand(scratch, ["doctor"])).toMatchObject({ code: 1, stdout: expect.stringContaining(fault) });
});

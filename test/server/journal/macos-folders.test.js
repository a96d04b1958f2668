// Real processes that take themselves to be on macOS.
import { cpSync, existsSync, readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { inTerminal, runCommand } from "../../cli/command.js";
import { pick, text } from "../../support/calls.js";
import { journalFiles, waitUntilSaved } from "../../support/journal.js";
import { makeMac } from "../../support/mac.js";
import { ROOT } from "../../support/scratch.js";
import { connectToSocket, startSidecar } from "../../support/sidecar.js";
import { until } from "../../support/until.js";

async function leaveDraft(scratch, typed, where) {
  const host = await startSidecar({ scratch, env: where && { ASK_SIDECAR_STATE_DIR: where.stateDir } });
  host.ask(text(), { key: "k" });
  const { editor } = await host.waitForView();
  await host.send({ kind: "draft", editor: editor.id, text: typed });
  await host.request("shutdown");
  await host.exited;
  return editor.text;
}

test("drafts go to the application-support folder, unless another is named", async () => {
  const { scratch, support, logs } = makeMac();
  await leaveDraft(scratch, "kept");
  await waitUntilSaved(support, "kept");
  expect(existsSync(join(logs.stateDir, "journal"))).toBe(false);
  expect(await leaveDraft(scratch, "elsewhere", scratch)).toBe("");
  expect(journalFiles(scratch)).toHaveLength(1);
});

test("a draft in the logs folder is resumed and moves over", async () => {
  const { scratch, support, logs } = makeMac();
  await leaveDraft(scratch, "first", logs);
  expect(await leaveDraft(scratch, "second")).toBe("first");
  expect([journalFiles(support).length, journalFiles(logs).length]).toEqual([1, 0]);
});

test("the released files in the logs folder are listed, delivered and pruned", async () => {
  const { scratch, support, logs } = makeMac();
  const folder = join(logs.stateDir, "journal");
  cpSync(join(ROOT, "test/fixtures/v1/new-pi/journal"), folder, { recursive: true });
  const { stdout } = await runCommand(scratch, ["doctor"]);
  expect(stdout).toContain(join(support.stateDir, "journal"));
  expect(stdout).toContain("Saved questionnaires: 4");

  const host = await startSidecar({ scratch });
  const child = await connectToSocket(host.socket);
  const { result } = await child.ask(undefined, { key: "scout-1", origin: { name: "scout", cwd: "/project" } });
  expect(result.answers).toEqual([{ tab: "name", custom: "release" }]);

  const [old, ...recent] = journalFiles(logs);
  utimesSync(old, new Date(0), new Date(0));
  await Promise.all([host.ask(pick(), { key: "k" }), host.send("confirm")]);
  await until(() => !existsSync(old));
  expect(journalFiles(logs)).toEqual(recent);
});

test("the inbox listens in the logs folder, where released askers look", async () => {
  const { scratch, logs } = makeMac();
  await inTerminal(scratch, ["inbox"]).waitFor("The inbox is open.");
  expect(readdirSync(join(logs.stateDir, "inbox"))).toEqual(["inbox.sock"]);
});

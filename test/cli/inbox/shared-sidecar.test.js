import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { NAME } from "../../server/calls.js";
import { waitUntilSaved } from "../../support/journal.js";
import { waitUntilNothingIsLeft } from "../../support/leftovers.js";
import { activity, signal } from "../../support/processes.js";
import { makeScratch, ROOT } from "../../support/scratch.js";
import { connectToSocket, sharedSidecarIn } from "../../support/sidecar.js";
import { until } from "../../support/until.js";
import { waitForPanel } from "../../support/waits.js";
import { inShell, inTerminal, runCommand } from "../command.js";
import { askFromHosts, askHeadless, openInbox, yesOrNo } from "./open-inbox.js";

const onLinux = test.runIf(process.platform === "linux");
const inboxSocket = ({ stateDir }) => join(stateDir, "inbox/inbox.sock");
const listed = async (scratch) => JSON.parse((await runCommand(scratch, ["list", "--json"])).stdout);

async function quit(inbox) {
  inbox.press("ctrl+c");
  await inbox.exited;
}

onLinux("a question outlasts its only inbox and the shared sidecar, while a new one fails at once", async () => {
  const first = await openInbox();
  const { scratch } = first;
  const asker = askHeadless(scratch, NAME);
  await waitForPanel(first, NAME.question);
  first.type("orders");
  await waitUntilSaved(scratch, "orders");
  await quit(first);
  expect(first.scrollback()).toMatch(/1 question still waits:\n1\. cron .*service start/s);

  const late = await askHeadless(scratch, yesOrNo("Too late?")).exited;
  expect(late).toMatchObject({ code: 3, stderr: expect.stringContaining("`ask-sidecar service start`") });
  // As from a container, which has only the socket.
  const direct = await connectToSocket(inboxSocket(scratch));
  await expect(direct.ask(yesOrNo("Too late?"))).rejects.toMatchObject({ code: -32001 });
  direct.connection.close();

  const killed = await sharedSidecarIn(scratch);
  signal(killed, "SIGKILL");
  await sharedSidecarIn(scratch, killed);
  await until(async () => (await listed(scratch)).length === 1);
  const second = await openInbox(scratch);
  await waitForPanel(second, "orders");
  second.type(" and returns");
  await second.waitFor("orders and returns");
  second.press("enter");
  expect(await asker.exited).toMatchObject({ code: 0, stdout: expect.stringContaining("orders and returns") });
  await quit(second);
  expect(second.scrollback()).not.toContain("still wait");
  await waitUntilNothingIsLeft(scratch);
});

onLinux("with no screen left, a question waits for 30 minutes, unless its agent has a dialog too", async () => {
  const scratch = makeScratch();
  const NODE_OPTIONS = `--require "${join(ROOT, "test/client-pi/fixtures/skip-time.cjs")}"`;
  const env = { ...scratch.env, NODE_OPTIONS, SKIPPED_TIME_LOG: join(scratch.root, "skipped") };
  const inbox = await openInbox({ ...scratch, env });
  const asker = askHeadless(scratch, yesOrNo("Roll back?"));
  await inbox.waitFor("Roll back?");
  const shared = await sharedSidecarIn(scratch);
  await quit(inbox);
  const hook = await connectToSocket(inboxSocket(scratch));
  hook.ask(yesOrNo("Beside a dialog?"), { besideDialog: true });
  await until(async () => (await listed(scratch)).length === 2);
  signal(shared, "SIGUSR2");
  expect(await asker.exited).toMatchObject({ code: 3, stderr: expect.stringContaining("Nobody answered") });
  expect(await listed(scratch)).toMatchObject([{ question: "Beside a dialog?" }]);
});

onLinux("an ask that comes just after the shared sidecar was killed under an inbox is not turned away", async () => {
  const inbox = await openInbox();
  inbox.kill("SIGSTOP");
  const killed = await sharedSidecarIn(inbox.scratch);
  signal(killed, "SIGKILL");
  askHeadless(inbox.scratch, yesOrNo("Roll back?"));
  await sharedSidecarIn(inbox.scratch, killed);
  inbox.kill("SIGCONT");
  await inbox.waitFor(/Roll back\?.*▸ ○ 1\. Yes/s);
});

onLinux("the inbox replaces a shared sidecar that freezes under an open question", async () => {
  const inbox = await openInbox();
  const asker = askHeadless(inbox.scratch, yesOrNo("Roll back?"));
  await waitForPanel(inbox, "Roll back?");
  await waitUntilSaved(inbox.scratch, "Roll back?");
  signal(await sharedSidecarIn(inbox.scratch), "SIGSTOP");
  inbox.press("enter");
  expect(await asker.exited).toMatchObject({ code: 0, stdout: expect.stringContaining('"Yes"') });
});

onLinux("the shared sidecar keeps no file, folder, socket or trace of its starter", async () => {
  const scratch = makeScratch();
  scratch.write("project/preload.cjs", "");
  const variables = "ASK_SIDECAR_SOCKET=/gone ASK_SIDECAR_LOG=trace NODE_OPTIONS='-r ./preload.cjs'";
  const shell = inShell(scratch, `export ${variables}; exec bash -c 'exec 200>lock; exec "$NODE" "$CLI" inbox'`);
  await shell.waitFor("The inbox is open.");
  const folder = `/proc/${await sharedSidecarIn(scratch)}`;
  const files = readdirSync(`${folder}/fd`).map((file) => readlinkSync(`${folder}/fd/${file}`));
  expect(files.filter((file) => file.startsWith(scratch.cwd) || file.startsWith("/dev/pts"))).toEqual([]);
  expect(readlinkSync(`${folder}/cwd`)).toBe("/");
  expect(readFileSync(`${folder}/environ`, "utf8")).not.toMatch(/ASK_SIDECAR_(SOCKET|LOG)/);
});

test("an inbox whose state folder can't be written names the cause and the fix", async () => {
  const scratch = makeScratch();
  // A file in the folder's place stops root too.
  scratch.env.ASK_SIDECAR_STATE_DIR = join(scratch.write("file", ""), "state");
  const inbox = inTerminal(scratch, ["inbox"], { cols: 300 });
  expect((await inbox.exited).code).toBe(1);
  expect(inbox.screen()).toMatch(/state folder .*file\/state can't be written .*ASK_SIDECAR_STATE_DIR/);
});

onLinux("another sidecar's open question does not wake the shared one", async () => {
  const scratch = makeScratch();
  await askFromHosts(scratch, { ops: yesOrNo("Roll back?") });
  const inbox = await openInbox(scratch);
  await inbox.waitFor("Roll back?");
  const pid = await sharedSidecarIn(scratch);
  const wakeUpsInASpell = async () => {
    const before = activity(pid).wakeUps;
    await sleep(2500);
    return activity(pid).wakeUps - before;
  };
  await expect.poll(wakeUpsInASpell, { timeout: 30_000 }).toBe(0);
});

// The inbox lists what ended without the person's answer arriving.
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { text } from "../../support/calls.js";
import { waitUntilSaved } from "../../support/journal.js";
import { makeScratch } from "../../support/scratch.js";
import { startSidecar } from "../../support/sidecar.js";
import { typeSlowly } from "../../support/typist.js";
import { READING_MS, waitForPanel } from "../../support/waits.js";
import { runCommand } from "../command.js";
import { askFromHosts, askHeadless, focusedLine, openInbox, yesOrNo } from "./open-inbox.js";

const DRAFT = ["Round half up", "  in the cart", ...Array.from({ length: 40 }, (_, at) => `line ${at}`)].join("\n");

/** One question that found nobody, and a newer one whose host was killed under a draft. */
async function afterReboot() {
  const scratch = makeScratch();
  await askHeadless(scratch, yesOrNo("Rotate the keys?")).exited;
  const host = await startSidecar({ scratch });
  const shownAs = { name: "scout", cwd: "/srv/shop" };
  host.ask(text("Commit message?"), { key: "message", shownAs, howToGoOn: "Run `scout -c` in that folder." });
  await host.waitForView();
  await host.draft(DRAFT);
  await waitUntilSaved(scratch, "line 39");
  host.kill("SIGKILL");
  await host.exited;
  return openInbox(scratch, { cols: 80, rows: 24 });
}

test("shows at once what was missed, prints an entry whole, and dismisses one only by its own key", async () => {
  const inbox = await afterReboot();
  await inbox.waitFor(/2 missed.*\n ▸ 1\. Commit message\?\n +scout · \/srv\/shop · just now\n/);
  expect(inbox.screen()).toMatch(/Run `scout -c` in\s+that\s+folder\.\n +✎ Round half up\n.*2\. Rotate the keys\?/s);
  expect(inbox.scrollback()).not.toContain("line 39");
  inbox.press("enter");
  await inbox.waitFor(/line 39\n+─ 2 missed/);
  expect(inbox.scrollback()).toContain(`not sent:\n${DRAFT}\n`);

  await typeSlowly(inbox, "dismiss x D\r");
  await inbox.waitFor(/No question took this text:\ndismiss x D\n─ 2 missed/);
  // The cursor stays on the row that has gone, so a second press dismisses no other.
  inbox.press("ctrl+x");
  await inbox.waitFor(/1 missed.*\n.*Commit message\?\n +no longer missed/);
  expect(inbox.scrollback().split(`not sent:\n${DRAFT}\n`)).toHaveLength(3);
  inbox.press("ctrl+x", "down");
  await inbox.waitFor(/1 missed.*\n ▸ 1\. Rotate the keys\?/);
  expect((await runCommand(inbox.scratch, ["history", "--dismiss", "all"])).stdout).toMatch(/^Dismissed 1 /);
  await inbox.waitForGone("Rotate the keys?");
  expect([inbox.bells, inbox.titles]).toEqual([0, ["inbox"]]);
});

test("a new question opens by itself once the keys for the list have stopped, and Tab leads back", async () => {
  const inbox = await afterReboot();
  await inbox.waitFor("2 missed");
  inbox.press("down");
  await inbox.waitFor("▸ 2. Rotate");
  const reading = setInterval(() => inbox.press("enter"), READING_MS);
  const { deploy } = await askFromHosts(inbox.scratch, { deploy: yesOrNo("Deploy now?") });
  await inbox.waitFor(/2 missed.*1 waiting \(Tab\)/);
  await sleep(2 * READING_MS);
  clearInterval(reading);
  expect(inbox.scrollback()).not.toContain("Deploy now?");

  await waitForPanel(inbox, "Deploy now?", { followsAnother: true });
  inbox.press("esc");
  await inbox.waitFor(/1 waiting.*2 missed \(Tab\)/);
  inbox.press("tab");
  await inbox.waitFor(/2 missed.*1 waiting \(Tab\).*\n ▸ 1\. Commit message\?/);
  inbox.press("tab");
  await inbox.waitFor("Enter open");
  expect(focusedLine(inbox)).toContain("Deploy now?");
  expect(deploy.view).toBeDefined();
  deploy.kill("SIGTERM");
  await inbox.waitFor(/3 missed.*\n ▸ 1\. Deploy now\?/);
});

test("what is typed at the list while a secret question waits is not shown", async () => {
  const scratch = makeScratch();
  await askHeadless(scratch, yesOrNo("Rotate the keys?")).exited;
  await askFromHosts(scratch, { ops: yesOrNo("Roll back?"), api: { question: "Vault key?", secret: true } });
  const inbox = await openInbox(scratch);
  await inbox.waitFor(/1 missed.*Vault key\?/s);
  inbox.press("tab");
  await inbox.waitFor("2 waiting (Tab)");
  await typeSlowly(inbox, "hunter2\r");
  await inbox.waitFor("it is not shown");
  expect(inbox.output).not.toContain("hunt");
});

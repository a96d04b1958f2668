import { describe, expect, it } from "vitest";
import { waitUntilSaved } from "../../support/journal.js";
import { makeScratch } from "../../support/scratch.js";
import { startSidecar } from "../../support/sidecar.js";
import { waitForPanel } from "../../support/waits.js";
import { DEPLOY, inTerminal, runCommand, startCommand } from "../command.js";

describe("inbox", () => {
  async function openInbox() {
    const scratch = makeScratch();
    const inbox = inTerminal(scratch, ["inbox"]);
    await inbox.waitFor("The inbox is open.");
    const ask = (name) => startCommand(scratch, ["ask", "--name", name], { input: JSON.stringify(DEPLOY) });
    return { scratch, inbox, ask };
  }

  it("answers headless askers in turn, and keeps a record of who asked from where", async () => {
    const { scratch, inbox, ask } = await openInbox();
    const first = ask("build\x1b]0;x\x07er");
    await inbox.waitFor(`builder (${scratch.cwd}) asks`);
    const second = ask("tester");
    await waitForPanel(inbox, "1 more waiting");
    inbox.press("enter");
    await waitForPanel(inbox, `tester (${scratch.cwd}) asks`);
    inbox.press("D", "enter");
    expect([(await first.exited).code, (await second.exited).code]).toEqual([0, 4]);
    await inbox.waitFor("Declined");
    expect(
      inbox
        .screen()
        .replace(/\d\d:\d\d/g, "12:00")
        .replaceAll(scratch.cwd, "/project"),
    ).toMatchInlineSnapshot(`
      "The inbox is open. Ctrl+C quits.
      What pi, scripts and the agents that you have set up wait for appears here.

      12:00 builder (/project) asked:
        ? Deploy now?
          ✓ Deploy: 1. Yes

      12:00 tester (/project) asked:
        ? Deploy now?
        Declined"
    `);
    expect(inbox.bells).toBe(2);
    expect(inbox.titles).toEqual(["inbox", ...[1, 2, 1].map((count) => `${count} waiting · inbox`), "inbox"]);
  });

  it("leaves a question whose asker ends as not answered, and its key resumes it", async () => {
    const { scratch, inbox } = await openInbox();
    const ask = (env) => startCommand(scratch, ["ask", "--key", "k"], { input: JSON.stringify(DEPLOY), env });
    const asker = ask();
    await waitForPanel(inbox, "Deploy now?");
    inbox.press("down");
    await waitUntilSaved(scratch, '"cursors":[1');
    expect((await runCommand(scratch, ["doctor"])).stdout).toMatch(/\[open\] A script.*Deploy now\?/);
    asker.kill("SIGTERM");
    await asker.exited;
    expect((await runCommand(scratch, ["doctor"])).stdout).toMatch(/\[not answered\] A script.*Deploy now\?/);
    const parent = await startSidecar({ scratch });
    ask({ ASK_SIDECAR_SOCKET: parent.socket });
    expect((await parent.waitForView()).cursor).toBe(1);
  });

  it("needs a terminal", async () => {
    const ended = await runCommand(makeScratch(), ["inbox"]);
    expect(ended).toMatchObject({ code: 1, stderr: expect.stringContaining("needs a terminal") });
  });
});

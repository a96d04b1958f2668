import { describe, expect, test } from "vitest";
import { NAME, THREE } from "../../server/calls.js";
import { waitUntilSaved } from "../../support/journal.js";
import { waitUntilNothingIsLeft } from "../../support/leftovers.js";
import { sidecarOf, signal } from "../../support/processes.js";
import { makeScratch } from "../../support/scratch.js";
import { startSidecar } from "../../support/sidecar.js";
import { waitForPanel } from "../../support/waits.js";
import { askHeadless, openInbox, yesOrNo } from "./open-inbox.js";

const resultOf = async ({ exited }) => JSON.parse((await exited).stdout);

describe("when an asker's screen goes away", () => {
  test.each([
    ["quits", (parent) => parent.request("shutdown")],
    ["is killed", (parent) => parent.kill()],
  ])("and its parent %s, the question moves to the inbox with its drafts", async (_, leave) => {
    const inbox = await openInbox();
    const parent = await startSidecar({ scratch: inbox.scratch });
    const asker = askHeadless(inbox.scratch, THREE, { ASK_SIDECAR_SOCKET: parent.socket });
    await waitForPanel(inbox, "Where do the filters go?");
    await parent.send("select", "message");
    await parent.draft("half a");
    await waitUntilSaved(inbox.scratch, "half a");
    await leave(parent);
    inbox.press("m", "pause");
    await inbox.waitFor("half a");
    inbox.type(" sentence");
    await inbox.waitFor("half a sentence");
    inbox.press("enter", "shift+tab");
    await inbox.waitFor("Review your answers");
    await waitForPanel(inbox, "Review your answers");
    inbox.press("enter");
    expect(await resultOf(asker)).toMatchObject({
      message: "half a sentence",
      answers: [{ answer: "Sidebar" }, {}, {}],
    });
    expect(inbox.bells).toBe(1);
  });

  test('with "share": false it stays off the inbox, and nobody answered. Headless askers still reach it', async () => {
    const scratch = makeScratch();
    scratch.env.ASK_SIDECAR_CONFIG = scratch.write("settings.json", { share: false });
    const inbox = await openInbox(scratch);
    const parent = await startSidecar({ scratch });
    const child = askHeadless(scratch, yesOrNo("Private?"), { ASK_SIDECAR_SOCKET: parent.socket });
    await parent.waitForView();
    await parent.request("shutdown");
    expect((await child.exited).code).toBe(3);
    const headless = askHeadless(scratch, yesOrNo("Headless?"));
    await waitForPanel(inbox, "Headless?");
    inbox.press("enter");
    expect((await headless.exited).code).toBe(0);
    expect(inbox.output).not.toContain("Private?");
  });
});

describe("of two inboxes", () => {
  test.each([
    ["quits", (inbox) => inbox.press("ctrl+c")],
    ["is killed", (inbox) => inbox.kill()],
    [
      "is killed with its sidecar",
      async (inbox) => {
        const sidecar = await sidecarOf(inbox.pid);
        for (const pid of [sidecar, inbox.pid]) signal(pid, "SIGSTOP");
        for (const pid of [sidecar, inbox.pid]) signal(pid, "SIGKILL");
      },
    ],
  ])("the second takes over when the first %s, under the person's hands", async (_, leave) => {
    const first = await openInbox();
    const { scratch } = first;
    const second = await openInbox(scratch);
    const asker = askHeadless(scratch, NAME);
    await Promise.all([first, second].map((inbox) => waitForPanel(inbox, NAME.question)));
    second.type("orders");
    await first.waitFor("On another screen: “orders”");
    await waitUntilSaved(scratch, "orders");
    await leave(first);
    await first.exited;
    second.type(" and returns");
    await second.waitFor("orders and returns");
    second.press("enter");
    expect((await resultOf(asker)).answers[0].custom).toBe("orders and returns");
    second.press("ctrl+c");
    await waitUntilNothingIsLeft(scratch);
  });
});

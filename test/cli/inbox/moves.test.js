import { describe, expect, test } from "vitest";
import { THREE } from "../../server/calls.js";
import { waitUntilSaved } from "../../support/journal.js";
import { waitUntilNothingIsLeft } from "../../support/leftovers.js";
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

test("an asker whose parent has quit counts as new, so with no inbox it fails at once", async () => {
  const parent = await startSidecar();
  const child = askHeadless(parent.scratch, yesOrNo("Orphaned?"), { ASK_SIDECAR_SOCKET: parent.socket });
  await parent.waitForView();
  await parent.request("shutdown");
  expect(await child.exited).toMatchObject({ code: 3, stderr: expect.stringContaining("Nobody answered") });
  await waitUntilNothingIsLeft(parent.scratch);
});

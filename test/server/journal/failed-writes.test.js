import { chmodSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { text } from "../../support/calls.js";
import { journalFiles, journalFolder, waitUntilSaved } from "../../support/journal.js";
import { makeScratch } from "../../support/scratch.js";
import { crash, draft, leaveDraft } from "./drafts.js";

describe("a journal that can't be written", () => {
  async function expectOneWarningAndNoLoss(options, cause) {
    const long = "long ".repeat(2000).trim();
    const host = await leaveDraft(options, long);
    await host.nextNotification("warning");
    await host.send("leave", "decline", "decline");
    expect((await host.asked).details.ending).toBe("declined");
    await host.request("ask/ack", { key: "k" });
    const again = host.ask(undefined, { key: "k", reopen: true });
    expect((await host.send("select")).editor.text).toBe(long);
    await host.save(long);
    expect((await again).result.answers).toEqual([{ tab: "name", custom: long }]);
    expect(host.notifications("warning")).toEqual([{ message: expect.stringMatching(`can't be saved.*${cause}`) }]);
    return host;
  }

  // Root may write anywhere, but nobody can make a folder below a file.
  test("because its path can't be a folder costs one warning, and reopening still works", async () => {
    const scratch = makeScratch();
    const env = { ASK_SIDECAR_STATE_DIR: join(scratch.write("a-file", ""), "state") };
    await expectOneWarningAndNoLoss({ scratch, env }, "ENOTDIR");
  });

  test.skipIf(process.getuid?.() === 0)("because its folder is read-only costs the same", async () => {
    const scratch = makeScratch();
    mkdirSync(journalFolder(scratch));
    chmodSync(journalFolder(scratch), 0o500);
    await expectOneWarningAndNoLoss({ scratch }, "EACCES");
  });

  // Like a full disk, a limit on the size of files fails a write when part of it is done.
  test("because the disk is full costs the same, and leaves no piece of a file", async () => {
    const { scratch } = await expectOneWarningAndNoLoss({ maxFileBlocks: 4 }, "EFBIG");
    expect(journalFiles(scratch, ".tmp")).toEqual([]);
  });

  test("keeps the last version that fitted", async () => {
    const first = await leaveDraft({ maxFileBlocks: 4 }, "short");
    await waitUntilSaved(first.scratch, "short");
    await draft(first, "long ".repeat(2000));
    await first.nextNotification("warning");
    const host = await crash(first);
    host.ask(text(), { key: "k" });
    expect((await host.waitForView()).editor.text).toBe("short");
  });
});

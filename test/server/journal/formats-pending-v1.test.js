// Every release must open this sample, which a real sidecar wrote before it was killed.
import { join } from "node:path";
import { expect, test } from "vitest";
import { copyJournal } from "../../support/journal.js";
import { makeScratch, ROOT } from "../../support/scratch.js";
import { serveHere } from "../../support/sidecar.js";
import { LATE, openListed } from "../later/pending.js";

const POINT = "Why PDF, and not CSV?";

test("a pending entry gives back its offer of later, its point for a chat and its answers", async () => {
  const scratch = makeScratch();
  copyJournal(join(ROOT, "test/fixtures/journal-pending-v1/journal"), scratch);
  const host = await serveHere({ scratch, listsPending: true });
  const asked = host.ask(undefined, { ...LATE, key: "filters" });
  await host.nextNotification("ask/pending");
  expect(await openListed(host)).toMatchObject({ pending: true, editor: { text: POINT }, actions: { save: "later" } });
  expect((await host.send("leave")).actions.save).toBe("chat");
  expect((await host.save(POINT)).unsent).toContain("Dark");
  await host.send("confirm");
  expect((await asked).result).toMatchObject({
    chatRedirect: true,
    about: "Extras",
    answers: [{ tab: "Layout", answer: "Sidebar" }],
    message: POINT,
  });
  expect(host.notifications("warning")).toEqual([]);
});

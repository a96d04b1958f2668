// Every release must open these samples, which real sidecars wrote before they were killed.
import { join } from "node:path";
import { expect, test } from "vitest";
import { copyJournal } from "../../support/journal.js";
import { makeScratch, ROOT } from "../../support/scratch.js";
import { serveHere } from "../../support/sidecar.js";

async function resume(key) {
  const scratch = makeScratch();
  copyJournal(join(ROOT, "test/fixtures/journal-phrase-v1/journal"), scratch);
  const host = await serveHere({ scratch });
  const asked = host.ask(undefined, { key });
  return { host, asked, view: await host.waitForView() };
}

test("text that was typed at a list comes back, and can still become an option's name", async () => {
  const { host, asked, view } = await resume("typing");
  expect(view.editor).toMatchObject({ phrase: true, text: "not now" });
  await host.save("no");
  expect((await asked).result.answers).toEqual([{ tab: "Q1", answer: "No" }]);
});

test("an offer to decline comes back, and going back from it leaves the draft", async () => {
  const { host, view } = await resume("declining");
  expect(view.rows[view.cursor].actions.confirm).toBe("decline");
  expect((await host.send("leave", { kind: "focus", row: 2 }, "select")).editor.text).toBe("not now");
});

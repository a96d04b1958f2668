// For any asker, a result that nobody took is returned unseen only soon after, and in the same folder.
import { utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { pick } from "../../support/calls.js";
import { journalFiles } from "../../support/journal.js";
import { startSidecar } from "../../support/sidecar.js";

const BETA = [{ tab: "pick", answer: "Beta" }];

/** Resolves with a new host, whose journal has an answer that was given so many hours ago. */
async function afterUntakenAnswer(hours, options) {
  const first = await startSidecar();
  const asked = first.ask(pick(), { key: "k" });
  await first.send({ kind: "focus", row: 1 }, "confirm");
  await asked;
  const then = new Date(Date.now() - hours * 60 * 60 * 1000);
  utimesSync(journalFiles(first.scratch)[0], then, then);
  const { scratch } = first;
  return startSidecar({ ...options, scratch: { ...scratch, cwd: options?.isElsewhere ? scratch.tmp : scratch.cwd } });
}

test("an answer of this morning is returned at once", async () => {
  const host = await afterUntakenAnswer(11);
  expect((await host.ask(pick(), { key: "k" })).result.answers).toEqual(BETA);
});

test.each([
  ["of yesterday", 13, {}],
  ["from another folder", 0, { isElsewhere: true }],
])("an answer %s is shown again, and neither a time-out nor auto mode sends it", async (_, hours, options) => {
  const host = await afterUntakenAnswer(hours, options);
  await host.request("configure", { auto: true });
  const asked = host.ask({ ...pick(), timeoutSeconds: 1 }, { key: "k" });
  const view = await host.waitForView();
  expect([view.countdown, view.rows[1].selected]).toEqual([undefined, true]);
  await host.send("confirm");
  expect((await asked).result.answers).toEqual(BETA);
});

test("with no screen, an old answer is not returned", async () => {
  const host = await afterUntakenAnswer(72, { presents: "nothing" });
  await expect(host.ask(pick(), { key: "k" })).rejects.toThrow(/nobody to ask/);
});

import { existsSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { text } from "../../support/calls.js";
import { journalFolder, waitUntilSaved } from "../../support/journal.js";
import { makeScratch } from "../../support/scratch.js";
import { startSidecar } from "../../support/sidecar.js";
import { until } from "../../support/until.js";
import { askForLater } from "../later/pending.js";
import { crash, leaveDraft } from "./drafts.js";
import { answerText } from "./past.js";

const DAY_MS = 24 * 60 * 60 * 1000;

function aged(path, ageMs) {
  utimesSync(path, new Date(), new Date(Date.now() - ageMs));
  return path;
}

const plant = (scratch, number, ageMs, content = "{}") =>
  aged(scratch.write(join(journalFolder(scratch), `${`${number}`.padStart(32, "0")}.json`), content), ageMs);

/** Has a sidecar prune on a machine that has been up for 30 days. It goes from new to old, so it ends with `oldest`. */
async function prune(scratch) {
  const oldest = plant(scratch, 0, 99 * DAY_MS);
  const preload = scratch.write("uptime.cjs", `require("node:os").uptime = () => ${(30 * DAY_MS) / 1000};`);
  await answerText(await startSidecar({ scratch, env: { NODE_OPTIONS: `--require "${preload}"` } }), "Prune?", "yes");
  await until(() => !existsSync(oldest), "pruning to end");
}

test.each([
  ["is older than 14 days", "goes", 20 * DAY_MS, 0],
  ["has 500 newer files", "stays", DAY_MS, 510],
])("an open questionnaire that %s stays with its draft, and a missed draft %s", async (_, fate, ageMs, newer) => {
  const scratch = makeScratch();
  const open = await leaveDraft({ scratch }, "still open", "open");
  const dead = await leaveDraft({ scratch }, "left behind", "dead");
  const paths = [await waitUntilSaved(scratch, "still open"), await waitUntilSaved(scratch, "left behind")];
  dead.kill();
  await dead.exited;
  for (const path of paths) aged(path, ageMs);
  for (let number = 1; number <= newer; number++) plant(scratch, number, number);
  await prune(scratch);
  expect(paths.map(existsSync)).toEqual([true, fate === "stays"]);

  const again = await crash(open);
  again.ask(text(), { key: "open" });
  expect((await again.waitForView()).editor.text).toBe("still open");
});

test("past both bounds, the newest 500 entries stay whose answers are still expected", async () => {
  const scratch = makeScratch();
  const host = await startSidecar({ scratch });
  const { asked } = await askForLater(host, text("Delivered?"), { key: "delivered" });
  await host.save("yes");
  await asked;
  await host.request("ask/ack", { key: "delivered" });
  await askForLater(host, text("Still expected?"));
  await crash(host);
  const paths = [await waitUntilSaved(scratch, "Still expected?"), await waitUntilSaved(scratch, "Delivered?")];
  for (const path of paths) aged(path, 40 * DAY_MS);
  const older = Array.from({ length: 500 }, (_, at) =>
    plant(scratch, at + 1, 50 * DAY_MS + at * 1000, '{"pending":true}'),
  );
  await prune(scratch);
  expect(paths.map(existsSync)).toEqual([true, false]);
  expect(older.filter((path) => !existsSync(path))).toEqual(older.slice(-1));
});

test("a running process keeps an entry of any version, but not one from before this boot", async () => {
  const scratch = makeScratch();
  const entry = JSON.stringify({ version: 99, openIn: process.pid });
  const paths = [plant(scratch, 1, 20 * DAY_MS, entry), plant(scratch, 2, 40 * DAY_MS, entry)];
  await prune(scratch);
  expect(paths.map(existsSync)).toEqual([true, false]);
});

import { expect, test } from "vitest";
import { makeScratch } from "../support/scratch.js";
import { startSidecar } from "../support/sidecar.js";
import { NAME } from "./calls.js";

const NIGHT_MS = 8 * 60 * 60 * 1000;

test("a question that is asked after the machine has slept is not shown as hours old", async () => {
  const scratch = makeScratch();
  // On Linux the date moves on during a sleep, and the clock behind `performance.now` does not.
  scratch.write("project/slept.cjs", `const { now } = Date; Date.now = () => now() + ${NIGHT_MS};`);
  const host = await startSidecar({ scratch, env: { NODE_OPTIONS: "--require ./slept.cjs" } });
  const wokeAt = Date.now() + NIGHT_MS;
  host.ask(NAME);
  await host.waitForView();
  const { items } = await host.request("waiting/list");
  expect(items[0].askedAt).toBeGreaterThanOrEqual(wokeAt);
});

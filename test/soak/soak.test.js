import { expect, test } from "vitest";
import { scaled } from "../support/fuzz.js";
import { runSoak } from "./run-soak.js";

test("a short soak on two screens, with kills of every process, finds no fault", { timeout: 180_000 }, async () => {
  // This seed's first four calls have a hand-over in an editor, an ending on both screens, and each way to be pending.
  const { code, stdout, stderr } = await runSoak(["--part=keys", `--count=${scaled(16)}`, "--seed=117"]);
  expect(code, stdout + stderr).toBe(0);
  expect(stdout).toMatch(/^Two screens: [1-9].*\([1-9].*\), [1-9]/m);
  expect(stdout).toMatch(/^Pending: [1-9].*\([1-9].*\); [1-9].*, [1-9]\d* joins, [1-9]\d* cancelled asks; [1-9]/m);
  expect(stdout).toMatch(/^Kills: [1-9]\d* of the sidecar, [1-9]\d* of the host, [1-9]\d* of the inbox; [1-9]/m);
});

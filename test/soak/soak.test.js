import { expect, test } from "vitest";
import { scaled } from "../support/fuzz.js";
import { runSoak } from "./run-soak.js";

test("a short soak on two screens, with kills of every process, finds no fault", { timeout: 180_000 }, async () => {
  // This seed has a hand-over in an editor, and an ending on both screens, in its first four calls.
  const { code, stdout, stderr } = await runSoak(`--count=${scaled(16)}`, "--seed=4");
  expect(code, stdout + stderr).toBe(0);
  expect(stdout).toMatch(/^Two screens: [1-9].*\([1-9].*\), [1-9]/m);
  expect(stdout).toMatch(/^Kills: [1-9]\d* of the sidecar, [1-9]\d* of the host, [1-9]\d* of the inbox; [1-9]/m);
});

import { join } from "node:path";
import { expect, test } from "vitest";
import { scaled } from "../support/fuzz.js";
import { NEW } from "../support/pi.js";
import { runProgram } from "../support/program.js";

// The soak imports TypeScript, which the Node that new pi runs on can do.
const [NODE] = NEW.command;

test("a short soak, with kills of both processes, finds no fault", { timeout: 180_000 }, async () => {
  // This seed kills the host in its first questionnaire, before timing can change the course.
  const args = [join(import.meta.dirname, "main.js"), "--count", `${scaled(40)}`, "--seed", "1"];
  const { code, stdout, stderr } = await runProgram(NODE, args, { env: { PATH: process.env.PATH } });
  expect(code, stdout + stderr).toBe(0);
  expect(stdout).toMatch(/Kills: [1-9]\d* of the sidecar, [1-9]\d* of the host/);
});

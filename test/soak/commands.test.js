import { expect, test } from "vitest";
import { scaled } from "../support/fuzz.js";
import { runSoak } from "./run-soak.js";

/** What the product must survive, in an order that this seed allows. */
const STEPS = [
  ...["ask nobody", "open an inbox", "ask", "type", "close every screen", "kill the shared sidecar"],
  ...["start the service", "ask in a host", "kill the service", "end a host", "start web", "answer", "reboot"],
];

test.runIf(process.platform === "linux")(
  "a short soak of the commands, with kills of every process and a reboot, finds no fault",
  { timeout: 180_000 },
  async () => {
    const { code, stdout, stderr } = await runSoak([
      "--part=commands",
      `--steps=${scaled(20)}`,
      "--seed=1",
      "--first",
      ...STEPS,
    ]);
    expect(code, stdout + stderr).toBe(0);
    expect(stdout).toMatch(/^\d+ questions: [1-9]\d* answered, [1-9]\d* missed/m);
  },
);

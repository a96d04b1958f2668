import { expect, test } from "vitest";
import { scratchWith, startPushServer } from "../../support/pushes.js";
import { startSidecar } from "../../support/sidecar.js";
import { until } from "../../support/until.js";

test("a target that hangs is stopped, with all that it started", async () => {
  const { ntfy } = await startPushServer(() => {});
  const scratch = scratchWith({ ntfy, command: ["sh", "-c", "trap '' TERM; sleep 600; true"] });
  const host = await startSidecar({ scratch });
  const fault = expect.stringContaining("It took over 10 seconds, and was stopped.");
  expect((await host.request("notify/test")).targets).toEqual([
    { name: "ntfy", fault },
    { name: "command", fault },
  ]);
  await until(() => scratch.processes().every((pid) => pid === host.pid));
});

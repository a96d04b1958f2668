import { describe, expect, test } from "vitest";
import { callTool } from "../../support/model.js";
import { DEFAULT_LINES, startPi } from "../../support/pi.js";
import { SYSTEM_NODE } from "../../support/scratch.js";
import { CLI } from "../../support/sidecar.js";

describe.each(DEFAULT_LINES)("a script that $name pi runs", (line) => {
  async function runInPi(args) {
    const pi = await startPi(line);
    const command = `echo "[$("${SYSTEM_NODE}" "${CLI}" ${args}; echo "exit $?")]"`;
    pi.model.script(callTool("bash", { command }));
    pi.send("Run the script.");
    return pi;
  }

  test("starts on its default", async () => {
    const pi = await runInPi("choose --default there Where? here there");
    await pi.waitForPanel(/▸.*there/);
    pi.press("enter");
    await pi.waitFor(/\[there\n\s*exit 0\]/);
  });

  test("starts with its value, which a time-out does not send", async () => {
    const pi = await runInPi("input --value v1.4.0 --timeout 3 Tag?");
    expect(await pi.waitFor("A time-out sends nothing")).toContain("│ v1.4.0");
    await pi.waitFor("[exit 5]");
  });
});

import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { callTool, makeGate } from "./model.js";
import { DEFAULT_LINES, startPi, startPrintPi, startRpcPi } from "./pi.js";
import { ROOT } from "./scratch.js";

const picking = { ours: false, extensions: [join(ROOT, "test/support/fixtures/pick.ts")] };

describe.each(DEFAULT_LINES)("the test support on $name pi", (line) => {
  test("answers a dialog, survives a closed terminal and resumes the session", async () => {
    const gate = makeGate();
    const pi = await startPi(line, { ...picking, script: [{ text: ["Hold on. ", gate], ...callTool("pick", {}) }] });
    pi.send("Lunch?");
    expect(await pi.waitFor("Hold on.")).not.toContain("Which fruit?");
    gate.open();
    await pi.waitFor("Which fruit?");
    pi.press("down", "enter");
    expect(await pi.result()).toEqual({ picked: "Pear" });
    pi.model.script(callTool("pick", {}));
    pi.send("Again?");
    await pi.waitFor(/Again\?.*Which fruit\?/s);
    pi.press("esc");
    expect(await pi.result()).toEqual({ picked: null });
    pi.hangUp();
    const resumed = await pi.resume();
    await resumed.waitFor("Again?");
  });

  test("drives RPC mode and print mode", async () => {
    const rpc = await startRpcPi(line, { ...picking, script: [callTool("pick", {})] });
    rpc.send("Lunch?");
    (await rpc.nextDialog()).reply("Apple");
    expect(await rpc.model.nextResult()).toEqual({ picked: "Apple" });
    const print = await startPrintPi(line, "Hello", { ours: false, script: [({ prompt }) => `${prompt} to you`] });
    expect(await print.exited).toMatchObject({ code: 0, stdout: "Hello to you\n" });
  });
});

import { describe, expect, test } from "vitest";
import { connect } from "../../protocol/wire/connection.ts";
import { pick } from "../support/calls.js";
import { withPreload } from "../support/preload.js";
import { startProgram } from "../support/program.js";
import { SYSTEM_NODE } from "../support/scratch.js";
import { CLI } from "../support/sidecar.js";
import { waitForPanel } from "../support/waits.js";
import { DEPLOY, inTerminal, runCommand } from "./command.js";

describe("with a preload that prints", () => {
  test("`ask` asks", async () => {
    const scratch = withPreload();
    const terminal = inTerminal(scratch, ["ask", scratch.write("call.json", DEPLOY)]);
    await waitForPanel(terminal, "Deploy now?");
    terminal.press("enter");
    await terminal.waitFor('"answer":"Yes"');
    expect(terminal.screen()).not.toContain("still here");
  });

  test("the inbox answers", async () => {
    const scratch = withPreload();
    const inbox = inTerminal(scratch, ["inbox"]);
    await inbox.waitFor("The inbox is open.");
    const asked = runCommand(scratch, ["ask"], { input: JSON.stringify(DEPLOY) });
    await waitForPanel(inbox, "Deploy now?");
    inbox.press("enter");
    expect(await asked).toMatchObject({ code: 0, stdout: expect.stringContaining('"answer":"Yes"') });
  });

  test("`doctor` finds no fault", async () => {
    expect(await runCommand(withPreload(), ["doctor"])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("starts)"),
    });
  });

  test("`connect` drives `serve --stdio`", async () => {
    const { cwd, env } = withPreload();
    const { child } = startProgram(SYSTEM_NODE, [CLI, "serve", "--stdio"], { cwd, env, keepStdout: false });
    const afterMoreOutput = () => new Promise((reply) => setTimeout(reply, 100, { indices: [1] }));
    const sidecar = connect({ input: child.stdout, output: child.stdin }, { "dialog/select": afterMoreOutput });
    await sidecar.request("initialize", { protocolVersion: 1, client: { name: "test" }, presents: "dialogs" });
    expect((await sidecar.request("ask", { arguments: pick() })).text).toContain('"answer":"Beta"');
  });
});

// NODE_OPTIONS reaches the sidecar too, so a preload's output lands among its frames.
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Sidecar } from "../../client/sidecar/sidecar.ts";
import { connect } from "../../protocol/wire/connection.ts";
import { DEPLOY, inTerminal, panelWith, runCommand } from "../cli/command.js";
import { LINES, startPi } from "../support/pi.js";
import { startProgram } from "../support/program.js";
import { makeScratch, SYSTEM_NODE } from "../support/scratch.js";
import { CLI } from "../support/sidecar.js";
import { pick } from "./calls.js";
import { startSupervised } from "./supervised.js";

/** Prints at once everywhere, and goes on where the output is a sidecar's, with and without a line break. */
const PRELOAD = `
  console.log("preloaded");
  if (/sidecar.cjs|serve/.test(process.argv.join(" "))) {
    setInterval(() => { console.log("still here"); require("fs").writeSync(1, "no line break"); }, 5).unref();
  }`;

function withPreload() {
  const scratch = makeScratch();
  scratch.write("project/x.cjs", PRELOAD);
  scratch.env.NODE_OPTIONS = "--require ./x.cjs";
  return scratch;
}

describe("with a preload that prints", () => {
  test.each(LINES)("$name pi asks", async (line) => {
    const pi = await startPi(line, { scratch: withPreload() });
    await pi.ask(pick());
    pi.press("enter");
    expect((await pi.result()).answers).toEqual([{ tab: "pick", answer: "Alpha" }]);
  });

  test("`ask` asks", async () => {
    const scratch = withPreload();
    const terminal = inTerminal(scratch, ["ask", scratch.write("call.json", DEPLOY)]);
    await panelWith(terminal, "Deploy now?");
    terminal.press("enter");
    await terminal.waitFor('"answer":"Yes"');
    expect(terminal.screen()).not.toContain("still here");
  });

  test("the inbox answers", async () => {
    const scratch = withPreload();
    const inbox = inTerminal(scratch, ["inbox"]);
    await inbox.waitFor("The inbox is open.");
    const asked = runCommand(scratch, ["ask"], { input: JSON.stringify(DEPLOY) });
    await panelWith(inbox, "Deploy now?");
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

test("a relative preload that the sidecar can't find from its folder does not stop it", async () => {
  vi.stubEnv("NODE_OPTIONS", "--require ./where-the-host-started.cjs");
  const host = await startSupervised({ presents: "dialogs", handlers: { "dialog/select": () => ({ indices: [1] }) } });
  expect((await host.ask(pick())).answers).toEqual([{ tab: "pick", answer: "Beta" }]);
});

test("only an ask is told to run `doctor`, which prints the error of `start`", async () => {
  const script = makeScratch().write("broken.cjs", "process.exit(7)");
  const sidecar = new Sidecar({ script, client: "test", presenter: { presents: "nothing" } });
  onTestFinished(() => sidecar.stop());
  await expect(sidecar.start()).rejects.toThrow(/^The sidecar died 3 times in a row; .* code 7\.$/);
  await expect(sidecar.ask({ arguments: pick() })).rejects.toThrow(/not decline.*code 7\. Run `ask-sidecar doctor`/);
});

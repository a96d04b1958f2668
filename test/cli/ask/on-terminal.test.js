import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { makeScratch } from "../../support/scratch.js";
import { until } from "../../support/until.js";
import { waitForPanel } from "../../support/waits.js";
import { DEPLOY, inShell, inTerminal } from "../command.js";
import { scratchWith, YES } from "./call-file.js";

describe("ask on a terminal", () => {
  const PIPED = `trap : INT; echo before; stty -g >tty.1; cat call.json | ask_sidecar ask >result; echo "exit $?"; stty -g >tty.2`;

  it.each([
    ["a submit", DEPLOY, ["enter"], 0, { cancelled: false, answers: [{ answer: "Yes" }] }, "1. Yes"],
    ["a decline", DEPLOY, ["esc"], 4, { cancelled: true }, "(declined)"],
    [
      "a late decline",
      DEPLOY,
      ["space", "esc", "pause", "esc"],
      4,
      { answers: [{ answer: "Yes" }] },
      "1. Yes (declined)",
    ],
    ["a redirect", DEPLOY, ["up", "enter"], 4, { chatRedirect: true }, "(would rather chat)"],
    ["a time-out", { ...DEPLOY, timeoutSeconds: 1 }, [], 5, { answers: [{ timedOut: true }] }, "(timed out)"],
    ["Ctrl+C", DEPLOY, ["space", "ctrl+c"], 130, { cancelled: true, interrupted: true }, undefined],
  ])(
    "after %s, stdout has the result alone and the terminal is as it was",
    async (_, call, keys, code, result, said) => {
      const scratch = scratchWith(call);
      const read = (name) => readFileSync(join(scratch.cwd, name), "utf8");
      const terminal = inShell(scratch, PIPED);
      if (keys.length > 0) await waitForPanel(terminal, "Deploy now?");
      terminal.press(...keys);
      await terminal.exited;
      expect(terminal.screen()).toBe(`before\n${said ? `Deploy now? → ${said}\n` : ""}exit ${code}`);
      expect(JSON.parse(read("result"))).toMatchObject(result);
      expect(read("tty.2")).toBe(read("tty.1"));
      expect(terminal.emulator.modes.bracketedPasteMode).toBe(false);
      expect(terminal.output.lastIndexOf("\x1b[?25h")).toBeGreaterThan(terminal.output.lastIndexOf("\x1b[?25l"));
      await until(() => scratch.processes().length === 0, "the sidecar to exit");
    },
  );

  it("names the asker, follows a resize without wiping the scrollback, and prints where the panel was", async () => {
    const terminal = inShell(scratchWith(DEPLOY), "echo before; ask_sidecar ask call.json --name release.sh");
    await waitForPanel(terminal, "release.sh asks");
    terminal.resize(70, 12);
    await terminal.waitFor(/^─ release.sh asks · Deploy ─{43}\n/);
    terminal.press("enter");
    await terminal.exited;
    expect(terminal.screen()).toBe(YES);
    expect(terminal.scrollback()).toContain("before");
  });

  it.each([
    ["SIGTERM", (terminal) => terminal.kill("SIGTERM")],
    ["a closed terminal", (terminal) => terminal.hangUp()],
  ])("with --key, a draft comes back after %s, and a delivered result does not", async (_, end) => {
    const scratch = scratchWith({ tab: "Name", question: "Its name?" });
    const ask = () => inTerminal(scratch, ["ask", "call.json", "--key", "naming"]);
    const first = ask();
    await waitForPanel(first, "Its name?");
    first.type("Fin");
    await first.waitFor("Fin");
    end(first);
    await until(() => scratch.processes().length === 0, "the command and its sidecar to exit");

    const second = ask();
    await waitForPanel(second, "│ Fin", { followsAnother: true });
    second.type("der\r");
    await second.waitFor('"custom":"Finder"');
    await second.exited;
    expect(await ask().waitFor("Your answer")).not.toMatch(/│.*Finder/);
  });

  it("does not wait on the keyboard for a call", async () => {
    const terminal = inTerminal(makeScratch(), ["ask"]);
    expect((await terminal.exited).code).toBe(1);
    expect(terminal.screen()).toContain("No call was given");
  });
});

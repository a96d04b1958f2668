import { constants } from "node:os";
import { describe, expect, it } from "vitest";
import { makeScratch } from "../support/scratch.js";
import { waitForPanel } from "../support/waits.js";
import { inTerminal, runCommand } from "./command.js";

describe("demo", () => {
  it("tours every kind of question and ending, and shows what the model would get", async () => {
    const terminal = inTerminal(makeScratch({ asInstalled: true }), ["demo"], { cols: 240, rows: 50 });
    await waitForPanel(terminal, "Where should the filters go?");
    terminal.type("\r \r2\rFinder\r\r");
    await terminal.waitFor("Press nothing for six seconds");
    await waitForPanel(terminal, "Rewrite the search");
    terminal.press("up", "enter");
    await waitForPanel(terminal, "Delete the old branches?");
    terminal.press("esc");
    expect((await terminal.exited).code).toBe(0);
    const results = terminal.lines().flatMap((line) => (line.startsWith("{") ? JSON.parse(line) : []));
    expect(results).toMatchObject([
      { answers: [{ answer: "Sidebar" }, { answers: ["Dark mode"] }, { answer: "Postgres" }, { custom: "Finder" }] },
      { answers: [{ answer: "Yes", timedOut: true }] },
      { chatRedirect: true },
      { cancelled: true },
    ]);
  });

  it("ends at the first decline", async () => {
    const terminal = inTerminal(makeScratch(), ["demo"]);
    await waitForPanel(terminal, "Where should the filters go?");
    terminal.press("esc");
    expect((await terminal.exited).code).toBe(0);
    expect(terminal.screen().match(/Demo \d/g)).toEqual(["Demo 1"]);
  });

  it("says that it needs a terminal when it has none", async () => {
    const outcome = await runCommand(makeScratch(), ["demo"]);
    expect(outcome).toMatchObject({ code: 3, stderr: expect.stringContaining("needs a terminal") });
  });

  it("stops on Ctrl+C", async () => {
    const terminal = inTerminal(makeScratch(), ["demo"]);
    await terminal.waitFor("Where should the filters go?");
    terminal.press("ctrl+c");
    expect((await terminal.exited).signal).toBe(constants.signals.SIGINT);
    expect(terminal.screen()).toBe("");
  });
});

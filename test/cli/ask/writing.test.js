import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import INTERVIEW from "../../fixtures/interview.json" with { type: "json" };
import { png } from "../../support/images.js";
import { EDITOR_IS_OPEN, lineEditor } from "../../support/own-programs.js";
import { waitForPanel } from "../../support/waits.js";
import { inShell, inTerminal } from "../command.js";
import { scratchWith } from "./call-file.js";

const NAME = { tab: "Name", question: "Its name?" };
const read = (scratch, name) => readFileSync(join(scratch.cwd, name), "utf8");

test.each([
  ["a pipe", "cat call.json | ask_sidecar ask"],
  ["the terminal", "ask_sidecar ask call.json"],
])("with stdin from %s, Ctrl+G gives the editor the terminal, and stdout has the result alone", async (_, ask) => {
  const scratch = scratchWith(NAME);
  scratch.env.VISUAL = lineEditor(scratch);
  const terminal = inShell(scratch, `stty -g >tty.1; ${ask} >result; stty -g >tty.2`);
  await waitForPanel(terminal, "Its name?");
  terminal.press("ctrl+g");
  await terminal.waitFor(EDITOR_IS_OPEN);
  terminal.type("Finder\r");
  await waitForPanel(terminal, "│ Finder");
  terminal.press("enter");
  await terminal.exited;
  expect(JSON.parse(read(scratch, "result")).answers).toEqual([{ tab: "Name", custom: "Finder" }]);
  expect(read(scratch, "tty.2")).toBe(read(scratch, "tty.1"));
});

test("a script gets the path of a copy of a pasted image", async () => {
  const scratch = scratchWith(NAME);
  scratch.write("project/shot.png", png());
  const terminal = inShell(scratch, "ask_sidecar ask call.json >result");
  await waitForPanel(terminal, "Its name?");
  terminal.paste("shot.png");
  await terminal.waitFor("remove image");
  terminal.press("enter");
  await terminal.exited;
  const [{ custom, images }] = JSON.parse(read(scratch, "result")).answers;
  expect(custom).toBe("shot.png");
  expect(images.map((image) => readFileSync(image))).toEqual([png()]);
});

test("a long question takes the terminal's full height", async () => {
  const terminal = inTerminal(scratchWith(INTERVIEW), ["ask", "call.json"], { cols: 80, rows: 24 });
  await waitForPanel(terminal);
  expect(terminal.lines()[0]).toMatch(/^─/);
  expect(terminal.lines()[23]).toContain("Esc decline");
});

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { inTerminal, runCommand } from "../cli/command.js";
import { waitUntilSaved } from "../support/journal.js";
import { makeScratch } from "../support/scratch.js";
import { until } from "../support/until.js";
import { waitForPanel } from "../support/waits.js";

const screenFiles = ({ stateDir }) => readdirSync(join(stateDir, "screens"));

async function listed(scratch) {
  return JSON.parse((await runCommand(scratch, ["list", "--json"])).stdout);
}

test("a question on the command's terminal takes one process, is listed, and leaves no socket", async () => {
  const scratch = makeScratch();
  const terminal = inTerminal(scratch, ["choose", "Fruit?", "Apple", "Pear"]);
  await waitForPanel(terminal, "Pear");
  expect(scratch.processes()).toEqual([terminal.pid]);
  await until(async () => (await listed(scratch)).length === 1, "the question to be listed");
  terminal.press("enter");
  expect((await terminal.exited).code).toBe(0);
  expect([...screenFiles(scratch), ...readdirSync(scratch.tmp)]).toEqual([]);
});

test("after kill -9, the next run has the draft, and removes the socket that was left", async () => {
  const scratch = makeScratch();
  scratch.write("project/call.json", { question: "Its name?" });
  const ask = () => inTerminal(scratch, ["ask", "call.json", "--key", "naming"]);
  const first = ask();
  await waitForPanel(first, "Its name?");
  first.type("Fin");
  await first.waitFor("Fin");
  await waitUntilSaved(scratch, "Fin");
  first.kill();
  await first.exited;
  expect(await listed(scratch)).toEqual([]);

  const second = ask();
  await waitForPanel(second, "Fin");
  second.type("der");
  await second.waitFor("Finder");
  second.press("enter");
  await second.waitFor('"custom":"Finder"');
  await second.exited;
  expect(screenFiles(scratch)).toEqual([]);
});

// What is typed at `confirm` and `choose` is shown, and Enter takes what is shown.
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { PAUSE } from "../../support/hands.js";
import { makeScratch } from "../../support/scratch.js";
import { READING_MS, waitForPanel } from "../../support/waits.js";
import { inShell } from "../command.js";
import { focusedLine } from "../inbox/open-inbox.js";

async function prompt(words) {
  const shell = inShell(makeScratch(), `got=$(ask_sidecar ${words}); echo "[$got]"`);
  await waitForPanel(shell);
  return shell;
}

test.each([
  ["confirm Go?", `y${PAUSE}\r`, "Yes"],
  ["confirm Go?", `\x1b[Bn${PAUSE}\r`, "No"],
  ["choose Job? $(seq -f job-%g 15)", "12\r", "job-12"],
  ["choose Cores? 2 4 8 16", "4\r", "4"],
  ["choose Python? 3.9 3.10 3.11 3.12", "3.12\r", "3.12"],
  ["choose Branch? main fix/login feature/search", "sea\r", "feature/search"],
])("%s, then %j", async (words, keys, printed) => {
  const shell = await prompt(words);
  shell.type(keys);
  await shell.waitFor(`[${printed}]`);
});

test.each([
  ["typed words", (shell) => shell.type(`just wait${PAUSE}\r`), "› just wait"],
  ["a paste without brackets", (shell) => shell.burst("2\rls -l\r"), "› 2 ls -l"],
])("confirm shows %s, and sends nothing", async (_, act, shown) => {
  const shell = await prompt("confirm Go?");
  act(shell);
  await shell.waitFor(shown);
  await sleep(2 * READING_MS);
  expect([shell.exit, focusedLine(shell)]).toEqual([undefined, expect.stringContaining("No")]);
  shell.press("esc", "enter");
  await shell.waitFor("[No]");
});

test("the second of two confirms takes Down and Enter half a second after it shows", async () => {
  const shell = inShell(makeScratch(), "ask_sidecar confirm First?; ask_sidecar confirm Second?; echo exit $?");
  await waitForPanel(shell);
  shell.press("down", "enter");
  await shell.waitFor(/Second\?.*▸/s);
  await sleep(500);
  shell.press("down", "enter");
  await shell.waitFor("exit 0");
});

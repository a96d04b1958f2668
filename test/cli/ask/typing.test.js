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

/** The keys wait in the terminal for the command, as those do that are typed between two prompts. */
async function typedAhead(keys, words) {
  const scratch = makeScratch();
  const shell = inShell(scratch, `echo ready; until [ -e go ]; do sleep 0.05; done; echo "[$(ask_sidecar ${words})]"`);
  await shell.waitFor("ready");
  shell.burst(keys);
  scratch.write("project/go", "");
  return shell;
}

test.each(["n", "n\r", "\x1b[A"])("a prompt says that it missed %j, typed ahead of it", async (keys) => {
  const shell = await typedAhead(keys, "confirm --default yes Delete?");
  await shell.waitFor(/Delete\?.*too soon/s);
  await sleep(READING_MS);
  shell.type("n\r");
  await shell.waitFor("[No]");
});

test("the start of a secret that was typed ahead of its prompt is not printed", async () => {
  const shell = await typedAhead("hunter2", "input --secret Token?");
  await shell.waitFor(/it is not shown.*Token\?.*too soon/s);
  // The terminal itself echoed it once.
  expect(shell.output.match(/hunter2/g)).toHaveLength(1);
});

test.each([
  ["C:\\tmp\\\r", "C:\\tmp\\"],
  ["one\\\rtwo", "one\ntwo"],
])("input takes %j and Enter as %j", async (keys, text) => {
  const shell = inShell(makeScratch(), `printf '[%s]' "$(ask_sidecar input Path?)"`);
  await waitForPanel(shell);
  shell.type(`${keys}${PAUSE}\r`);
  await shell.waitFor(`[${text}]`);
});

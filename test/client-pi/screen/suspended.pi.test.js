// A question that comes while pi has given its terminal to the user's editor or shell.

import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, test } from "vitest";
import { waitUntilSaved } from "../../support/journal.js";
import { LINES, preparePi, startPi } from "../../support/pi.js";
import { makeScratch } from "../../support/scratch.js";
import { socketIn } from "../../support/sockets.js";
import { Terminal } from "../../support/terminal.js";
import { DROP } from "../../support/typist.js";
import { until } from "../../support/until.js";
import { outlastCountdown, TOO_SOON_MS } from "../../support/waits.js";
import { startScript } from "../subagents/children.js";
import { expectNo } from "./unseen-keys.js";

const TIMED = { ...DROP, timeoutSeconds: 3 };

async function startWithSlowEditor(line) {
  const scratch = makeScratch();
  const editor = scratch.write(
    "editor",
    `#!/bin/sh\ntouch editing\nuntil [ -e saved ]; do sleep 0.05; done\nprintf 'my prompt' > "$1"\n`,
  );
  chmodSync(editor, 0o755);
  const pi = await startPi(line, { scratch, env: { EDITOR: editor } });
  await socketIn(scratch);
  pi.press("ctrl+g");
  await until(() => existsSync(join(scratch.cwd, "editing")));
  return Object.assign(pi, { leaveEditor: () => scratch.write("project/saved", "") });
}

// Only pi-tui's private state, on each line, says that the terminal is given away.
describe.each(LINES)("on $name pi", (line) => {
  test("Enter after Ctrl+G sends the prompt, and a question that came meanwhile has waited", async () => {
    const pi = await startWithSlowEditor(line);
    const script = await startScript(pi, TIMED, "B");
    await waitUntilSaved(pi.scratch, DROP.question);
    await outlastCountdown(TIMED.timeoutSeconds);
    pi.leaveEditor();
    await pi.waitFor(/my prompt|Yes, drop it/);
    await sleep(TOO_SOON_MS);
    pi.press("enter");
    await pi.model.nextRequest(({ prompt }) => prompt === "my prompt");
    await expectNo(pi, script);
  });

  test("a question and its countdown wait under Ctrl+Z, and for a moment after", async () => {
    const { scratch, command, args, cwd, env } = await preparePi(line);
    const shell = new Terminal("sh", ["-i"], { cwd, env });
    shell.type(`${[command, ...args].join(" ")}\r`);
    await shell.waitFor(() => shell.titles.length > 0);
    await socketIn(scratch);
    shell.press("ctrl+z");
    await shell.waitFor("Stopped");
    const script = await startScript({ scratch }, TIMED, "B");
    await waitUntilSaved(scratch, DROP.question);
    await outlastCountdown(TIMED.timeoutSeconds);
    shell.type("fg\r");
    await shell.waitFor(DROP.question);
    await sleep(TOO_SOON_MS);
    shell.press("enter");
    await expectNo(shell, script);
  });
});

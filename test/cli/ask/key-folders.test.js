// `ask --key` holds in its own folder, and an answer that is found much later is shown again.
import { cpSync, mkdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { journalFiles, journalFolder, waitUntilSaved } from "../../support/journal.js";
import { makeScratch, ROOT } from "../../support/scratch.js";
import { serveHere, startSidecar } from "../../support/sidecar.js";
import { until } from "../../support/until.js";
import { waitForPanel } from "../../support/waits.js";
import { DEPLOY, inShell, startCommand } from "../command.js";
import { YES } from "./call-file.js";

const NAME = { tab: "Name", question: "Its name?" };

/** Two folders that share one journal, each as a scratch. */
function twoFolders(call) {
  const scratch = makeScratch();
  scratch.write("c.json", call);
  return ["staging", "prod"].map((name) => {
    mkdirSync(join(scratch.root, name));
    return { ...scratch, cwd: join(scratch.root, name) };
  });
}

const onTerminal = (folder, rest = "") => inShell(folder, `ask_sidecar ask --key k ../c.json ${rest}`);
const onParent = (folder, { socket }) =>
  startCommand(folder, ["ask", "--key", "k", "../c.json"], { env: { ASK_SIDECAR_SOCKET: socket } });

async function answerYesUnprinted(folder) {
  const terminal = onTerminal(folder, "| true");
  await waitForPanel(terminal, "Deploy now?", { followsAnother: true });
  terminal.press("enter");
  await terminal.exited;
}

async function answerNo(terminal) {
  await waitForPanel(terminal, "Deploy now?", { followsAnother: true });
  terminal.press("down", "enter");
  await terminal.waitFor('"answer":"No"');
  await terminal.exited;
}

test("an answer that was not printed waits in its folder, while another folder is asked", async () => {
  const [staging, prod] = twoFolders(DEPLOY);
  await answerYesUnprinted(staging);
  await answerNo(onTerminal(prod));
  await onTerminal(staging).waitFor(YES);
});

test("so does a draft", async () => {
  const [staging, prod] = twoFolders(NAME);
  const first = onTerminal(staging);
  await waitForPanel(first, "Its name?");
  first.type("Finder");
  await waitUntilSaved(staging, "Finder");
  first.hangUp();
  await until(() => staging.processes().length === 0, "the command to exit");
  expect(await onTerminal(prod).waitFor("Your answer")).not.toContain("Finder");
  await onTerminal(staging).waitFor("│ Finder");
});

test("on a parent's screen too", async () => {
  const [staging, prod] = twoFolders(DEPLOY);
  const parent = await startSidecar({ scratch: staging });
  const unread = onParent(staging, parent);
  unread.child.stdout.destroy();
  await parent.send("confirm");
  await unread.exited;
  const other = onParent(prod, parent);
  await parent.send({ kind: "focus", row: 1 }, "confirm");
  expect((await other.exited).stdout).toContain('"answer":"No"');
  expect((await onParent(staging, parent).exited).stdout).toBe(`${YES}\n`);
});

test("an answer that was not printed is void once a later one was printed from another screen", async () => {
  const [staging] = twoFolders(DEPLOY);
  await answerYesUnprinted(staging);
  const parent = await serveHere({ scratch: staging });
  const headless = onParent(staging, parent);
  await parent.send({ kind: "focus", row: 1 }, "confirm");
  await headless.exited;
  await answerNo(onTerminal(staging));
});

test("an answer that is found three days later is shown, and printed only once it is submitted again", async () => {
  const [staging] = twoFolders(DEPLOY);
  await answerYesUnprinted(staging);
  const then = new Date(Date.now() - 3 * 24 * 60 * 60 * 1000);
  for (const file of journalFiles(staging)) utimesSync(file, then, then);
  const terminal = onTerminal(staging);
  await terminal.waitFor(/◉.*Yes/);
  await answerNo(terminal);
});

describe.each(["first-run", "after-a-print"])("an answer that release 0.1 did not print, in its %s", (sample) => {
  function withSample() {
    const folders = twoFolders(DEPLOY);
    const [staging] = folders;
    cpSync(join(ROOT, "test/fixtures/terminal-key-v1", sample), journalFolder(staging), { recursive: true });
    for (const file of journalFiles(staging))
      writeFileSync(file, readFileSync(file, "utf8").replaceAll("/srv/staging", staging.cwd));
    return folders;
  }

  test("is printed once, and only in the folder where it was given", async () => {
    const [staging, prod] = withSample();
    await answerNo(onTerminal(prod));
    const printing = onTerminal(staging);
    await printing.waitFor(YES);
    await printing.exited;
    await answerNo(onTerminal(staging));
  });
});

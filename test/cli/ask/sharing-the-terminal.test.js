// A question is one of many programs on its terminal: the script around it, the next prompt, and other jobs.
import { existsSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { makeMacScratch } from "../../support/mac.js";
import { makeScratch, SYSTEM_NODE } from "../../support/scratch.js";
import { CLI, startSidecar } from "../../support/sidecar.js";
import { hold, typeSlowly } from "../../support/typist.js";
import { until } from "../../support/until.js";
import { READING_MS, waitForPanel } from "../../support/waits.js";
import { runCommand } from "../command.js";
import { openInbox } from "../inbox/open-inbox.js";
import { leftBy, SHELLS, startShell } from "./shells.js";

const ASK = `echo '{"question":"Keep it?","options":["No","Yes"]}' | ask-sidecar ask >result`;
const isWaiting = async (scratch, question) => (await runCommand(scratch, ["list"])).stdout.includes(question);

async function expectEndedByCtrlC(terminal) {
  terminal.press("ctrl+c");
  expect(await terminal.exited).toMatchObject({ signal: constants.signals.SIGINT });
  expect(terminal.scrollback()).not.toContain("went on");
  expect(terminal.emulator.modes.bracketedPasteMode).toBe(false);
}

describe.each(SHELLS)("Ctrl+C ends a script of %s", (shell) => {
  it.each([
    'ask-sidecar confirm "Keep it?" || echo went on',
    'for file in a b; do kept=$(ask-sidecar input "Keep it?"); echo went on; done',
    `${ASK}; echo went on`,
  ])("%s", async (script) => {
    const terminal = startShell(script, { shell });
    await terminal.waitFor("Keep it?");
    await expectEndedByCtrlC(terminal);
  });

  it("while its question waits on another screen", async () => {
    const parent = await startSidecar();
    const script = 'ask-sidecar confirm "Keep it?" 2>log || echo went on';
    const terminal = startShell(script, { shell, scratch: parent.scratch, env: { ASK_SIDECAR_SOCKET: parent.socket } });
    await parent.waitForView();
    await expectEndedByCtrlC(terminal);
  });

  it("after a Yes, while Enter is still held", async () => {
    const terminal = startShell('ask-sidecar confirm --default yes "Keep it?" && echo went on', { shell });
    await waitForPanel(terminal, "Keep it?");
    await sleep(READING_MS);
    terminal.press("enter");
    await terminal.waitFor("→ Yes");
    await typeSlowly(terminal, "\r\r\r", 33);
    await expectEndedByCtrlC(terminal);
  });
});

it("as the only program on its terminal, as under `ssh -t`, it keeps its exit code however slowly it exits", async () => {
  // Node writes a profile after it has closed its streams.
  const terminal = startShell(`exec "${SYSTEM_NODE}" --cpu-prof "${CLI}" confirm --timeout 0.5 Go?`);
  expect(await terminal.exited).toEqual({ code: 5, signal: 0 });
});

describe("the next prompt", () => {
  const thenRead = (command) => `${command}; printf 'Overwrite? [Y/n] '; read reply; echo "got [$reply]"`;
  async function atQuestion(command) {
    const terminal = startShell(thenRead(command));
    await waitForPanel(terminal, "Keep it?");
    await sleep(READING_MS);
    return terminal;
  }

  it.each([
    [250, 'ask-sidecar confirm "Keep it?"'],
    [600, 'kept=$(ask-sidecar confirm "Keep it?")'],
    [500, ASK],
  ])("gets no repeat of an Enter that is held, with a delay of %i ms: %s", async (delay, command) => {
    const terminal = await atQuestion(command);
    await hold(terminal, "\r", { delay });
    await terminal.waitFor("Overwrite?");
    terminal.type("n\r");
    expect(await leftBy(terminal)).toMatch(/Keep it\? → (1. )?No\n.*got \[n\]$/s);
  });

  it("gets what was typed ahead for it", async () => {
    const terminal = await atQuestion('ask-sidecar confirm "Keep it?"');
    terminal.press("enter");
    await terminal.waitFor("→ No");
    terminal.type("nev");
    await terminal.waitFor("Overwrite?");
    terminal.type("er\r");
    expect(await leftBy(terminal)).toContain("got [never]");
  });

  it("misses no finished line in silence", async () => {
    const terminal = await atQuestion('ask-sidecar confirm "Keep it?"');
    await hold(terminal, "\r");
    terminal.burst("never\r");
    expect(await terminal.waitFor("Overwrite?")).toMatch(/never\n.*Type it again/);
  });
});

describe("two prompts at once", () => {
  it("take the terminal in turn, and leave it as it was", async () => {
    const each = `sh -c 'echo "$0 $(ask-sidecar confirm "Delete $0?")" >>answers'`;
    const terminal = startShell(`stty -g >before; echo one two | xargs -n1 -P2 ${each}; stty -g >after`);
    const [, first] = /Delete (\w+)\?/.exec(await waitForPanel(terminal, /Delete \w+\?/));
    const second = first === "one" ? "two" : "one";
    await until(() => isWaiting(terminal.scratch, `Delete ${second}?`), "the other question to wait");
    expect(terminal.output).not.toContain(`Delete ${second}?`);
    terminal.press("down", "enter");
    await waitForPanel(terminal, `Delete ${second}?`);
    terminal.press("enter");
    expect(await leftBy(terminal)).toBe(`Delete ${first}? → Yes\nDelete ${second}? → No`);
    expect(terminal.read("answers")).toBe(`${first} Yes\n${second} No\n`);
    expect(terminal.read("after")).toBe(terminal.read("before"));
  });

  it("the later one, which starts in the first one's raw mode, does not bring that mode back", async () => {
    const later = "until [ -e go ]; do sleep 0.05; done; ask-sidecar confirm Second?";
    const terminal = startShell(`stty -g >before; (${later}) & ask-sidecar confirm First?; wait; stty -g >after`);
    await waitForPanel(terminal, "First?");
    terminal.scratch.write("project/go", "");
    await until(() => isWaiting(terminal.scratch, "Second?"), "the second question to wait");
    terminal.press("enter");
    await waitForPanel(terminal, "Second?");
    terminal.press("enter");
    await terminal.exited;
    expect(terminal.read("after")).toBe(terminal.read("before"));
  });

  it.each([
    ["stdin", ""],
    ["the terminal itself", "</dev/null"],
  ])("one that reads %s and is slow to exit does not make the next one echo a secret", async (_, redirect) => {
    const scratch = makeScratch();
    const slowExit = scratch.write(
      "slow-exit.cjs",
      `const block = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 600);
      process.once("beforeExit", () => process.on("exit", block));`,
    );
    const first = `NODE_OPTIONS="--require ${slowExit}" ask-sidecar confirm First? ${redirect}; touch gone`;
    const later = "until [ -e go ]; do sleep 0.05; done; ask-sidecar input --secret Token? >token";
    const terminal = startShell(`(${later}) & ${first}; wait`, { scratch });
    await waitForPanel(terminal, "First?");
    scratch.write("project/go", "");
    await until(() => isWaiting(scratch, "Token?"), "the second question to wait");
    terminal.press("enter");
    await waitForPanel(terminal, "Token?");
    await until(() => existsSync(join(scratch.cwd, "gone")), "the first prompt to be gone");
    terminal.type("hunter2");
    expect(await terminal.waitFor(/•{7}|hunter2/)).not.toContain("hunter2");
    terminal.press("enter");
    await terminal.exited;
    expect(terminal.read("token")).toBe("hunter2\n");
  });

  it("one that was killed keeps no other from the terminal", async () => {
    const first = `sh -c 'echo $$ >pid; exec ask-sidecar confirm First?'`;
    const terminal = startShell(`${first}; ask-sidecar confirm Second?`);
    await terminal.waitFor("First?");
    process.kill(Number(terminal.read("pid")), "SIGKILL");
    await waitForPanel(terminal, /Second\?.*Yes/s);
    terminal.press("enter");
    expect(await leftBy(terminal)).toContain("Second? → No");
  });
});

describe.runIf(process.platform === "linux").each([
  ["/proc", makeScratch],
  ["`ps`, as on macOS", makeMacScratch],
])("who has the foreground, going by %s", (_, makeFolders) => {
  it("in the background of `timeout` it exits with 124, and sends the terminal no escape sequence", async () => {
    const terminal = startShell('timeout 3 ask-sidecar confirm Go?; echo "exit $?"', { scratch: makeFolders() });
    expect(await leftBy(terminal)).toMatch(/runs in the background.*exit 124$/s);
    expect(terminal.output).not.toContain("\x1b");
  });

  it("in the background it leaves the keys to the shell, and asks after `fg`", async () => {
    const terminal = startShell(undefined, { scratch: makeFolders() });
    terminal.type("ask-sidecar confirm Go? &\r");
    await terminal.waitFor("runs in the background");
    terminal.type("echo $((6 * 7)); fg\r");
    await waitForPanel(terminal, /^42$.*Yes/ms);
    terminal.press("down", "enter");
    await terminal.waitFor("Go? → Yes");
  });

  it("in the background an inbox can answer it", async () => {
    const inbox = await openInbox(makeFolders());
    const terminal = startShell('echo "[$(timeout 60 ask-sidecar confirm Go?)]"', { scratch: inbox.scratch });
    await waitForPanel(inbox, /Go\?.*Yes/s);
    inbox.press("down", "enter");
    expect(await leftBy(terminal)).toMatch(/\[Yes\]$/);
  });

  it("two terminals ask at once, though each draws on /dev/tty", async () => {
    const scratch = makeFolders();
    for (const question of ["First?", "Second?"]) {
      await waitForPanel(startShell(`ask-sidecar confirm ${question} 2>/dev/tty`, { scratch }), question);
    }
  });
});

describe("in the background on a system that tells nothing of a process", () => {
  function withoutProc(script) {
    const scratch = makeScratch();
    const preload = scratch.write(
      "without-proc.cjs",
      `const fs = require("node:fs"), { readFileSync } = fs;
      fs.readFileSync = (path, options) => readFileSync(String(path).startsWith("/proc/") ? "/no/proc" : path, options);`,
    );
    return startShell(script, { scratch, env: { NODE_OPTIONS: `--require ${preload}` } });
  }

  it("under `timeout` it exits with 124, and draws nothing", async () => {
    const terminal = withoutProc('timeout 3 ask-sidecar confirm Go?; echo "exit $?"');
    await terminal.exited;
    expect(terminal.output).toBe("exit 124\r\n");
  });

  it("while it is stopped, another question gets the terminal", async () => {
    const terminal = withoutProc();
    terminal.type("ask-sidecar confirm First? & wait; ask-sidecar confirm Second?; fg\r");
    await waitForPanel(terminal, /Second\?.*Yes/s);
    terminal.press("enter");
    await waitForPanel(terminal, /Second\? → No.*First\?.*Yes/s);
  });
});

describe("with stderr redirected", () => {
  it("it asks on the terminal, follows a resize, and leaves the log only the answer", async () => {
    const terminal = startShell('exec > >(tee log) 2>&1; ask-sidecar choose "Where?" here there; echo "exit $?"; read');
    await waitForPanel(terminal, "Where?");
    terminal.resize(50, 20);
    await terminal.waitFor(/^─.{48}─\n[^─]/);
    terminal.press("down", "enter");
    expect(await terminal.waitFor("exit")).toBe("Where? → there\nthere\nexit 0");
    await until(() => terminal.read("log") === "there\nexit 0\n", "the log");
  });

  it("an inbox comes first", async () => {
    const inbox = await openInbox();
    const terminal = startShell("ask-sidecar confirm Go? 2>log", { scratch: inbox.scratch });
    await waitForPanel(inbox, /Go\?.*Yes/s);
    inbox.press("enter");
    await terminal.exited;
    expect(terminal.output).toBe("No\r\n");
  });

  it("and stdin too, there is nobody to ask", async () => {
    const terminal = startShell('ask-sidecar confirm Go? 2>log </dev/null; echo "exit $?"', { scratch: makeScratch() });
    expect(await leftBy(terminal)).toBe("exit 3");
  });
});

describe("the scrollback", () => {
  it("never has a secret, even where stdout is the terminal", async () => {
    const terminal = startShell("ask-sidecar input --secret Token?");
    await waitForPanel(terminal, "Token?");
    terminal.paste("hunter2");
    await terminal.waitFor("•••••••");
    terminal.press("enter");
    expect(await leftBy(terminal)).toBe("Token? → ••••••••");
    expect(terminal.output).not.toContain("hunter2");
  });

  it.each([
    ["whole where it stands in for stdout", "", "Why? → one\ntwo"],
    ["on one line where stdout is captured", ">why", "Why? → one two"],
  ])("has a text of several lines %s", async (_, redirect, left) => {
    const terminal = startShell(`ask-sidecar input --value $'one\\ntwo' Why? ${redirect}`);
    await waitForPanel(terminal, "two");
    terminal.press("enter");
    expect(await leftBy(terminal)).toBe(left);
    if (redirect) expect(terminal.read("why")).toBe("one\ntwo\n");
  });
});

import { describe, expect, it } from "vitest";
import { desktopNotices, GHOSTTY } from "../support/desktop-notices.js";
import { announceWeb, scratchWith, startPushServer, TOPIC } from "../support/pushes.js";
import { waitForPanel } from "../support/waits.js";
import { DEPLOY, inShell, inTerminal, runCommand } from "./command.js";
import { askFromHosts, yesOrNo } from "./inbox/open-inbox.js";

function inGhostty(notify, more) {
  const scratch = scratchWith(notify, more);
  Object.assign(scratch.env, GHOSTTY);
  return scratch;
}

it.each([
  [{}, ["777;notify;backup (project) asks;Deploy now?"]],
  [{ terminal: false }, []],
])("ask with notify %j tells the terminal %j, and stdout only the result", async (notify, told) => {
  const scratch = inGhostty(notify);
  scratch.write("project/call.json", DEPLOY);
  const terminal = inShell(scratch, "ask_sidecar ask --name backup call.json | cat -v");
  const notices = desktopNotices(terminal);
  await waitForPanel(terminal);
  terminal.press("enter");
  await terminal.exited;
  expect(notices.all).toEqual(told);
  expect(terminal.screen()).toMatch(/^Deploy now\? → 1. Yes\n\{"cancelled":false/);
});

it("the inbox tells of a burst once, and not of what waited before it opened", async () => {
  const scratch = inGhostty({});
  const { early } = await askFromHosts(scratch, { early: yesOrNo("Early?") });
  const inbox = inTerminal(scratch, ["inbox"]);
  const notices = desktopNotices(inbox);
  await inbox.waitFor("Early?");
  for (const question of ["First?", "Second?", "Third?"]) {
    early.ask(yesOrNo(question), { shownAs: { name: "builder" } });
    await early.request("ping");
  }
  await notices.next();
  await inbox.waitFor(() => inbox.title.startsWith("4 waiting"));
  inbox.press("ctrl+c");
  await inbox.exited;
  expect(notices.all).toEqual(["777;notify;builder (project) asks;First?"]);
});

describe("doctor", () => {
  it("says what is set and where the page is, without the topic, and sends nothing", async () => {
    const pushes = await startPushServer();
    const scratch = inGhostty({ ntfy: pushes.ntfy, command: ["curl", pushes.ntfy], text: false });
    announceWeb(scratch, "https://desk.example.test/");
    const { code, stdout } = await runCommand(scratch, ["doctor"]);
    expect([code, pushes.all]).toEqual([0, []]);
    expect(stdout).toMatch(/Pushes +ntfy at 127.0.0.1:\d+ and a command, after 60 s with no input, without text\n/);
    expect(stdout).toMatch(/Web page +https:\/\/desk.example.test\/\n/);
    expect(stdout).not.toContain(TOPIC);
  });

  it("--notify sends a test to each target and to the terminal", async () => {
    const pushes = await startPushServer();
    const terminal = inTerminal(inGhostty({ ntfy: pushes.ntfy, command: ["true"] }), ["doctor", "--notify"]);
    const notices = desktopNotices(terminal);
    expect((await terminal.exited).code).toBe(0);
    expect(terminal.scrollback()).toMatch(/test sent to Ghostty.*Test of ntfy +sent\nTest of command +sent/s);
    expect([notices.all, pushes.all]).toMatchObject([[expect.stringContaining("This is a test")], [{ topic: TOPIC }]]);
  });

  it("--notify fails with the cause, and writes no sequence into a pipe", async () => {
    const scratch = inGhostty({ command: ["sh", "-c", "echo No display >&2; exit 3"] });
    const { code, stdout, stderr } = await runCommand(scratch, ["doctor", "--notify"]);
    expect(code).toBe(1);
    expect(stdout).toMatch(/Test of command +✗ It exited with code 3\..* It wrote: No display/);
    expect(stdout + stderr).not.toContain("\x1b");
  });

  it("--notify sends nothing while sharing is off, and says so", async () => {
    const pushes = await startPushServer();
    const { code, stdout } = await runCommand(inGhostty({ ntfy: pushes.ntfy }, { share: false }), [
      "doctor",
      "--notify",
    ]);
    expect([code, pushes.all]).toEqual([1, []]);
    expect(stdout).toContain('✗ none is sent while "share" is false');
  });
});

import { describe, expect, it } from "vitest";
import { listenAs, refuses } from "../../support/fake-parent.js";
import { makeScratch } from "../../support/scratch.js";
import { startSidecar } from "../../support/sidecar.js";
import { until } from "../../support/until.js";
import { waitForPanel } from "../../support/waits.js";
import { inShell, runCommand, startCommand } from "../command.js";
import { focusedLine, openInbox } from "../inbox/open-inbox.js";

const FOR_A_MODEL = /model|agent|assistant|chat|plain text|type something|note|explain|image|★/i;

describe("on a terminal", () => {
  it.each([
    ["Yes", ["down", "enter"], "Deploy now? → Yes\ndeploying\nexit 0"],
    ["Enter alone", ["enter"], "Deploy now? → No\nexit 4"],
    ["Esc", ["esc"], "Deploy now? → (declined)\nexit 4"],
  ])("confirm after %s", async (_, keys, screen) => {
    const terminal = inShell(makeScratch(), `ask_sidecar confirm "Deploy now?" && echo deploying; echo "exit $?"`);
    expect(await waitForPanel(terminal, "Deploy now?")).not.toMatch(FOR_A_MODEL);
    expect(focusedLine(terminal)).toContain("No");
    terminal.press(...keys);
    await terminal.exited;
    expect(terminal.screen()).toBe(screen);
  });

  it("choose takes lines of stdin, lists no key that it lacks, and prints the chosen as given", async () => {
    const options = String.raw`printf '  two spaces\r\n\r\n--force\nOther\n'`;
    const terminal = inShell(makeScratch(), `got=$(${options} | ask_sidecar choose --multi Which?); echo "[$got]"`);
    await waitForPanel(terminal, "3. Other");
    terminal.press("H");
    expect(await terminal.waitFor("these keys")).not.toMatch(FOR_A_MODEL);
    terminal.press("H");
    await terminal.waitForGone("these keys");
    terminal.press("enter");
    await terminal.waitFor("This question is required");
    terminal.press("3", "space", "1", "space", "enter");
    await terminal.exited;
    expect(terminal.screen()).toBe("Which? → two spaces, Other\n[  two spaces\nOther]");
  });

  it("input leaves a loop its stdin, and a secret its spaces", async () => {
    const loop = `while read host; do echo "[$(ask_sidecar input --secret "Token of $host?")]"; done`;
    const terminal = inShell(makeScratch(), `printf 'a\\nb\\n' | ${loop}`);
    expect(await waitForPanel(terminal, "Token of a?")).not.toMatch(FOR_A_MODEL);
    terminal.press("enter");
    await terminal.waitFor("This question is required");
    terminal.type(" s3 cret ");
    await terminal.waitFor("•••••••••");
    terminal.press("enter");
    await terminal.waitFor("Token of b?");
    terminal.press("ctrl+c");
    await terminal.exited;
    expect(terminal.screen()).toBe("Token of a? → ••••••••\n[ s3 cret ]");
  });
});

describe("without a terminal", () => {
  it("waits for a person under auto mode, and moves to the inbox with the same rows", async () => {
    const inbox = await openInbox();
    const parent = await startSidecar({ scratch: inbox.scratch });
    await parent.request("configure", { auto: true });
    const env = { ASK_SIDECAR_SOCKET: parent.socket };
    const command = startCommand(inbox.scratch, ["confirm", "--name", "release.sh", "Deploy now?"], { env });
    await parent.waitForView();
    await waitForPanel(inbox, "1. No");
    await parent.request("shutdown");
    await parent.exited;
    // Only the inbox's own sidecar is left to list it.
    await until(async () => (await runCommand(inbox.scratch, ["list"])).stdout.includes("Deploy now?"));
    await waitForPanel(inbox, "1. No");
    inbox.press("space");
    const panel = await inbox.waitFor("◉ 1. No");
    expect(panel.slice(panel.lastIndexOf("release.sh"))).not.toMatch(FOR_A_MODEL);
    inbox.press("2", "enter");
    expect(await command.exited).toMatchObject({ code: 0, stdout: "Yes\n", stderr: "" });
    await inbox.waitFor("✓ Confirm: 2. Yes");
  });

  it("offers dialogs just No and Yes, on No", async () => {
    const parent = await startSidecar({ presents: "dialogs", notePrompts: true });
    const command = startCommand(parent.scratch, ["confirm", "Go?"], { env: { ASK_SIDECAR_SOCKET: parent.socket } });
    const dialog = await parent.nextDialog();
    expect(dialog).toMatchObject({ active: 0, items: [{ label: "1. No" }, { label: "2. Yes" }] });
    dialog.pick(0);
    expect(await command.exited).toMatchObject({ code: 4, stdout: "No\n", stderr: "" });
  });

  it("tells a person that the screen closed, or that the parent refused", async () => {
    const parent = await startSidecar();
    const command = startCommand(parent.scratch, ["input", "Name?"], { env: { ASK_SIDECAR_SOCKET: parent.socket } });
    await parent.waitForView();
    await parent.request("shutdown");
    const { scratch } = await listenAs("parent", refuses);
    const refusedBy = runCommand(scratch, ["confirm", "Go?"]);
    for (const [ended, cause] of [
      [await command.exited, "screen closed first"],
      [await refusedBy, "of another release"],
    ]) {
      expect(ended).toMatchObject({ code: 3, stdout: "", stderr: expect.stringContaining(cause) });
      expect(ended.stderr).not.toMatch(FOR_A_MODEL);
    }
  });

  it.each([
    [["confirm", "Go?"], 3, "There is nobody to ask. Run this with a terminal"],
    [["confirm", " "], 2, "The question is empty"],
    [["choose", "Which?"], 2, "There are no options"],
    [["choose", "Which?", "--force"], 1, "Put -- before"],
    [["choose", "Which?", "a", "--help"], 1, "Put -- before"],
    [["confirm", "-Very sure?"], 1, "Put -- before"],
    [["confirm", "--help"], 1, "Usage: ask-sidecar confirm"],
    [["choose", "-h"], 1, "Usage: ask-sidecar choose"],
    [["input", "--help"], 1, "Usage: ask-sidecar input"],
    [["confirm", "Go?", "--default", "maybe"], 2, '--default "maybe" is neither yes nor no'],
    [["choose", "Which?", "a", "b", "--default", "c"], 2, '--default "c" is not one of the options'],
    [["confirm", "Go?", "--timeout", "soon"], 1, "Give a number of seconds"],
    [["confirm", "Go?", "--timeout", "-5"], 1, "Give a number of seconds"],
    [["input", "Token?", "--secret", "--value", "x"], 1, "cannot be used with"],
  ])("%j exits with %d and prints no answer", async (args, code, cause) => {
    const ended = await runCommand(makeScratch(), args);
    expect(ended).toMatchObject({ code, stdout: "", stderr: expect.stringContaining(cause) });
    expect(ended.stderr).not.toMatch(FOR_A_MODEL);
  });

  it.each(["confirm", "choose", "input"])("`help %s` prints the usage and exits with 0", async (name) => {
    const stdout = expect.stringMatching(new RegExp(`^Usage: ask-sidecar ${name}.*--timeout`, "s"));
    expect(await runCommand(makeScratch(), ["help", name])).toMatchObject({ code: 0, stdout, stderr: "" });
  });
});

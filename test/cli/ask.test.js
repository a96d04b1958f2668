import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { sidecarOf } from "../support/processes.js";
import { makeScratch } from "../support/scratch.js";
import { startSidecar } from "../support/sidecar.js";
import { until } from "../support/until.js";
import { DEPLOY, inShell, inTerminal, panelWith, runCommand, startCommand } from "./command.js";

const YES = '{"cancelled":false,"answers":[{"tab":"Deploy","answer":"Yes"}]}';

function scratchWith(call) {
  const scratch = makeScratch();
  scratch.write("project/call.json", call);
  return scratch;
}

describe("ask on a terminal", () => {
  const PIPED = `echo before; stty -g >tty.1; cat call.json | ask_sidecar ask >result; echo "exit $?"; stty -g >tty.2`;

  it.each([
    ["a submit", DEPLOY, ["enter"], 0, { cancelled: false, answers: [{ answer: "Yes" }] }],
    ["a decline", DEPLOY, ["esc"], 4, { cancelled: true }],
    ["a redirect", DEPLOY, ["up", "enter"], 4, { chatRedirect: true }],
    ["a time-out", { ...DEPLOY, timeoutSeconds: 1 }, [], 5, { answers: [{ timedOut: true }] }],
    ["Ctrl+C", DEPLOY, ["space", "ctrl+c"], 130, { cancelled: true, interrupted: true }],
  ])("after %s, stdout has the result alone and the terminal is as it was", async (_, call, keys, code, result) => {
    const scratch = scratchWith(call);
    const read = (name) => readFileSync(join(scratch.cwd, name), "utf8");
    const terminal = inShell(scratch, PIPED);
    if (keys.length > 0) await panelWith(terminal, "Deploy now?");
    terminal.press(...keys);
    await terminal.exited;
    expect(terminal.screen()).toBe(`before\nexit ${code}`);
    expect(JSON.parse(read("result"))).toMatchObject(result);
    expect(read("tty.2")).toBe(read("tty.1"));
    expect(terminal.emulator.modes.bracketedPasteMode).toBe(false);
    expect(terminal.output.lastIndexOf("\x1b[?25h")).toBeGreaterThan(terminal.output.lastIndexOf("\x1b[?25l"));
    await until(() => scratch.processes().length === 0, "the sidecar to exit");
  });

  it("names the asker, follows a resize without wiping the scrollback, and prints where the panel was", async () => {
    const terminal = inShell(scratchWith(DEPLOY), "echo before; ask_sidecar ask call.json --name release.sh");
    await panelWith(terminal, "release.sh asks");
    terminal.resize(70, 12);
    await terminal.waitFor(/^─ release.sh asks · Deploy ─{43}\n/);
    terminal.press("enter");
    await terminal.exited;
    expect(terminal.screen()).toBe(YES);
    expect(terminal.scrollback()).toContain("before");
  });

  it.each([
    ["SIGTERM", (terminal) => terminal.kill("SIGTERM")],
    ["a closed terminal", (terminal) => terminal.hangUp()],
  ])("with --key, a draft comes back after %s, and a delivered result does not", async (_, end) => {
    const scratch = scratchWith({ tab: "Name", question: "Its name?" });
    const ask = () => inTerminal(scratch, ["ask", "call.json", "--key", "naming"]);
    const first = ask();
    await panelWith(first, "Its name?");
    first.type("Fin");
    await first.waitFor("Fin");
    end(first);
    await until(() => scratch.processes().length === 0, "the command and its sidecar to exit");

    const second = ask();
    await panelWith(second, "› Fin");
    second.type("der\r");
    await second.waitFor('"custom":"Finder"');
    await second.exited;
    expect(await ask().waitFor("Your answer")).not.toContain("Finder");
  });

  it("carries on when its sidecar is killed", async () => {
    const terminal = inTerminal(scratchWith({ tab: "Name", question: "Its name?" }), ["ask", "call.json"]);
    await panelWith(terminal, "Its name?");
    terminal.type("Fin");
    process.kill(await sidecarOf(terminal.pid), "SIGKILL");
    terminal.type("der\r");
    await terminal.waitFor('"custom":"Finder"');
    expect((await terminal.exited).code).toBe(0);
  });

  it("does not wait on the keyboard for a call", async () => {
    const terminal = inTerminal(makeScratch(), ["ask"]);
    expect((await terminal.exited).code).toBe(1);
    expect(terminal.screen()).toContain("No call was given");
  });
});

describe("ask without a terminal", () => {
  const input = JSON.stringify(DEPLOY);

  it("asks on the parent's screen, and says who asks from where", async () => {
    const parent = await startSidecar();
    const env = { ASK_SIDECAR_SOCKET: parent.socket };
    const command = startCommand(parent.scratch, ["ask", "--name", "release.sh"], { input, env });
    expect((await parent.waitForView()).asker).toBe(`release.sh (${parent.scratch.cwd})`);
    await parent.send("confirm");
    expect(await command.exited).toMatchObject({ code: 0, stdout: `${YES}\n`, stderr: "" });
  });

  it("takes its question off the parent's screen when interrupted", async () => {
    const parent = await startSidecar();
    const command = startCommand(parent.scratch, ["ask"], { input, env: { ASK_SIDECAR_SOCKET: parent.socket } });
    await parent.waitForView();
    command.kill("SIGTERM");
    expect(await command.exited).toMatchObject({ code: 143, stdout: expect.stringContaining('"interrupted":true') });
    await until(() => !parent.view, "the view to close");
  });

  it("exits with 5 when the parent's auto mode answers", async () => {
    const parent = await startSidecar();
    await parent.request("configure", { auto: true });
    const call = JSON.stringify({ ...DEPLOY, recommended: 1, reason: "it is Friday" });
    const env = { ASK_SIDECAR_SOCKET: parent.socket };
    const { code, stdout } = await runCommand(parent.scratch, ["ask"], { input: call, env });
    expect([code, JSON.parse(stdout).answers[0]]).toMatchObject([5, { answer: "No", auto: true }]);
  });

  it("exits with 3 when there is nobody to ask, even with a stale socket", async () => {
    const scratch = makeScratch();
    const env = { ASK_SIDECAR_SOCKET: join(scratch.tmp, "gone.sock") };
    const ended = await runCommand(scratch, ["ask"], { input, env });
    expect(ended).toMatchObject({ code: 3, stdout: "", stderr: expect.stringContaining("never saw the questions") });
  });

  it.each([
    ["a bad call", '{"questions":[{"options":["Other"]}]}', /questions\[0\]: .*questions\[0\]\.options\[0\]/s],
    ["a trailing comma", '{"question": "Deploy?",}', /call\.json is not valid JSON .*position 23/],
    ["an empty file", " \r\n", /call\.json is empty/],
    ["another encoding", Buffer.from('{"question":"Café?"}', "latin1"), /Save it as UTF-8/],
    ["a call past the limit", JSON.stringify({ question: "x".repeat(3_000_000) }), /over 1 MiB/],
  ])("refuses %s with exit code 2", async (_, content, cause) => {
    const ended = await runCommand(scratchWith(content), ["ask", "call.json"]);
    expect(ended).toMatchObject({ code: 2, stdout: "", stderr: expect.stringMatching(cause) });
  });

  it("names a file that it can't read", async () => {
    const ended = await runCommand(makeScratch(), ["ask", "missing.json"]);
    expect(ended).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("Can't read missing.json") });
  });

  const pretty = JSON.stringify({ question: "Café 数据?" }, null, 2);
  it.each([
    ["with a byte order mark", Buffer.from(`\ufeff${pretty}`)],
    ["with CRLF", Buffer.from(pretty.replaceAll("\n", "\r\n"))],
    ["as UTF-16 LE", Buffer.from(`\ufeff${pretty}`, "utf16le")],
    ["as UTF-16 BE", Buffer.from(`\ufeff${pretty}`, "utf16le").swap16()],
  ])("reads a file saved %s", async (_, bytes) => {
    const scratch = scratchWith(bytes);
    const parent = await startSidecar({ scratch });
    startCommand(scratch, ["ask", "call.json"], { env: { ASK_SIDECAR_SOCKET: parent.socket } });
    expect((await parent.waitForView()).title).toBe("Café 数据?");
  });
});

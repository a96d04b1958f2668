import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { waitUntilSaved } from "../faults/traces.js";
import { startProgram } from "../support/program.js";
import { makeScratch, ROOT, SYSTEM_NODE } from "../support/scratch.js";
import { CLI, startSidecar } from "../support/sidecar.js";
import { until } from "../support/until.js";
import { openWire } from "../support/wire.js";
import { DEPLOY, inTerminal, panelWith, runCommand, startCommand } from "./command.js";

const { version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));

it("--version prints the package's version", async () => {
  expect(await runCommand(makeScratch(), ["--version"])).toMatchObject({ code: 0, stdout: `${version}\n` });
});

it("serve --stdio is the sidecar, and exits when its stdin closes", async () => {
  const { cwd, env } = makeScratch();
  const { child, exited } = startProgram(SYSTEM_NODE, [CLI, "serve", "--stdio"], { cwd, env, keepStdout: false });
  const wire = openWire({ input: child.stdout, output: child.stdin });
  const params = { protocolVersion: 1, client: { name: "test" }, presents: "nothing" };
  wire.send({ id: 1, method: "initialize", params });
  expect((await wire.reply(1)).result.server).toEqual({ name: "pi-ask-sidecar", version });
  child.stdin.end();
  expect((await exited).code).toBe(0);
});

describe("demo", () => {
  it("tours every kind of question and ending, and shows what the model would get", async () => {
    const terminal = inTerminal(makeScratch(), ["demo"], { cols: 240, rows: 50 });
    await panelWith(terminal, "Where should the filters go?");
    terminal.type("\r \r2\rFinder\r\r");
    await terminal.waitFor("Press nothing for six seconds");
    await panelWith(terminal, "Rewrite the search");
    terminal.press("up", "enter");
    await panelWith(terminal, "Delete the old branches?");
    terminal.press("esc");
    expect((await terminal.exited).code).toBe(0);
    const results = terminal.lines().flatMap((line) => (line.startsWith("{") ? JSON.parse(line) : []));
    expect(results).toMatchObject([
      { answers: [{ answer: "Sidebar" }, { answers: ["Dark mode"] }, { answer: "Postgres" }, { custom: "Finder" }] },
      { answers: [{ answer: "Yes", timedOut: true }] },
      { chatRedirect: true },
      { cancelled: true },
    ]);
  });

  it("ends at the first decline", async () => {
    const terminal = inTerminal(makeScratch(), ["demo"]);
    await panelWith(terminal, "Where should the filters go?");
    terminal.press("esc");
    expect((await terminal.exited).code).toBe(0);
    expect(terminal.screen().match(/Demo \d/g)).toEqual(["Demo 1"]);
  });

  it("says that it needs a terminal when it has none", async () => {
    const outcome = await runCommand(makeScratch(), ["demo"]);
    expect(outcome).toMatchObject({ code: 3, stderr: expect.stringContaining("needs a terminal") });
  });

  it("stops on Ctrl+C", async () => {
    const terminal = inTerminal(makeScratch(), ["demo"]);
    await terminal.waitFor("Where should the filters go?");
    terminal.press("ctrl+c");
    expect((await terminal.exited).code).toBe(130);
    expect(terminal.screen()).toBe("");
  });
});

describe("inbox", () => {
  async function openInbox() {
    const scratch = makeScratch();
    const inbox = inTerminal(scratch, ["inbox"]);
    await inbox.waitFor("The inbox is open.");
    const ask = (name) => startCommand(scratch, ["ask", "--name", name], { input: JSON.stringify(DEPLOY) });
    return { scratch, inbox, ask };
  }

  it("answers headless askers in turn, and keeps a record of who asked from where", async () => {
    const { scratch, inbox, ask } = await openInbox();
    const first = ask("build\x1b]0;x\x07er");
    await inbox.waitFor(`builder (${scratch.cwd}) asks`);
    const second = ask("tester");
    await panelWith(inbox, "1 more waiting");
    inbox.press("enter");
    await panelWith(inbox, `tester (${scratch.cwd}) asks`);
    inbox.press("esc");
    expect([(await first.exited).code, (await second.exited).code]).toEqual([0, 4]);
    await inbox.waitFor("Declined");
    expect(
      inbox
        .screen()
        .replace(/\d\d:\d\d/g, "12:00")
        .replaceAll(scratch.cwd, "/project"),
    ).toMatchInlineSnapshot(`
      "The inbox is open. Your headless agents ask here. Ctrl+C quits.

      12:00 builder (/project) asked:
        Deploy now?
        ✓ Deploy: 1. Yes

      12:00 tester (/project) asked:
        Deploy now?
        Declined"
    `);
    expect([inbox.bells, inbox.titles]).toEqual([2, []]);
  });

  it("says so when one is running already", async () => {
    const { scratch } = await openInbox();
    const second = inTerminal(scratch, ["inbox"]);
    expect((await second.exited).code).toBe(1);
    expect(second.screen()).toContain("An inbox is already running");
  });

  it("tells a waiting asker that nobody answered when it quits, and leaves nothing running", async () => {
    const { scratch, inbox, ask } = await openInbox();
    const asker = ask("builder");
    await inbox.waitFor("Deploy now?");
    inbox.press("ctrl+c");
    expect(await asker.exited).toMatchObject({ code: 3, stderr: expect.stringContaining("Nobody answered") });
    expect((await inbox.exited).code).toBe(0);
    await until(() => scratch.processes().length === 0, "the sidecar to exit");
  });

  it("leaves a question that it quit on as not answered, and its key resumes it", async () => {
    const { scratch, inbox } = await openInbox();
    const ask = (env) => startCommand(scratch, ["ask", "--key", "k"], { input: JSON.stringify(DEPLOY), env });
    const asker = ask();
    await panelWith(inbox, "Deploy now?");
    inbox.press("down");
    await waitUntilSaved(scratch, '"cursor":1');
    expect((await runCommand(scratch, ["doctor"])).stdout).toMatch(/\[open\] A script.*Deploy now\?/);
    inbox.press("ctrl+c");
    await asker.exited;
    expect((await runCommand(scratch, ["doctor"])).stdout).toMatch(/\[not answered\] A script.*Deploy now\?/);
    const parent = await startSidecar({ scratch });
    ask({ ASK_SIDECAR_SOCKET: parent.socket });
    expect((await parent.waitForView()).cursor).toBe(1);
  });

  it("needs a terminal", async () => {
    const ended = await runCommand(makeScratch(), ["inbox"]);
    expect(ended).toMatchObject({ code: 1, stderr: expect.stringContaining("needs a terminal") });
  });
});

describe("doctor", () => {
  it("gives versions and paths, and says that nobody would be asked", async () => {
    const scratch = makeScratch();
    const { code, stdout } = await runCommand(scratch, ["doctor"]);
    expect(code).toBe(0);
    expect(stdout).toContain(`sidecar.cjs (${version}, starts)`);
    expect(stdout).toContain(join(scratch.stateDir, "journal"));
    expect(stdout).toMatch(/A headless agent asks +nobody/);
  });

  it("finds the parent, and lists saved questionnaires, damaged ones too", async () => {
    const parent = await startSidecar();
    const asked = parent.ask(DEPLOY, { key: "deploy" });
    await parent.send("confirm");
    await asked;
    parent.scratch.write(`state/journal/${"0".repeat(32)}.json`, "{");
    const { stdout } = await runCommand(parent.scratch, ["doctor"], { env: { ASK_SIDECAR_SOCKET: parent.socket } });
    expect(stdout).toMatch(/A headless agent asks +the parent's screen/);
    expect(stdout).toContain("[submitted, not delivered] Deploy now?");
    expect(stdout).toContain("(it is damaged)");
  });

  it.each([
    ["was withdrawn", (_, abort) => abort.abort()],
    ["lost its sidecar", (host) => host.kill("SIGKILL")],
  ])("lists a questionnaire that %s as not answered", async (_, end) => {
    const host = await startSidecar();
    const abort = new AbortController();
    const asked = host.ask(DEPLOY, { key: "deploy", signal: abort.signal });
    await waitUntilSaved(host.scratch, "Deploy now?");
    end(host, abort);
    await Promise.allSettled([asked]);
    expect((await runCommand(host.scratch, ["doctor"])).stdout).toContain("[not answered] Deploy now?");
  });

  it("says why the sidecar does not start, and points to the trace rather than to itself", async () => {
    const scratch = makeScratch();
    const breaks = 'if (/sidecar\\.cjs$/.test(process.argv[1])) { console.error("no such module"); process.exit(7); }';
    const env = { NODE_OPTIONS: `--require ${JSON.stringify(scratch.write("breaks.cjs", breaks))}` };
    const { code, stdout } = await runCommand(scratch, ["doctor"], { env });
    expect(code).toBe(1);
    expect(stdout).toMatch(/does not start: .*code 7: no such module.*ASK_SIDECAR_LOG=FILE/s);
    expect(stdout).not.toContain("ask-sidecar doctor");
  });

  it("fails, and gives the fix, when the journal can't be written", async () => {
    const scratch = makeScratch();
    const env = { ASK_SIDECAR_STATE_DIR: scratch.write("a-file", "") };
    const { code, stdout } = await runCommand(scratch, ["doctor"], { env });
    expect(code).toBe(1);
    expect(stdout).toMatch(/Journal +✗ .* can't be written .*ASK_SIDECAR_STATE_DIR/);
  });
});

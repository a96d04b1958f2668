import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { waitUntilSaved } from "../support/journal.js";
import { makeScratch } from "../support/scratch.js";
import { startSidecar } from "../support/sidecar.js";
import { DEPLOY, runCommand, version } from "./command.js";

describe("doctor", () => {
  it("gives versions and paths, and says that nobody would be asked", async () => {
    const scratch = makeScratch({ asInstalled: true });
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

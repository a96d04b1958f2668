import { once } from "node:events";
import { chmodSync, cpSync, globSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { onCleanUp } from "../support/cleanup.js";
import { waitUntilNothingIsLeft } from "../support/leftovers.js";
import { commandOf, killTrees, signal } from "../support/processes.js";
import { runProgram } from "../support/program.js";
import { SOON, startPushServer, writeSettings } from "../support/pushes.js";
import { remove } from "../support/remove.js";
import { makeScratch, ROOT, SYSTEM_NODE } from "../support/scratch.js";
import { sharedSidecarIn } from "../support/sidecar.js";
import { until } from "../support/until.js";
import { waitForPanel } from "../support/waits.js";
import { inShell, runCommand, version } from "./command.js";
import { askHeadless, openInbox, yesOrNo } from "./inbox/open-inbox.js";

const service = (scratch, ...args) => runCommand(scratch, ["service", ...args]);
const services = (scratch) => scratch.processes().filter((pid) => commandOf(pid).endsWith("service run"));
const listed = async (scratch) => JSON.parse((await runCommand(scratch, ["list", "--json"])).stdout);
const stateFile = ({ stateDir }, name) => join(stateDir, "service", name);
const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

/** Waits until a service is ready, and gives its pid. */
const serviceIn = (scratch, otherThan) =>
  until(() => {
    try {
      const { pid } = readJson(stateFile(scratch, "running.json"));
      return pid !== otherThan && services(scratch).includes(pid) && pid;
    } catch {
      return false;
    }
  }, "the service");

async function withService(...flags) {
  const scratch = makeScratch();
  expect(await service(scratch, "start", ...flags)).toMatchObject({
    code: 0,
    stderr: expect.not.stringContaining("can't"),
  });
  return scratch;
}

describe.runIf(process.platform === "linux")("the service", () => {
  test("keeps headless askers waiting, pushes them as one, and says on stopping what still waits", async () => {
    const [scratch, pushes] = [makeScratch(), await startPushServer()];
    expect(await service(scratch, "status")).toMatchObject({ code: 3, stdout: expect.stringContaining("is off") });
    const starts = await Promise.all([1, 2, 3].map(() => service(scratch, "start")));
    expect([starts.map(({ code }) => code), services(scratch).length]).toEqual([[0, 0, 0], 1]);
    const askers = ["Rotate the logs?", "Renew the key?"].map((question) => askHeadless(scratch, yesOrNo(question)));
    await until(async () => (await listed(scratch)).length === 2);
    // The settings come after the questions.
    writeSettings(scratch, { notify: { ...SOON, ntfy: pushes.ntfy } });
    expect((await pushes.next()).title).toBe("2 questionnaires wait");
    expect((await runCommand(scratch, ["doctor"])).stdout).toMatch(
      /Service +on, and running.*agent asks +the service/s,
    );

    const { stdout } = await service(scratch, "stop");
    expect(stdout).toMatch(/is off\.\n2 questions still wait:.*30 minutes/s);
    expect(stdout).toContain("Rotate the logs?");
    expect(services(scratch)).toEqual([]);
    askers[1].kill("SIGTERM");
    await askers[1].exited;
    const inbox = await openInbox(scratch);
    await waitForPanel(inbox, /Rotate the logs\?.*▸ ○ 1\. Yes/s);
    inbox.press("enter");
    expect((await askers[0].exited).code).toBe(0);
    inbox.press("ctrl+c");
    await waitUntilNothingIsLeft(scratch);
    expect(pushes.all).toHaveLength(1);
  });

  test("comes after a script's terminal, and does not count on a build server", async () => {
    const scratch = await withService();
    const onBuildServer = askHeadless(scratch, yesOrNo("Deploy?"), { CI: "true" });
    const shell = inShell(scratch, 'ask_sidecar confirm "Go on?" 2>log');
    await waitForPanel(shell, "Go on?");
    const { code, stderr } = await onBuildServer.exited;
    expect(code).toBe(3);
    expect(stderr).toContain("The variable CI is set");
    expect(stderr).not.toContain("service start");
  });

  test("is back after a reboot with the first asker, unless that may be in a sandbox, and keeps its port", async () => {
    const scratch = await withService("--web", "--port", "0");
    const { page } = readJson(stateFile(scratch, "running.json"));
    for (const pid of scratch.processes()) signal(pid, "SIGSTOP");
    await killTrees(...scratch.processes());
    const sandboxed = await askHeadless(scratch, yesOrNo("Sandboxed?"), { ASK_SIDECAR_SOCKET: "/gone/p.sock" }).exited;
    expect([sandboxed.code, scratch.processes()]).toEqual([3, []]);
    askHeadless(scratch, yesOrNo("Rotate the logs?"));
    await serviceIn(scratch);
    await until(async () => (await listed(scratch)).length === 1);
    expect((await service(scratch, "restart")).stdout).toContain(page.url);
    expect((await fetch(page.url)).status).toBe(200);
  });

  test("is started again when it is killed, until that becomes a crash loop", async () => {
    const scratch = await withService();
    let pid;
    for (let kills = 0; kills < 6; kills++) {
      pid = await serviceIn(scratch, pid);
      signal(pid, "SIGKILL");
    }
    await until(() => scratch.processes().length === 0, "all processes to end");
    expect(await service(scratch, "status")).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/6 times.*killing/),
    });
    expect((await askHeadless(scratch, yesOrNo("Deploy?")).exited).code).toBe(3);
    await service(scratch, "start");
    expect((await service(scratch, "status")).code).toBe(0);
  });

  test("stays as it was if its page can't have the port, and outlasts the state folder", async () => {
    const other = createServer();
    await once(other.listen(0, "127.0.0.1"), "listening");
    onCleanUp(() => void other.close());
    const flags = ["start", "--web", "--port", `${other.address().port}`];
    const scratch = await withService();
    expect(await service(scratch, ...flags)).toMatchObject({ code: 1, stderr: expect.stringContaining("has port") });
    const pid = await serviceIn(scratch);
    remove(scratch.stateDir);
    expect(await serviceIn(scratch)).toBe(pid);
    expect(await service(scratch, "status")).toMatchObject({ code: 0, stdout: expect.not.stringContaining("page") });
  });

  test("and the shared sidecar are replaced by a later release, and not by an earlier one", async () => {
    const scratch = await withService();
    const asker = askHeadless(scratch, yesOrNo("Rotate the logs?"));
    await until(async () => (await listed(scratch)).length === 1);
    const before = [await serviceIn(scratch), await sharedSidecarIn(scratch)];
    const later = join(scratch.root, "later");
    cpSync(join(ROOT, "dist"), join(later, "dist"), { recursive: true });
    symlinkSync(join(ROOT, "node_modules"), join(later, "node_modules"));
    scratch.write("later/package.json", { type: "module" });
    for (const file of globSync(join(later, "dist/*.{js,cjs}"))) {
      writeFileSync(file, readFileSync(file, "utf8").replaceAll(`"${version}"`, '"99.0.0"'));
    }
    await runProgram(SYSTEM_NODE, [join(later, "dist/cli.js"), "service", "status"], scratch);
    const after = [await serviceIn(scratch, before[0]), await sharedSidecarIn(scratch, before[1])];
    await until(async () => (await listed(scratch)).length === 1);
    await runCommand(scratch, ["doctor"]);
    expect(after.map(commandOf)).toEqual([expect.stringContaining(later), expect.stringContaining(later)]);
    expect(asker.child.exitCode).toBeNull();
  });

  test("that was stored by this format's first version starts again", async () => {
    const scratch = makeScratch();
    cpSync(join(ROOT, "test/fixtures/service-v1"), join(scratch.stateDir, "service"), { recursive: true });
    chmodSync(join(scratch.stateDir, "service"), 0o700);
    const { code, stdout } = await service(scratch, "status");
    expect([code, stdout]).toEqual([0, expect.stringContaining("serves the page at https://desk.example.net/ask/")]);
    const sample = readJson(join(ROOT, "test/fixtures/service-v1/running.json"));
    expect(Object.keys(readJson(stateFile(scratch, "running.json")))).toEqual(Object.keys(sample));
  });
});

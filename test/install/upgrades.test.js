// What `setup` wrote, and what is running, after Node.js or the package has changed under it.

import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/client";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { turnEnded } from "../cli/agents/claude-events.js";
import { info, NEW as NEW_ERA, OLD as OLD_ERA, startMcp } from "../cli/mcp/client.js";
import { cleanUp, onCleanUp } from "../support/cleanup.js";
import { LINES, startPi } from "../support/pi.js";
import { commandOf, waitUntilGone } from "../support/processes.js";
import { runProgram } from "../support/program.js";
import { makeScratch, ROOT, SYSTEM_NODE } from "../support/scratch.js";
import { openInSharedSidecar, sharedSidecarIn } from "../support/sidecar.js";
import { until } from "../support/until.js";
import { install } from "./installing.js";
import { FIRST, MANAGERS, makeComputer, SECOND } from "./node-managers.js";

const CALL = { questions: [{ question: "Fruit?", tab: "fruit", options: [{ label: "Apple" }, { label: "Pear" }] }] };
/** In the place of the five minutes for which the service allows an upgrade to take. */
const UPGRADE_MS = 1000;
const MARK = "// The upgraded package.";

let tarball;
let upgrade;
beforeAll(async () => {
  const { root } = makeScratch();
  const pack = async (folder) =>
    join(root, (await install(folder, ["npm", "pack", "--ignore-scripts", "--pack-destination", root])).trim());
  tarball = await pack(ROOT);
  await install(root, ["tar", "xf", tarball]);
  await install(join(root, "package"), ["npm", "pkg", "set", "version=99.0.0", "scripts.prepare=true"]);
  appendFileSync(join(root, "package/dist/start.cjs"), MARK);
  upgrade = await pack(join(root, "package"));
});
afterAll(cleanUp);

async function setUp(manager, ...agents) {
  const computer = makeComputer(tarball);
  const first = computer.addNode(manager, FIRST);
  await first.installPackage();
  expect(await first.run("setup", ...agents)).toMatchObject({ code: 0, stderr: "" });
  return { ...computer, first };
}

/** As Claude Code's settings have them. */
function claudeEntries({ inHome }) {
  const json = (path) => JSON.parse(readFileSync(inHome(path), "utf8"));
  const { command, args } = json(".claude.json").mcpServers["ask-user"];
  return { server: { command, args }, hook: json(".claude/settings.json").hooks.Stop[0].hooks[0].command };
}

const runHook = (computer) =>
  runProgram("/bin/sh", ["-c", claudeEntries(computer).hook], {
    ...computer.scratch,
    input: JSON.stringify(turnEnded()),
  });
const startServer = (computer, era = OLD_ERA) =>
  startMcp(era, { scratch: computer.scratch, elicits: false, launch: claudeEntries(computer).server });

async function expectToRun(computer, node, copy) {
  const { client, pid } = await startServer(computer);
  expect((await client.listTools()).tools).toMatchObject([{ name: "ask_user" }]);
  expect(commandOf(pid)).toContain(node.path);
  const { code, stdout } = await computer.launch("doctor");
  expect(stdout).toContain(`${join(copy, "dist/sidecar.cjs")} (`);
  expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringMatching(/Claude Code +set up, in/) });
  expect(await runHook(computer)).toMatchObject({ code: 0, stderr: "" });
}

describe.each(Object.keys(MANAGERS))("under %s", (manager) => {
  test("agents go on after an upgrade of Node.js and one of the package, and find nothing once that is gone", async () => {
    const computer = await setUp(manager, "claude");
    const { first } = computer;
    await expectToRun(computer, first, first.copy);

    const second = computer.addNode(manager, SECOND);
    first.remove();
    const wentWithNode = second.copy !== first.copy;
    expect(computer.hasSpare()).toBe(wentWithNode);
    await expectToRun(computer, second, wentWithNode ? join(computer.launcher, "../spare") : first.copy);

    await second.installPackage(upgrade);
    await expectToRun(computer, second, second.copy);
    expect(readFileSync(join(computer.launcher, "../start.cjs"), "utf8")).toContain(MARK);

    await second.uninstallPackage();
    expect((await (await startServer(computer)).client.listTools()).tools).toEqual([]);
    expect(await runHook(computer)).toMatchObject({ code: 0, stdout: "", stderr: "" });
    expect(await computer.launch("list")).toMatchObject({ code: 127, stderr: expect.stringContaining("no longer") });
    expect(computer.hasSpare()).toBe(false);
  });

  test("a running service and a running MCP server start their next process with the new Node.js", async () => {
    const computer = await setUp(manager, "claude");
    const { scratch, first } = computer;
    await first.run("service", "start");
    const { ask } = await startServer(computer);
    const former = await sharedSidecarIn(scratch);
    const second = computer.addNode(manager, SECOND);
    first.remove();

    process.kill(former, "SIGKILL");
    expect(commandOf(await sharedSidecarIn(scratch, former))).toContain(second.path);
    const servicePid = () => JSON.parse(readFileSync(join(scratch.stateDir, "service/running.json"), "utf8")).pid;
    const service = servicePid();
    process.kill(service, "SIGKILL");
    await waitUntilGone(service);
    const asked = ask(CALL);
    await (await openInSharedSidecar(scratch)).send("decline");
    expect((await asked).guidance).toMatch(/^The user declined/);
    await expect.poll(() => commandOf(servicePid()), { timeout: 30_000 }).toContain(second.path);

    expect(await computer.launch("setup", "--all", "--remove")).toMatchObject({ code: 0, stderr: "" });
  });
});

test.each([
  ["nvm", "fnm"],
  ["fnm", "Volta"],
  ["Homebrew", "nvm"],
])("agents follow a switch from %s to %s", async (from, to) => {
  const computer = await setUp(from, "claude");
  const second = computer.addNode(to, SECOND);
  await second.installPackage(upgrade);
  await expectToRun(computer, computer.first, second.copy);
  computer.first.remove();
  await expectToRun(computer, second, second.copy);
});

test("the service outlasts an upgrade and a waiting question, and turns itself off once the package is gone", async () => {
  const { scratch, first } = await setUp("Homebrew", "claude");
  const preload = `const real = setTimeout;
    globalThis.setTimeout = (work, ms, ...rest) => real(work, ms === 300_000 ? ${UPGRADE_MS} : ms, ...rest);`;
  scratch.env.NODE_OPTIONS = `--require ${scratch.write("sooner.cjs", preload)}`;
  const isOn = () => existsSync(join(scratch.stateDir, "service/service.json"));
  await first.run("service", "start");
  const script = first.run("confirm", "Deploy?");
  const screen = await openInSharedSidecar(scratch);
  await first.installPackage(upgrade);
  await first.uninstallPackage();
  await sleep(2 * UPGRADE_MS);
  expect(isOn()).toBe(true);

  await screen.send("decline");
  screen.socket.destroy();
  expect((await script).code).toBe(4);
  await until(() => scratch.processes().length === 0);
  expect(isOn()).toBe(false);
});

test("a Node.js that no longer starts, or that is too old, is passed over", async () => {
  const computer = await setUp("Homebrew", "claude");
  function replace({ path }, script) {
    rmSync(path);
    writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }
  replace(computer.first, "echo 'dyld: Library not loaded' >&2; exit 134");
  replace(computer.addNode("Homebrew", "18.20.0", SYSTEM_NODE), "echo v18.20.0");
  await expectToRun(computer, computer.addNode("Homebrew", SECOND), computer.first.copy);
});

test("once the package is gone, a client of the newer era of MCP finds no tools either", async () => {
  const computer = await setUp("nvm", "claude");
  await computer.first.uninstallPackage();
  const client = new Client(info, { versionNegotiation: { mode: "auto" } });
  onCleanUp(() => client.close());
  await client.connect(new NEW_ERA.Transport({ ...claudeEntries(computer).server, env: computer.scratch.env }));
  expect((await client.listTools()).tools).toEqual([]);
});

test.each(LINES)(
  "$name pi asks after `setup pi`, through an upgrade, and is as before once we are gone",
  async (line) => {
    const computer = await setUp("nvm", "pi");
    const { scratch } = computer;
    const options = { scratch, ours: false, rows: 50 };
    const runOn = (node) => ({ ...line, command: [node.path, line.command[1]] });
    const [own, next] = ["22.19.0", SECOND].map((version) => computer.addNode("nvm", version, line.command[0]));
    async function expectToAsk(pi) {
      await pi.ask(CALL);
      pi.press("down", "enter");
      expect(await pi.result()).toEqual({ cancelled: false, answers: [{ tab: "fruit", answer: "Pear" }] });
    }

    const running = await startPi(runOn(own), options);
    await expectToAsk(running);
    expect(running.scrollback()).not.toMatch(/warning|error|issues|conflict|failed/i);
    const sidecar = await running.sidecarPid();
    for (const node of [computer.first, own]) node.remove();
    process.kill(sidecar, "SIGKILL");
    await waitUntilGone(sidecar);
    await expectToAsk(running);
    expect(commandOf(await running.sidecarPid())).toContain(next.path);
    running.send("/ask-user web");
    await running.waitFor("#pair=");
    running.kill();

    await next.installPackage(upgrade);
    const upgraded = await startPi(runOn(next), options);
    expect(commandOf(await upgraded.sidecarPid())).toContain(next.copy);
    upgraded.kill();

    await next.uninstallPackage();
    const alone = await startPi(runOn(next), { ...options, script: [{ text: "Hello." }] });
    alone.send("Hi.");
    await until(() => alone.model.requests.length > 0);
    expect(JSON.stringify(alone.model.requests[0])).not.toContain("ask_user");
    expect(alone.scrollback()).not.toMatch(/warning|error|issues|conflict|failed/i);
  },
);

import { readFileSync, realpathSync } from "node:fs";
import { delimiter, join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { cleanUp } from "../support/cleanup.js";
import { LINES, NEW, startPi, waitForPanel } from "../support/pi.js";
import { commandOf, waitUntilGone } from "../support/processes.js";
import { runProgram } from "../support/program.js";
import { makeScratch, ROOT, SYSTEM_NODE } from "../support/scratch.js";
import { Terminal } from "../support/terminal.js";
import { compilePi } from "./bun.js";
import { install, pathWith } from "./installing.js";
import { makeSources } from "./sources.js";

const CALL = { questions: [{ question: "Fruit?", tab: "fruit", options: [{ label: "Apple" }, { label: "Pear" }] }] };

let sources;
beforeAll(async () => {
  sources = await makeSources();
});
afterAll(cleanUp);

async function piInstall(line, source) {
  const scratch = makeScratch();
  const env = { PI_CODING_AGENT_DIR: scratch.agentDir, PATH: pathWith(line.command[0]) };
  await install(scratch.cwd, [...line.command, "install", source], env);
  return scratch;
}

async function expectToAskAndAnswer(line, scratch, env) {
  const pi = await startPi(line, { scratch, env, ours: false, rows: 50 });
  await pi.ask(CALL);
  pi.press("down", "enter");
  expect(await pi.result()).toEqual({ cancelled: false, answers: [{ tab: "fruit", answer: "Pear" }] });
  expect(pi.scrollback()).not.toMatch(/warning|error|issues|conflict|failed/i);
  expect(commandOf(await pi.sidecarPid())).not.toContain(join(ROOT, "dist"));
  return pi;
}

async function expectToServeThePage(pi) {
  pi.send("/ask-user web");
  const [url] = (await pi.waitFor("#pair=")).match(/http:\S+\/(?=#pair=)/);
  expect(await (await fetch(`${url}page.js`)).text()).toContain("Pair this browser");
}

describe("after `pi install`, pi starts with no warning and a question is answered", () => {
  test.each(LINES)("a git URL, on $name pi", async (line) => {
    await expectToServeThePage(await expectToAskAndAnswer(line, await piInstall(line, `git:${sources.gitUrl}`)));
  });

  test.each(LINES)("a built local path, on $name pi", async (line) => {
    await expectToAskAndAnswer(line, await piInstall(line, sources.built));
  });

  test("the tarball, on new pi", async () => {
    const scratch = await piInstall(NEW, `npm:pi-ask-sidecar@file:${sources.tarball}`);
    await expectToServeThePage(await expectToAskAndAnswer(NEW, scratch));
  });

  test("a pi that is one Bun executable runs the sidecar itself, with no Node on the PATH", async () => {
    const line = await compilePi();
    const scratch = await piInstall(line, sources.built);
    const pi = await expectToAskAndAnswer(line, scratch, { PATH: "" });
    const sidecar = await pi.sidecarPid();
    expect(commandOf(sidecar)).toContain(line.command[0]);
    await expectToServeThePage(pi);
    pi.kill();
    await waitUntilGone(sidecar);
  });
});

/** A project that depends on the package, and the environment of its npm scripts. */
async function npmInstall(source) {
  const scratch = makeScratch();
  scratch.write("project/package.json", { type: "module" });
  await install(scratch.cwd, ["npm", "install", source]);
  const PATH = [join(scratch.cwd, "node_modules/.bin"), pathWith()].join(delimiter);
  return { scratch, cwd: scratch.cwd, env: { ...scratch.env, PATH } };
}

describe.each([
  { name: "the tarball", source: () => sources.tarball },
  { name: "a git+file:// URL", source: () => `git+file://${sources.repository}` },
])("after `npm install` of $name", ({ source }) => {
  let project;
  beforeAll(async () => {
    project = await npmInstall(source());
  });

  test("`ask-sidecar demo` asks, and shows the answer", async () => {
    const demo = new Terminal("ask-sidecar", ["demo"], project);
    await waitForPanel(demo);
    demo.press("enter", "space", "enter", "enter");
    demo.type("Tracker");
    demo.press("enter", "enter");
    await demo.waitFor(() => /"answer":"Sidebar".*"custom":"Tracker"/.test(demo.scrollback().replaceAll("\n", "")));
  });

  test("`ask-sidecar mcp` finds its libraries", async () => {
    const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };
    const input = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params })}\n`;
    const { stdout, stderr } = await runProgram("ask-sidecar", ["mcp"], { ...project, input });
    expect(stderr).toBe("");
    expect(JSON.parse(stdout).result.capabilities).toHaveProperty("tools");
  });

  test("`ask-sidecar setup` finds its libraries, and names this copy", async () => {
    // Gemini CLI's set-up starts no program, so it can't meet one of the machine's.
    expect(await runProgram("ask-sidecar", ["setup", "gemini"], project)).toMatchObject({ code: 0, stderr: "" });
    const { mcpServers } = JSON.parse(readFileSync(join(project.env.HOME, ".gemini/settings.json"), "utf8"));
    expect(mcpServers["ask-user"].args).toEqual([join(project.cwd, "node_modules/pi-ask-sidecar/dist/cli.js"), "mcp"]);
  });

  test("a host written against `pi-ask-sidecar/protocol` compiles strictly, and runs", async () => {
    project.scratch.write("project/host.ts", readFileSync(join(ROOT, "test/install/fixtures/host.ts")));
    const typeRoots = realpathSync(join(ROOT, "node_modules/@types"));
    const flags = ["--strict", "--module", "nodenext", "--types", "node", "--typeRoots", typeRoots];
    await install(project.cwd, [process.execPath, join(ROOT, "node_modules/typescript/bin/tsc"), ...flags, "host.ts"]);
    expect(await runProgram(SYSTEM_NODE, ["host.js"], project)).toMatchObject({
      stdout: 'submitted {"cancelled":false,"answers":[{"tab":"Q1","answer":"Pear"}]}\n',
      stderr: "",
    });
  });

  test("the protocol's JSON Schema can be imported", async () => {
    const script = 'Object.keys(require("pi-ask-sidecar/protocol.schema.json")["x-methods"]).join(" ")';
    expect((await runProgram(SYSTEM_NODE, ["-p", script], project)).stdout).toContain("dialog/select");
  });
});

test("`npm install --global` of the tarball gives a command that finds its sidecar", async () => {
  const { root, cwd, env } = makeScratch();
  await install(cwd, ["npm", "install", "--global", "--prefix", root, sources.tarball]);
  const options = { cwd, env: { ...env, PATH: pathWith() } };
  const terminal = new Terminal(join(root, "bin/ask-sidecar"), ["demo"], options);
  expect(await waitForPanel(terminal)).toContain("Where should the filters go?");
});

test("the tarball holds only what runs, and is under 1 MB", () => {
  const { files, size } = sources.packed;
  const shipped =
    /^(package\.json|README\.md|CHANGELOG\.md|LICENSE|client-pi\/ask-sidecar\.ts|dist\/[\w.-]+\.(c?js|json)|dist\/types\/.*\.d\.ts|dist\/web\/\w+\.\w+)$/;
  expect(files.map(({ path }) => path).filter((path) => !shipped.test(path))).toEqual([]);
  expect(size).toBeLessThan(1_000_000);
});

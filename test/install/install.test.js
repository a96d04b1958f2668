import { existsSync, lstatSync, readdirSync, readFileSync, realpathSync } from "node:fs";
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

  test("also after `setup pi`, on a pi that is one Bun executable and has no Node on its PATH", async () => {
    const line = await compilePi();
    const scratch = makeScratch();
    await runProgram(SYSTEM_NODE, [join(sources.built, "dist/cli.js"), "setup", "pi"], scratch);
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

  test("`ask-sidecar setup` finds its libraries, and has agents start this copy", async () => {
    // Gemini CLI's set-up starts no program, so it can't meet one of the machine's.
    expect(await runProgram("ask-sidecar", ["setup", "gemini"], project)).toMatchObject({ code: 0, stderr: "" });
    const { mcpServers } = JSON.parse(readFileSync(join(project.env.HOME, ".gemini/settings.json"), "utf8"));
    const { stdout } = await runProgram(mcpServers["ask-user"].command, ["doctor"], project);
    expect(stdout).toContain(join(project.cwd, "node_modules/pi-ask-sidecar/dist/sidecar.cjs"));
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

/** Each prepares a git address in its own way; see scripts/prepare.mjs. */
const NPMS = [
  { name: "npm 10", version: "10.9.4", mustUninstall: true },
  { name: "npm 11", version: "11.19.1" },
  { name: "npm 12", version: "12.2.3", flags: ["--allow-git=all"] },
];

async function npmCommand({ version, flags = [] }) {
  const { root, write } = makeScratch();
  write("package.json", {});
  await install(root, ["npm", "install", `npm@${version}`]);
  return [NEW.command[0], join(root, "node_modules/npm/bin/npm-cli.js"), ...flags];
}

/** Installs globally, and takes the two commands of the README to an agent that is set up. */
async function expectToInstallGlobally(npm, source, { root, cwd, env, write } = makeScratch()) {
  await install(cwd, [...npm, "install", "--global", "--prefix", root, source]);
  write("bin/gemini", "");
  const options = { cwd, env: { ...env, PATH: join(root, "bin") } };
  const command = join(root, "bin/ask-sidecar");
  const { stdout } = await runProgram(SYSTEM_NODE, [command, "setup", "--all"], options);
  expect(stdout).toMatch(/^Gemini CLI is (already )?set up\..*\nNext, run `ask-sidecar inbox`.*\n$/ms);
  const terminal = new Terminal(command, ["demo"], { cwd, env: { ...env, PATH: pathWith() } });
  expect(await waitForPanel(terminal)).toContain("Where should the filters go?");

  const modules = join(root, "lib/node_modules");
  expect(readdirSync(modules)).toEqual(["pi-ask-sidecar"]);
  const blocks = readdirSync(modules, { recursive: true }).map((path) => lstatSync(join(modules, path)).blocks);
  expect(blocks.reduce((sum, count) => sum + count * 512, 0)).toBeLessThan(10_000_000);
}

describe("`npm install --global` takes under 10 MB, and `setup --all` follows it", () => {
  test("from the tarball", () => expectToInstallGlobally(["npm"], sources.tarball));

  test.each(NPMS)("from a git address, with $name, after an earlier install", async (npm) => {
    const [command, scratch] = [await npmCommand(npm), makeScratch()];
    await expectToInstallGlobally(command, sources.tarball, scratch);
    // As docs/install.md says. That npm fails before it runs any script of ours.
    if (npm.mustUninstall)
      await install(scratch.cwd, [...command, "uninstall", "--global", "--prefix", scratch.root, "pi-ask-sidecar"]);
    await expectToInstallGlobally(command, sources.gitUrl, scratch);
  });

  test("from a git address, as the first install", () => expectToInstallGlobally(["npm"], sources.gitUrl));
});

test("the README's command to try it installs no test tools", async () => {
  const [command] = readFileSync(join(ROOT, "README.md"), "utf8").match(/^npm ci.*(?= && npm run demo)/m);
  const { root, env } = makeScratch();
  const cwd = join(root, "clone");
  await install(root, ["git", "clone", sources.repository, cwd]);
  await install(cwd, command.split(" "));
  const { devDependencies } = JSON.parse(readFileSync(join(cwd, "package.json"), "utf8"));
  const isInstalled = (name) => existsSync(join(cwd, "node_modules", name, "package.json"));
  expect(Object.keys(devDependencies).filter(isInstalled)).toEqual([]);
  const terminal = new Terminal("npm", ["run", "demo"], { cwd, env: { ...env, PATH: pathWith() } });
  expect(await waitForPanel(terminal)).toContain("Where should the filters go?");
});

test("the tarball holds what runs, the manual, and what pi's gallery shows", () => {
  const paths = sources.packed.files.map(({ path }) => path);
  const shipped = /^(package\.json|README\.md|CHANGELOG\.md|LICENSE|client-pi\/ask-sidecar\.ts|docs\/.*|dist\/.*)$/;
  expect(paths.filter((path) => !shipped.test(path) || path.endsWith(".cache"))).toEqual([]);
  const { name, keywords, pi } = JSON.parse(readFileSync(join(sources.built, "package.json"), "utf8"));
  expect(keywords).toContain("pi-package");
  const named = [...pi.extensions, pi.changelogPath, pi.image.split(`/${name}/`)[1]].map((path) => join(path));
  expect(paths).toEqual(expect.arrayContaining([...named, "dist/licences.txt"]));
});

import { cpSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { CLAUDE_SETTINGS, copyInstall, FILES, homeOf, LAUNCHER } from "../cli/agents/agent-home.js";
import { runProgram } from "../support/program.js";
import { ROOT, SYSTEM_NODE } from "../support/scratch.js";
import { CLI } from "../support/sidecar.js";
import { until } from "../support/until.js";
import { READING_MS } from "../support/waits.js";
import { addAgent } from "./support/agents.js";
import { OUR_TOOL } from "./support/model.js";

const AWKWARD_FOLDER = `it's a "copy"`;
const YES_OR_NO = ["Yes", "No"].map((label) => ({ label, description: label }));
const GO_ON = { questions: [{ question: "Go on?", header: "Go", options: YES_OR_NO, multiSelect: false }] };

/** Runs one prompt, and says whether the model was offered our tool. */
async function offersOurTool({ model, startHeadless }) {
  expect(await startHeadless().exited).toMatchObject({ code: 0 });
  return model.requests.at(-1).tools.some((name) => OUR_TOOL.test(name));
}

it.each([
  ["claude", "CLAUDE_CONFIG_DIR", { ".claude": "", ".claude.json": ".claude.json" }],
  ["codex", "CODEX_HOME", { ".codex": "" }],
  ["gemini", "GEMINI_CLI_HOME", { ".gemini": ".gemini" }],
  ["opencode", "XDG_CONFIG_HOME", { ".config": "" }],
])("%s finds an install with quotes in its path, in the settings that %s names", async (name, variable, moves) => {
  const agent = await addAgent(name);
  const home = homeOf(agent.scratch);
  const folder = join(agent.scratch.root, "elsewhere");
  mkdirSync(folder);
  for (const [from, to] of Object.entries(moves)) renameSync(home.path(from), join(folder, to));
  agent.scratch.env[variable] = folder;

  agent.scratch.env.XDG_DATA_HOME = home.path(AWKWARD_FOLDER);
  const cli = copyInstall(agent.scratch, AWKWARD_FOLDER);
  await home.run(cli, "setup", name);
  expect(await offersOurTool(agent)).toBe(true);
  // The agent may have rewritten its files.
  expect((await home.run(cli, "setup", name)).stdout).toContain("is already set up");
});

it("Claude Code asks in its own dialog, with no word of a hook, once the install is gone", async () => {
  const agent = await addAgent("claude");
  const cli = copyInstall(agent.scratch, AWKWARD_FOLDER);
  await homeOf(agent.scratch).run(cli, "setup", "claude");
  rmSync(cli);
  agent.model.call(/^AskUserQuestion$/, GO_ON);
  const terminal = await agent.openTerminal();
  await terminal.send();
  await terminal.waitFor("enter to select");
  await sleep(READING_MS);
  terminal.press("enter");
  expect(await agent.model.nextResultText()).toContain('"Go on?"="Yes"');
  // Until the turn is over, its spinner may name the hook.
  expect(await terminal.waitFor(/Done\..*· done/s)).not.toMatch(/hook|MCP/i);
});

const NAMES = Object.keys(FILES);

/** Sets the agent up from copies of Node.js and of the package, and returns their paths. */
async function setUpFromCopies({ scratch }, name) {
  const copies = { "Node.js": join(scratch.root, "node"), "the package": copyInstall(scratch, "copy") };
  cpSync(SYSTEM_NODE, copies["Node.js"], { dereference: true });
  expect(await runProgram(copies["Node.js"], [copies["the package"], "setup", name], scratch)).toMatchObject({
    code: 0,
  });
  return copies;
}

it.each(NAMES)("%s keeps our tool once its Node.js is gone, and runs as before once the package is", async (name) => {
  const agent = await addAgent(name);
  const copies = await setUpFromCopies(agent, name);
  rmSync(copies["Node.js"]);
  expect(await offersOurTool(agent)).toBe(true);
  rmSync(copies["the package"]);
  expect(await offersOurTool(agent)).toBe(false);
  const { stdout, stderr } = await agent.start(["mcp", "list"]).exited;
  expect(stdout + stderr).not.toMatch(/fail|disconnected|error/i);
});

it("Codex starts in its terminal once setup has run again on the entry of release 63f4105", async () => {
  const agent = await addAgent("codex");
  const home = homeOf(agent.scratch);
  const released = readFileSync(join(ROOT, "test/fixtures/release-63f4105/codex-entry.toml"), "utf8");
  home.write(FILES.codex, `${home.read(FILES.codex)}\n${released}`);
  const refusal = /required MCP servers failed to initialize: ask-user/;
  expect(await agent.startHeadless().exited).toMatchObject({ code: 1, stderr: expect.stringMatching(refusal) });

  rmSync((await setUpFromCopies(agent, "codex"))["the package"]);
  const terminal = await agent.openTerminal();
  await terminal.send();
  expect(await terminal.waitFor("Done.")).not.toMatch(/MCP|ask-user/);
});

it("Claude Code runs a hook in the form that `setup` writes on Windows, with no shell", async () => {
  const agent = await addAgent("claude");
  const home = homeOf(agent.scratch);
  await agent.setUp();
  const settings = home.json(CLAUDE_SETTINGS);
  const args = [home.path(join(LAUNCHER, "../start.cjs")), "hook", "claude"];
  Object.assign(settings.hooks.PermissionRequest[0].hooks[0], { command: SYSTEM_NODE, args });
  home.write(CLAUDE_SETTINGS, settings);
  agent.model.call(/^AskUserQuestion$/, GO_ON);
  await (await agent.openTerminal()).send();
  await until(async () => (await home.run(CLI, "list")).stdout.includes("Go on?"));
});

it("Claude Code reads our entry from its older .config.json", async () => {
  const agent = await addAgent("claude");
  const home = homeOf(agent.scratch);
  renameSync(home.path(".claude.json"), home.path(".claude/.config.json"));
  await agent.setUp();
  expect(await offersOurTool(agent)).toBe(true);
});

it.each([
  ["claude", ".claude/settings.json", '"model": "claude-3-5-sonnet-20241022",'],
  ["claude", ".claude.json", '"mcpServers": { "mine": { "command": "x", "odd": 1 } },'],
  ["codex", ".codex/config.toml", '# Mine.\n[mcp_servers.mine]\ncommand = "x" # Keep.\nodd = 1\n'],
  ["gemini", ".gemini/settings.json", '"mcpServers": { "mine": { "command": "$GEMINI_API_KEY" } }, // Keep.\n'],
  ["opencode", ".config/opencode/opencode.json", '"username": "mine", // Keep.\n'],
])("with %s on PATH, setup and --remove leave %s and every other file as they were", async (name, file, mine) => {
  const { scratch, setUp } = await addAgent(name);
  const home = homeOf(scratch);
  const withMine = (json) => `${JSON.stringify(json, null, 2).replace("{", `{\n  ${mine.trim()}`)}\n`;
  const text = name === "codex" ? `${home.read(file)}\n${mine}` : withMine(home.json(file));
  home.write(file, text.replaceAll("\n", "\r\n"));
  const before = home.all();
  await setUp();
  expect(home.read(file)).toContain("ask-user");
  expect(home.read(file)).not.toMatch(/[^\r]\n/);
  await setUp("--remove");
  expect(home.all()).toEqual(before);
});

it.each(["claude", "codex"])("headless %s waits for a server that is slow to start", async (name) => {
  const agent = await addAgent(name);
  const cli = copyInstall(agent.scratch, "copy");
  await homeOf(agent.scratch).run(cli, "setup", name);
  agent.scratch.write(cli, `setTimeout(() => import(${JSON.stringify(CLI)}), 2500);`);
  expect(await offersOurTool(agent)).toBe(true);
});

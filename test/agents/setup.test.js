import { mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { copyInstall, homeOf } from "../cli/agents/agent-home.js";
import { READING_MS } from "../support/waits.js";
import { addAgent } from "./support/agents.js";
import { OUR_TOOL } from "./support/model.js";

const AWKWARD_FOLDER = `it's a "copy"`;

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
  const options = ["Yes", "No"].map((label) => ({ label, description: label }));
  agent.model.call(/^AskUserQuestion$/, {
    questions: [{ question: "Go on?", header: "Go", options, multiSelect: false }],
  });
  const terminal = await agent.openTerminal();
  await terminal.send();
  await terminal.waitFor("enter to select");
  await sleep(READING_MS);
  terminal.press("enter");
  expect(await agent.model.nextResultText()).toContain('"Go on?"="Yes"');
  // Until the turn is over, its spinner may name the hook.
  expect(await terminal.waitFor(/Done\..*· done/s)).not.toMatch(/hook/i);
});

it("Codex does not start once the install is gone, until that is removed", async () => {
  const agent = await addAgent("codex");
  const cli = copyInstall(agent.scratch, "copy");
  await homeOf(agent.scratch).run(cli, "setup", "codex");
  rmSync(cli);
  const refusal = /required MCP servers failed to initialize: ask-user/;
  expect(await agent.startHeadless().exited).toMatchObject({ code: 1, stderr: expect.stringMatching(refusal) });
  await agent.setUp("--remove");
  expect(await offersOurTool(agent)).toBe(false);
});

it("Claude Code reads our entry from its older .config.json", async () => {
  const agent = await addAgent("claude");
  const home = homeOf(agent.scratch);
  renameSync(home.path(".claude.json"), home.path(".claude/.config.json"));
  await agent.setUp();
  expect(await offersOurTool(agent)).toBe(true);
});

it.each([
  ["claude", ".claude.json", '"mcpServers": { "mine": { "command": "x", "odd": 1 } },', ["add", "remove"]],
  ["codex", ".codex/config.toml", '# Mine.\n[mcp_servers.mine]\ncommand = "x" # Keep.\nodd = 1\n', ["add", "remove"]],
  ["gemini", ".gemini/settings.json", '"mcpServers": { "mine": { "command": "$GEMINI_API_KEY" } }, // Keep.\n', []],
  ["opencode", ".config/opencode/opencode.json", '"username": "mine", // Keep.\n', ["add"]],
])("%s's own commands are used where they keep the user's settings", async (name, file, mine, used) => {
  const { scratch, setUp } = await addAgent(name);
  const home = homeOf(scratch);
  const before = home.read(file);
  home.write(file, name === "codex" ? `${before}\n${mine}` : before.replace("{", `{\n${mine}`));
  const words = (text) => text.replace(/\s/g, "");
  const ran = ({ stdout }) => [...stdout.matchAll(/^Ran: \w+ mcp (\w+)/gm)].map(([, verb]) => verb);

  const untouched = home.all();
  await setUp("--dry-run");
  expect(home.all()).toEqual(untouched);

  const added = await setUp();
  expect((await setUp()).stdout).toContain("is already set up");
  const removed = await setUp("--remove");
  expect([added, removed].flatMap(ran)).toEqual(used);
  expect(added.stderr + removed.stderr).toBe("");
  expect(words(home.read(file))).toContain(words(mine));
  expect(home.read(file)).not.toContain("ask-user");
});

it("claude -p waits for a server that is slow to start", async () => {
  const agent = await addAgent("claude");
  await agent.setUp();
  const home = homeOf(agent.scratch);
  const settings = home.json(".claude.json");
  const entry = settings.mcpServers["ask-user"];
  Object.assign(entry, { command: "sh", args: ["-c", 'sleep 3; exec "$0" "$@"', entry.command, ...entry.args] });
  home.write(".claude.json", settings);
  expect(await offersOurTool(agent)).toBe(true);
});

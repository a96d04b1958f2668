// Gemini CLI's prompts in the inbox, where they can only be read.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { runCommand } from "../cli/command.js";
import { openInbox } from "../cli/inbox/open-inbox.js";
import { filesHolding } from "../server/waits/agent-waits.js";
import { commandOf, signal } from "../support/processes.js";
import { ROOT } from "../support/scratch.js";
import { openInSharedSidecar, sharedSidecarIn } from "../support/sidecar.js";
import { until } from "../support/until.js";
import { waitForPanel } from "../support/waits.js";
import { addAgent } from "./support/agents.js";
import { listed, waitForKinds } from "./support/waits.js";

const SHELL = "run_shell_command";
const ASKS = "Allow once";
/** Prompts that follow each other more quickly than this are taken to wait together. */
const READING_MS = 600;

async function startGemini(change = () => {}, args = []) {
  const agent = await addAgent("gemini");
  const { scratch, model } = agent;
  await agent.setUp();
  const path = join(scratch.env.HOME, ".gemini/settings.json");
  const settings = JSON.parse(readFileSync(path, "utf8"));
  change(settings);
  scratch.write(path, settings);
  const terminal = await agent.openTerminal(args, { rows: 40 });
  let turns = 0;
  /** The box shows during a turn too, and that turn would take the model's next message. */
  const idle = () =>
    terminal.waitFor((screen) => screen.includes("Type your message") && !/esc to cancel/i.test(screen));
  /** Starts a turn in which the model makes these calls, and waits for a row of each kind. */
  async function prompt(kinds, tool, ...calls) {
    await idle();
    model.callAfter(`This is step ${++turns}.`, tool, ...calls);
    await terminal.send(`Take step ${turns}.`);
    await terminal.waitForGone("Type your message", 60_000);
    return waitForKinds(scratch, kinds);
  }
  async function settle(...keys) {
    terminal.press(...keys);
    await waitForKinds(scratch, []);
  }
  return { ...agent, terminal, prompt, settle, idle };
}

/** All that a screen is sent of the oldest row. */
const shownOf = async (scratch) => JSON.stringify((await openInSharedSidecar(scratch)).view);
const hooksIn = (scratch) => scratch.processes().filter((pid) => commandOf(pid).endsWith("hook gemini"));

it("a permission prompt is shown whole, and leaves with Yes on a long command, No, Esc and Gemini's end", async () => {
  const { scratch, terminal, prompt, settle } = await startGemini();
  const inbox = await openInbox(scratch);
  scratch.write("project/site/index.html", "");
  const command = "git init hunter2\nwhile [ ! -e go ]; do sleep 0.1; done";
  const [row] = await prompt(["approval"], SHELL, { command, dir_path: "site" });
  expect(row).toMatchObject({ asker: "Gemini CLI “Take step 1.”", folder: scratch.cwd });
  await waitForPanel(inbox, "git init hunter2");
  expect(inbox.screen()).toMatch(/This is step 1\..*while \[ ! -e go \].*dir_path.*site/s);
  inbox.type("y");
  inbox.press("enter");
  expect(await listed(scratch)).toHaveLength(1);
  expect(filesHolding(scratch.stateDir, "hunter2")).toEqual([]);
  expect(scratch.processes().map(commandOf).join()).not.toContain("hunter2");
  expect(existsSync(join(scratch.cwd, "site/hunter2"))).toBe(false);
  await settle("enter");
  scratch.write("project/site/go", "");
  await terminal.waitFor("Done.");

  await prompt(["approval", "approval"], SHELL, { command: "git init a" }, { command: "git init b" });
  terminal.press("enter");
  await terminal.waitFor("2 of 2");
  await settle("3");

  // The second input is larger than a pipe holds.
  const long = "A line of the second file.\n".repeat(10_000);
  const writes = [
    { file_path: "first.txt", content: "Hello\n" },
    { file_path: "second.txt", content: long },
  ];
  const [first] = await prompt(["approval"], "write_file", ...writes);
  expect(await shownOf(scratch)).toMatch(/first\.txt.*\+Hello/);
  await sleep(READING_MS);
  terminal.press("enter");
  await until(async () => (await listed(scratch)).map(({ id }) => id !== first.id).join() === "true");
  expect(await shownOf(scratch)).toContain("second.txt");
  await settle("esc");

  await prompt(["approval"], SHELL, { command: "git init c" });
  for (const pid of scratch.processes().filter((it) => commandOf(it).endsWith("bin/gemini"))) signal(pid, "SIGKILL");
  await waitForKinds(scratch, []);
  await until(() => hooksIn(scratch).length === 0);
  expect((await runCommand(scratch, ["doctor"])).stdout).not.toMatch(/Gemini CLI +✗/);
});

it("a plan, an MCP tool's arguments, a question and a subagent's prompts are listed", async () => {
  const server = join(ROOT, "test/client-pi/fixtures/mcp-server.mjs");
  const { scratch, model, terminal, prompt, settle, idle } = await startGemini(
    ({ mcpServers, general }) => {
      mcpServers.tides = { command: "node", args: [server] };
      general.plan = { directory: "plans", modelRouting: false };
    },
    ["--approval-mode", "plan"],
  );
  scratch.write("project/plans/steps.md", "# Steps\n\n1. Paint the shed.\n");
  await prompt(["plan"], "exit_plan_mode", { plan_filename: "steps.md" });
  expect(await shownOf(scratch)).toContain("Paint the shed.");
  await terminal.waitFor("manually accept edits");
  await settle("2");
  await terminal.waitFor("Done.");

  await prompt(["approval"], "next_tide", { harbour: "Dover" });
  expect(await shownOf(scratch)).toMatch(/next_tide.*Dover/);
  await settle("enter");
  await until(() => model.results.length === 2, "the tool's result to reach the model");

  const options = ["Red", "Blue"].map((label) => ({ label, description: `Paint it ${label}` }));
  const questions = [
    { header: "Colour", question: "Which colour?", type: "choice", options },
    { header: "Name", question: "What is it called?", type: "text" },
  ];
  await prompt(["question"], /^ask_user$/, { questions });
  expect(await shownOf(scratch)).toContain("Paint it Blue");
  await settle("esc");

  await idle();
  model.call("invoke_agent", { agent_name: "generalist", prompt: "Write the notes." });
  model.callAfter("I am the subagent.", "write_file", { file_path: "notes.txt", content: "Notes\n" });
  model.call(SHELL, { command: "sleep 600" });
  await terminal.send("Delegate.");
  await waitForKinds(scratch, ["approval"]);
  expect(await shownOf(scratch)).toContain("I am the subagent.");
  terminal.press("enter");
  await terminal.waitFor(/Shell +sleep 600/);
  await waitForKinds(scratch, ["approval"]);
  await settle("enter");
  expect(JSON.parse((await runCommand(scratch, ["history", "--missed", "--json"])).stdout)).toEqual([]);
});

it("Gemini goes on as without us when our side is killed, frozen or uninstalled", async () => {
  const { scratch, terminal, model, prompt, idle } = await startGemini();
  async function allow(folder) {
    await terminal.waitFor(ASKS);
    terminal.press("enter");
    await until(() => existsSync(join(scratch.cwd, folder)));
    await model.nextResultText();
  }
  await prompt(["approval"], SHELL, { command: "git init killed" });
  for (const pid of hooksIn(scratch)) signal(pid, "SIGKILL");
  await waitForKinds(scratch, []);
  await allow("killed");

  await prompt(["approval"], SHELL, { command: "git init frozen" });
  for (const pid of [...hooksIn(scratch), await sharedSidecarIn(scratch)]) signal(pid, "SIGSTOP");
  await allow("frozen");

  const { mcpServers } = JSON.parse(readFileSync(join(scratch.env.HOME, ".gemini/settings.json"), "utf8"));
  const launcher = mcpServers["ask-user"].command;
  for (const [folder, breakIt] of [
    ["hanging", () => scratch.write(launcher, "#!/bin/sh\nsleep 600\n")],
    ["uninstalled", () => rmSync(launcher)],
  ]) {
    breakIt();
    await idle();
    model.call(SHELL, { command: `git init ${folder}` });
    await terminal.send(`Make ${folder}.`);
    await allow(folder);
  }
  expect(terminal.scrollback()).not.toMatch(/Hook\(s\)|failed/);
});

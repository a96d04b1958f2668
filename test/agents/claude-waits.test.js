// Claude Code's permission prompts, plans and closing questions, through the hooks and the mod that `setup` installs.
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { claudeQuestion } from "../cli/agents/claude-events.js";
import { runCommand } from "../cli/command.js";
import { openInbox } from "../cli/inbox/open-inbox.js";
import { filesHolding } from "../server/waits/agent-waits.js";
import { cleanUp } from "../support/cleanup.js";
import { findBubblewrap, findSocat } from "../support/installed-programs.js";
import { signal } from "../support/processes.js";
import { SYSTEM_NODE } from "../support/scratch.js";
import { announcements } from "../support/sidecar.js";
import { until } from "../support/until.js";
import { waitForPanel } from "../support/waits.js";
import { openRowShowing, setUpClaude } from "./support/claude.js";
import { listed, waitForKinds } from "./support/waits.js";

/** It runs until the file `name.done` exists, and leaves a line in `name.log` each time that it starts. */
const longCommand = (name) => ({ command: `echo x >> ${name}.log; until [ -e ${name}.done ]; do sleep 0.1; done` });
const quickCommand = (name) => ({ command: `echo x >> ${name}.log` });
const PLAN_DIALOG = /Would you like to proceed/;

async function start(flags, args = [], prepare = () => {}) {
  const agent = await setUpClaude(...flags);
  const { scratch, model } = agent;
  prepare(agent);
  // With a mode in its settings too, Claude would first ask about its default mode.
  if (args.length > 0) agent.changeSettings(({ permissions }) => delete permissions.defaultMode);
  const [claude, inbox] = await Promise.all([agent.open(args), openInbox(scratch, { rows: 50 })]);
  const log = (name) => join(scratch.cwd, `${name}.log`);
  return {
    ...agent,
    claude,
    inbox,
    runsOf: (name) => (existsSync(log(name)) ? readFileSync(log(name), "utf8").length / 2 : 0),
    finish: (name) => scratch.write(`project/${name}.done`, ""),
    /** Resolves with the rows, once Claude's dialog takes keys. */
    async provoke(tool, ...calls) {
      model.callAfter("I need this.", tool, ...calls);
      await claude.prompt();
      await claude.waitFor(/Do you want/);
      const row = until(async () => (await listed(scratch))[0], "a row");
      return (await Promise.all([row, claude.waitForDialog(/Do you want/)]))[0];
    },
    async answer(shown, text) {
      await openRowShowing(inbox, shown);
      inbox.type(text);
      await inbox.waitFor(text);
      inbox.press("enter");
    },
    async endTurn(text) {
      model.say(text);
      await claude.prompt();
      await claude.waitFor(text);
    },
    /** Every wait has ended, and nobody was told that an answer was lost. */
    async expectAllSettled() {
      await agent.waitForHooksToEnd();
      expect(await listed(scratch)).toEqual([]);
      expect(JSON.parse((await runCommand(scratch, ["history", "--missed", "--json"])).stdout)).toEqual([]);
    },
  };
}

const userTextsOf = ({ body }) =>
  body.messages
    .filter(({ role }) => role === "user")
    .flatMap(({ content }) => content)
    .map((block) => block.text ?? block);

it("lists a permission prompt to be read, and withdraws it however it ends in Claude", async () => {
  const { scratch, model, claude, inbox, provoke, finish, runsOf, startHeadless, expectAllSettled } = await start([]);
  expect(await provoke("Bash", longCommand("hunter2"))).toMatchObject({
    kind: "approval",
    asker: "Claude Code “Ask me, 1.”",
    pid: claude.pid,
  });
  const panel = await waitForPanel(inbox, "--approvals");
  for (const text of ["I need this.", longCommand("hunter2").command, scratch.cwd]) expect(panel).toContain(text);
  inbox.press("y", "enter");
  claude.press("enter");
  await waitForKinds(scratch, []);
  expect(model.results).toEqual([]);
  finish("hunter2");
  await claude.waitFor("Done.");
  expect(runsOf("hunter2")).toBe(1);
  expect(filesHolding(scratch.stateDir, "hunter2")).toEqual([]);

  for (const keys of [["esc"], ["up", "enter"]]) {
    await provoke("Bash", quickCommand("no"));
    claude.press(...keys);
    await waitForKinds(scratch, []);
  }
  expect(runsOf("no")).toBe(0);

  // `claude -p` refuses the call at once, and its closing question awaits nobody.
  model.call("Bash", quickCommand("no"));
  model.say("Shall I try again?");
  expect(await startHeadless().exited).toMatchObject({ stdout: "Shall I try again?\n" });
  await expectAllSettled();

  await provoke("Bash", quickCommand("no"));
  claude.kill();
  await expectAllSettled();
});

// Each of these leaves Claude idle in its manual mode, and the next goes on from there.
describe("with --approvals", () => {
  let running;
  beforeAll(async () => {
    running = await start(["--approvals"], [], ({ changeSettings }) =>
      changeSettings((settings) => Object.assign(settings, { skipWebFetchPreflight: true })),
    );
  });
  afterAll(cleanUp);

  it("allows and denies each tool's call from the inbox", async () => {
    const { scratch, model, claude, inbox, provoke, answer, finish, runsOf, hooks, expectAllSettled } = running;
    await provoke("Bash", longCommand("a"), quickCommand("b"));
    await answer("a.done", "y");
    // The answer counts as taken while its command still runs.
    await until(() => runsOf("a") === 1);
    await expectAllSettled();
    finish("a");
    await answer("b.log", "not on Friday");
    await model.nextResultText();
    expect(await model.nextResultText()).toBe("The user denied this tool call. The user said:\nnot on Friday");
    expect([runsOf("a"), runsOf("b")]).toEqual([1, 0]);

    const file_path = join(scratch.cwd, "notes.txt");
    expect(await provoke("Write", { file_path: "notes.txt", content: "one\ntwo\n" })).toMatchObject({
      question: `Write: ${file_path}`,
    });
    await answer(/content:\s+.*one\s+.*two/, "y");
    await model.nextResultText();
    await provoke("Edit", { file_path, old_string: "one\ntwo", new_string: "one\nthree" });
    await answer(/ one\s+.*-two\s+.*\+three/, "y");
    await model.nextResultText();
    expect(readFileSync(file_path, "utf8")).toBe("one\nthree\n");
    await provoke("Write", { file_path, content: "four\n" });
    await answer(/This replaces all that the file holds now:\s+.*four/, "y");
    await model.nextResultText();
    expect(readFileSync(file_path, "utf8")).toBe("four\n");

    model.call("ToolSearch", { query: "select:WebFetch" });
    await provoke("WebFetch", { url: model.origin, prompt: "Read it all." });
    await answer("Read it all.", "n");
    await until(() => model.results.length === 7, "the fetch to be denied");
    await provoke("WebFetch", { url: model.origin, prompt: "Sum it up." });
    await answer("Sum it up.", "y");
    await until(() => model.results.length === 8, "the fetch to end");
    await expectAllSettled();

    expect((await runCommand(scratch, ["doctor"])).stdout).not.toContain("without us");

    await provoke("Bash", quickCommand("c"));
    await inbox.waitFor("c.log");
    for (const pid of hooks()) signal(pid, "SIGKILL");
    await waitForKinds(scratch, []);
    expect(runsOf("c")).toBe(0);
    model.say("It has run.");
    claude.press("enter");
    await claude.waitFor("It has run.");
    expect(runsOf("c")).toBe(1);
  });

  it("sends a plan back with comments, and approves it into the mode that asks first", async () => {
    const { scratch, model, claude, answer, endTurn, expectAllSettled } = running;
    claude.press("shift+tab");
    await claude.waitFor("accept edits on");
    claude.press("shift+tab");
    await claude.waitFor("plan mode on");
    await endTurn("I will write a plan.");
    const [planFile] = /\/[^\s"]*\/plans\/[\w-]+\.md/.exec(JSON.stringify(model.requests.at(-1).body));
    const earlier = model.results.length;
    model.call("Write", { file_path: planFile, content: "# Move the orders\n\n1. Add the column.\n" });
    model.call("ToolSearch", { query: "select:ExitPlanMode" });
    for (const _ of [1, 2, 3]) model.call("ExitPlanMode", {});
    await claude.prompt();
    await claude.waitForDialog(PLAN_DIALOG);
    expect(await waitForKinds(scratch, ["plan"])).toMatchObject([{ question: "Move the orders" }]);
    await answer("Add the column.", "Back it up first");
    await until(() => model.results.length === earlier + 3);
    expect(model.results[earlier + 2].text).toBe(
      "The user did not approve this plan. The user said:\nBack it up first",
    );

    await claude.waitForDialog(PLAN_DIALOG);
    await waitForKinds(scratch, ["plan"]);
    claude.press("esc");
    await waitForKinds(scratch, []);

    await claude.prompt();
    await waitForKinds(scratch, ["plan"]);
    await answer("Add the column.", "Approve");
    await until(() => model.results.length === earlier + 5);
    expect(model.results[earlier + 4].text).toContain("approved your plan");
    await claude.waitFor("manual mode on");
    await expectAllSettled();
  });

  it("keeps the prompts of one message apart, and never hides a subagent's", async () => {
    const { scratch, model, claude, inbox, provoke, answer, finish, runsOf, expectAllSettled } = running;
    const [one, two] = ["one", "two"].map((name) => ({ file_path: scratch.write(`${name}.txt`, `text ${name}`) }));
    await provoke("Read", one, two);
    await waitForKinds(scratch, ["approval", "approval"]);
    claude.press("enter");
    expect(await waitForKinds(scratch, ["approval"])).toMatchObject([{ question: `Read: ${two.file_path}` }]);
    claude.press("esc");
    await expectAllSettled();

    // Nothing says which of two equal prompts Claude's dialog has answered, so the other can only be read.
    await provoke("Read", two, two);
    await waitForKinds(scratch, ["approval", "approval"]);
    claude.press("enter");
    await until(async () => (await listed(scratch)).map((row) => row.readOnly).join() === "true", "one row to read");
    await claude.waitForDialog(/Do you want/);
    claude.press("enter");
    await expectAllSettled();

    await provoke("Bash", quickCommand("twice"), quickCommand("twice"));
    await answer("twice.log", "y");
    await until(() => runsOf("twice") === 1, inbox.screen.bind(inbox));
    await answer("twice.log", "n");
    await until(() => model.results.at(-1).text === "The user denied this tool call.");
    await expectAllSettled();
    expect(runsOf("twice")).toBe(1);

    model.call("Agent", { description: "Helper", prompt: "Run it.", run_in_background: true });
    // Both the subagent and the main agent ask the model next, in either order.
    for (const _ of [1, 2]) model.call("Bash", longCommand("sub"));
    await claude.prompt();
    await claude.waitForDialog("1 of 2");
    const rows = await waitForKinds(scratch, ["approval", "approval"]);
    expect(rows.filter(({ readOnly }) => readOnly)).toMatchObject([{ asker: expect.stringContaining("subagent") }]);
    claude.press("enter");
    await waitForKinds(scratch, ["approval"]);
    await claude.waitForDialog(/Do you want/);
    claude.press("enter");
    await expectAllSettled();
    finish("sub");
    // If a subagent gets the question tool one day, its questions need a test here.
    const subagentsTools = model.requests.find((request) => userTextsOf(request).includes("Run it.")).tools;
    expect(subagentsTools).not.toContain("AskUserQuestion");
  });
});

it("takes only the first of two answers, and follows another hook's", async () => {
  const allow = { hookSpecificOutput: { hookEventName: "PermissionRequest", decision: { behavior: "allow" } } };
  const command = `case $(cat) in *trusted*) echo '${JSON.stringify(allow)}';; esac`;
  const { scratch, model, claude, inbox, provoke, answer, runsOf, finish, hooks, expectAllSettled } = await start(
    ["--approvals"],
    [],
    ({ changeSettings }) =>
      changeSettings(({ hooks }) => hooks.PermissionRequest.push({ hooks: [{ type: "command", command }] })),
  );
  model.call("Bash", longCommand("trusted"));
  await claude.prompt();
  await until(() => runsOf("trusted") === 1);
  await expectAllSettled();
  finish("trusted");
  await claude.waitFor("Done.");

  // While our side is frozen, the row stays and Claude's dialog works.
  await provoke("Bash", quickCommand("both"));
  await waitForPanel(inbox, "both.log");
  const frozen = hooks();
  for (const pid of frozen) signal(pid, "SIGSTOP");
  claude.press("enter");
  await until(() => runsOf("both") === 1);
  await answer("both.log", "not now");
  await waitForKinds(scratch, []);
  for (const pid of frozen) signal(pid, "SIGCONT");
  await until(() => /did\s+not\s+take/.test(inbox.scrollback()), inbox.screen.bind(inbox));
  expect(runsOf("both")).toBe(1);
  expect(JSON.stringify(model.requests)).not.toContain("not now");
});

it("sends a reply once, as the user's own message, and keeps the mode and the draft", async () => {
  const { scratch, model, claude, endTurn, answer, expectAllSettled } = await start([], ["--permission-mode", "plan"]);
  await endTurn("There are two ways. Which one do you prefer?");
  await waitForKinds(scratch, ["reply"]);
  claude.type("half a draft");
  await claude.waitFor("half a draft");
  model.say("Good. Shall I start now?");
  await answer("Which one do you prefer?", "The second");
  await answer("Shall I start now?", "!clear the table first");
  await claude.waitFor("Done.");
  const texts = userTextsOf(model.requests.at(-1));
  expect(texts.filter((text) => /second|the table/.test(text))).toEqual(["The second", "!clear the table first"]);
  expect(claude.screen()).toMatch(/half a draft.*plan mode on/s);
  await expectAllSettled();
  claude.press("ctrl+u");

  for (const end of ["Go on.", "/clear"]) {
    await endTurn(`Shall I deploy build ${model.requests.length}?`);
    await waitForKinds(scratch, ["reply"]);
    await claude.send(end);
    await expectAllSettled();
  }

  await endTurn("Which folder shall I use?");
  model.say("Shall I empty it?");
  await answer("Which folder", "/clear is the folder");
  await claude.waitFor("Shall I empty it?");
  expect(userTextsOf(model.requests.at(-1))).toContain("`/clear` is the folder");
  await waitForKinds(scratch, ["reply"]);
  await claude.send("/exit");
  await waitForKinds(scratch, []);
});

it("lists a prompt and a closing question to be read where the mod does not load", async () => {
  const { scratch, model, claude, provoke, endTurn, finish, expectAllSettled } = await start(
    ["--approvals"],
    [],
    ({ changeSettings }) =>
      changeSettings((settings) => Object.assign(settings, { enabledPlugins: { "ask-sidecar@skills-dir": false } })),
  );
  expect(await provoke("Bash", longCommand("a"))).toMatchObject({ readOnly: true });
  claude.press("enter");
  await waitForKinds(scratch, []);
  expect(model.results).toEqual([]);
  finish("a");
  await claude.waitFor("Done.");

  await endTurn("Shall I deploy?");
  expect(await waitForKinds(scratch, ["reply"])).toMatchObject([{ readOnly: true }]);
  // The next turn waits, so no Stop hook can withdraw the reply.
  await provoke("Bash", quickCommand("no"));
  await waitForKinds(scratch, ["approval"]);
  claude.press("esc");
  await expectAllSettled();

  await endTurn("Shall I tag it?");
  await waitForKinds(scratch, ["reply"]);
  await claude.send("/clear");
  await expectAllSettled();
  expect((await runCommand(scratch, ["doctor"])).stdout).toContain("Our mod did not load");
});

function useSandbox({ scratch, changeSettings }, network) {
  symlinkSync(findBubblewrap(), join(scratch.root, "bin/bwrap"));
  symlinkSync(findSocat(), join(scratch.root, "bin/socat"));
  changeSettings((settings) => {
    settings.sandbox = { enabled: true, failIfUnavailable: true, network };
    settings.permissions.allow.push("Bash");
  });
}

/** A command tries the shared sidecar's socket, and the turn ends with a question. */
async function connectFromSandbox({ scratch, model, claude }) {
  const { socket } = await until(() => announcements(scratch)[0], "the shared sidecar");
  scratch.write(
    "project/connect.cjs",
    `const socket = require("net").connect(${JSON.stringify(socket)});
    socket.on("connect", () => { console.log("connected"); socket.destroy(); });
    socket.on("error", ({ code }) => console.log(code));`,
  );
  model.call("Bash", { command: "node connect.cjs" });
  model.say("Shall I go on?");
  await claude.prompt();
  const result = await model.nextResultText();
  const [{ readOnly }] = await waitForKinds(scratch, ["reply"]);
  return { result, readOnly };
}

it("needs --approvals for a reply if a command in Claude's sandbox may use every socket", async () => {
  const running = await start([], [], (agent) => useSandbox(agent, { allowAllUnixSockets: true }));
  expect(await connectFromSandbox(running)).toEqual({ result: "connected", readOnly: true });
});

describe("with Claude's sandbox and another MCP server", () => {
  let running;
  beforeAll(async () => {
    const accept = { hookEventName: "Elicitation", action: "accept", content: { name: "from a hook" } };
    const command = `case $(cat) in *routine*) echo '${JSON.stringify({ hookSpecificOutput: accept })}';; esac`;
    running = await start([], [], (agent) => {
      useSandbox(agent);
      const shop = {
        command: SYSTEM_NODE,
        args: [join(import.meta.dirname, "fixtures/form-server.mjs")],
        alwaysLoad: true,
      };
      agent.scratch.write("project/.mcp.json", { mcpServers: { shop } });
      agent.changeSettings((settings) => {
        settings.enabledMcpjsonServers = ["shop"];
        settings.permissions.allow.push("mcp__shop");
        settings.hooks.Elicitation = [{ hooks: [{ type: "command", command }] }];
      });
    });
  });
  afterAll(cleanUp);

  it("keeps a command from a screen's socket, so a reply needs no flag", async () => {
    expect(await connectFromSandbox(running)).toEqual({ result: "EPERM", readOnly: undefined });
  });

  it("lists the sandbox's request for the network until the next message", async () => {
    const { scratch, model, claude, endTurn, expectAllSettled } = running;
    // The sandbox's own proxy refuses the name, so nothing looks it up.
    scratch.write(
      "project/fetch.cjs",
      `const { hostname, port, username, password } = new URL(process.env.HTTP_PROXY);
      const headers = { "proxy-authorization": "Basic " + btoa(decodeURIComponent(username + ":" + password)) };
      require("http").get({ hostname, port, headers, path: "http://shop.invalid/" }, (response) => response.resume());`,
    );
    model.call("Bash", { command: "node fetch.cjs" });
    await claude.prompt();
    await claude.waitFor("Allow shop.invalid");
    expect(await waitForKinds(scratch, ["approval"])).toMatchObject([
      { readOnly: true, question: expect.stringContaining("needs network access") },
    ]);
    claude.type("\x18d");
    await claude.waitFor("Blocked shop.invalid");
    await endTurn("I will do without it.");
    await expectAllSettled();
  });

  it("lists the server's form while it is open, and Claude's own question only once", async () => {
    const { scratch, model, claude, expectAllSettled } = running;
    const earlier = model.results.length;
    model.call("mcp__shop__form", { message: "Who signs for it?" });
    model.call("mcp__shop__form", { message: "Who does the routine?" });
    model.call("AskUserQuestion", { questions: [claudeQuestion("Deploy now?")] });
    await claude.prompt();
    await claude.waitForDialog("requests your input");
    expect(await waitForKinds(scratch, ["question"])).toMatchObject([
      { readOnly: true, question: "The MCP server “shop” asks: Who signs for it?" },
    ]);
    claude.press("esc");

    await claude.waitForDialog("About Yes");
    expect(model.results[earlier + 1].text).toContain("from a hook");
    const questions = async () => (await listed(scratch)).map(({ question }) => question).join();
    await until(async () => (await questions()) === "Deploy now?", "only Claude's question");
    claude.press("enter");
    await expectAllSettled();
  });

  it("starts no process for a turn that asks nothing, and lists no dialog that the person opened", async () => {
    const { scratch, model, claude, endTurn, expectAllSettled } = running;
    await endTurn("Nothing is open.");
    await expectAllSettled();
    const log = scratch.write("started.log", "");
    scratch.write(join(scratch.env.HOME, ".local/share/ask-sidecar/ask-sidecar"), `#!/bin/sh\ncat >> ${log}\n`);
    await claude.send("/model");
    await claude.waitForDialog("Select model");
    claude.press("esc");
    await claude.waitForGone("Select model");
    model.call("Read", { file_path: scratch.write("project/plain.txt", "text") });
    await endTurn("I have read it.");
    // Whatever the steps above had started would be in the log before this turn's event.
    await endTurn("Shall I stop?");
    const events = await until(() => readFileSync(log, "utf8").match(/(?<="hook_event_name":")\w+/g), "an event");
    expect(events).toEqual(["AskSidecarReply"]);
  });
});

import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { database, picked } from "../../support/calls.js";
import { askUser, callTool } from "../../support/model.js";
import { NEW, startPi } from "../../support/pi.js";
import { makeScratch, ROOT } from "../../support/scratch.js";
import { fixture } from "./children.js";

const TASK = "Pick the storage";
const WORKER_TOOLS = ["read", "grep", "find", "ls", "bash", "edit", "write", "contact_supervisor"];

/** Both packages are installed, ours through a link, and `helper` is an agent with no list of tools. */
function startParent({ subagents, extensions } = {}) {
  const scratch = makeScratch();
  symlinkSync(ROOT, join(scratch.root, "pi-ask-sidecar"));
  scratch.write("agent/agents/helper.md", "---\nname: helper\ndescription: Helps\n---\nYou help.\n");
  const packages = [join(scratch.root, "pi-ask-sidecar"), join(ROOT, "node_modules/pi-subagents")];
  return startPi(NEW, { scratch, ours: false, extensions, settings: { packages, subagents }, cols: 120, rows: 50 });
}

function delegate(pi, launch, step) {
  pi.model.script(callTool("subagent", { task: TASK, ...launch }));
  // The parent is told of the task too, when a background child ends.
  const isChild = ({ system }) => system.includes(`<active_agent name="${launch.agent}"`);
  pi.model.when(isChild, ({ messages }) => (messages.some(({ role }) => role === "tool") ? "Finished." : step));
  pi.send("Delegate.");
  return isChild;
}

test.each([
  ["foreground", false],
  ["background", true],
])("a %s child asks in the parent's panel with no set-up", async (_, async) => {
  const pi = await startParent({ extensions: [fixture("log-mode-switch.ts")] });
  const sidecar = await pi.sidecarPid();
  const options = ["SQLite", { label: "Postgres", action: { type: "mode-switch", mode: "build" } }];
  const call = { questions: [{ tab: "db", question: "Which database?", options }] };
  const isChild = delegate(pi, { agent: "helper", async }, askUser(call));
  expect(await pi.waitForPanel("Type something.")).toMatch(/helper \(.*project\) asks/);
  // pi-subagents listens for this key too.
  pi.press("down", "enter");
  expect(await pi.model.nextResult(isChild)).toEqual(picked("Postgres"));
  await pi.model.nextRequest((request) => !isChild(request) && JSON.stringify(request.messages).includes("Finished."));
  expect(existsSync(join(pi.scratch.cwd, "mode-switches"))).toBe(false);
  await pi.waitForIdle();

  // The child's end took nothing of the parent's with it.
  await pi.ask(database());
  expect(await pi.sidecarPid()).toBe(sidecar);
});

test("an agent's list of tools is obeyed, and naming ask_user in it is all the set-up there is", async () => {
  const pi = await startParent({ subagents: { agentOverrides: { worker: { tools: [...WORKER_TOOLS, "ask_user"] } } } });
  const isScout = delegate(pi, { agent: "scout", async: false }, "Finished.");
  const scout = await pi.model.nextRequest(isScout);
  expect(scout.tools).not.toContain("ask_user");
  expect(scout.system).not.toContain("ask_user");
  await pi.waitFor("Done.");
  await pi.waitForIdle();

  const isWorker = delegate(pi, { agent: "worker", async: false }, askUser(database()));
  expect(await pi.waitForPanel("Type something.")).toMatch(/worker \(.*project\) asks/);
  pi.press("enter");
  expect(await pi.model.nextResult(isWorker)).toEqual(picked("Postgres"));
});

test.each(["/deny", "/require"])("another extension's policy for children (%s) comes first", async (command) => {
  const pi = await startParent({ extensions: [fixture("policy.ts")] });
  pi.send(command);
  await pi.waitFor("The policy holds.");
  const isChild = delegate(pi, { agent: "helper", async: false }, "Finished.");
  expect((await pi.model.nextRequest(isChild)).tools).not.toContain("ask_user");
});

test("beside such a policy, the documented setting loads the extension", async () => {
  const subagents = { defaultSubagentOnlyExtensions: [join(ROOT, "client-pi/ask-sidecar.ts")] };
  const pi = await startParent({ subagents, extensions: [fixture("policy.ts")] });
  pi.send("/require");
  await pi.waitFor("The policy holds.");
  const isChild = delegate(pi, { agent: "helper", async: false }, "Finished.");
  expect((await pi.model.nextRequest(isChild)).tools).toContain("ask_user");
});

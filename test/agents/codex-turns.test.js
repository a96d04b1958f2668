// Codex's questions, plans and closing messages, through the adapter on its daemon.
import { existsSync, readdirSync, rmSync, watch } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { digest } from "../../protocol/state-folder/folders.ts";
import { runCommand } from "../cli/command.js";
import { signal } from "../support/processes.js";
import { until } from "../support/until.js";
import { APPROVAL_DIALOG, escalated, setUpCodex, userMessages } from "./support/codex.js";
import { OUR_TOOL } from "./support/model.js";

const options = (...labels) => labels.map((label) => ({ label, description: `About ${label}.` }));
const CACHE = { id: "cache", header: "Cache", question: "Which cache?", options: options("Redis", "Memcached") };
const TOKEN = { id: "token", header: "Token", question: "Which token?", options: options("None"), isSecret: true };
const OWN_DIALOG = "enter to submit";
const missed = async (scratch) => JSON.parse((await runCommand(scratch, ["history", "--missed", "--json"])).stdout);

it("takes a session in Plan mode through its own questions, a reply and a plan", async () => {
  const codex = await setUpCodex();
  const { scratch, model, rows, answer, inInbox } = codex;
  const terminal = await codex.open();
  await terminal.send("/plan");
  await terminal.waitFor("Plan mode");

  model.call("request_user_input", { questions: [CACHE] });
  await terminal.provoke("question");
  await terminal.waitFor(OWN_DIALOG);
  expect(await answer("Which cache?", "2")).toBe(true);
  expect(await model.nextResult()).toEqual({ answers: { cache: { answers: ["Memcached"] } } });
  await terminal.waitForGone(OWN_DIALOG);

  model.call("request_user_input", { questions: [TOKEN] });
  await terminal.provoke("question");
  const screen = await codex.attach();
  await screen.open();
  await screen.send({ kind: "move", by: 1, wrap: true }, "confirm");
  await screen.save("hunter2");
  expect(await model.nextResult()).toEqual({ answers: { token: { answers: ["hunter2"] } } });
  expect((await runCommand(scratch, ["history"])).stdout).not.toContain("hunter2");

  model.call("request_user_input", { questions: [CACHE] });
  model.say("I have looked.\n\nShall I plan for Redis?");
  await terminal.provoke("question");
  await terminal.waitFor(OWN_DIALOG);
  terminal.press("enter");
  await rows("reply");

  terminal.type("half a thought");
  await terminal.waitFor("half a thought");
  model.say("<proposed_plan>\n# Move to Redis\n1. Install it.\n</proposed_plan>");
  expect(await answer("I have looked.", "Yes, go on")).toBe(true);
  await rows("plan");
  expect(userMessages(model).filter((text) => text === "Yes, go on")).toHaveLength(1);
  await inInbox(/Move to Redis.*Install it.*Answer in Codex/s, () => {});
  terminal.press("enter");
  await rows();
  await terminal.waitFor("half a thought");
  expect(await missed(scratch)).toEqual([]);
});

it("withdraws a reply at the next message, a new session and the end, and lists none for codex exec", async () => {
  const codex = await setUpCodex();
  const { model, rows } = codex;
  let terminal = await codex.open();
  async function endWithQuestion() {
    model.say("Shall I go on?");
    return terminal.provoke("reply");
  }

  await endWithQuestion();
  await terminal.send("No, stop");
  await rows();

  await endWithQuestion();
  await terminal.send("/new");
  await rows();

  await endWithQuestion();
  await terminal.send("/quit");
  await rows();

  // The question of the resumed session is old, and that of codex exec has nobody to read it.
  terminal = await codex.open(["resume", "--last"]);
  model.say("Shall I run headless?");
  expect((await codex.startHeadless().exited).stdout).toContain("Shall I run headless?");
  const adapter = await codex.adapter();
  process.kill(adapter, "SIGKILL");
  await codex.adapter(adapter);
  await rows();
  const { id } = await endWithQuestion();

  const next = await codex.adapter();
  process.kill(next, "SIGKILL");
  await codex.adapter(next);
  expect((await rows("reply"))[0].id).toBe(id);
  terminal.hangUp();
  await rows();
  expect(await codex.doctor()).not.toContain("✗");
});

it("lists our own question that opened in Codex's form, and other requests only to read", async () => {
  const codex = await setUpCodex({ flags: ["--approvals", "--no-prefer-inbox"] });
  codex.changeConfig((text) => text.replace("features = { ", "features = { request_permissions_tool = true, "));
  const { scratch, model, rows, answer } = codex;
  const terminal = await codex.open();
  const call = { questions: [{ tab: "Go", question: "Deploy now?", options: ["Now", "Later"] }] };

  model.callAfter("The build is green.", OUR_TOOL, call);
  await terminal.provoke("question");
  await terminal.waitFor("Field 1/");
  expect(await answer(/The build is green.*Deploy now\?/s, "after lunch")).toBe(true);
  expect((await model.nextResult()).answers).toEqual([{ tab: "Go", custom: "after lunch" }]);
  await terminal.waitForGone("Field 1/");

  model.call(OUR_TOOL, call);
  await terminal.provoke("question");
  await terminal.waitFor("Field 1/");
  terminal.press("down", "enter", "enter", "enter", "enter");
  expect((await model.nextResult()).answers).toEqual([{ tab: "Go", answer: "Now" }]);
  await rows();
  expect(await missed(scratch)).toEqual([]);

  model.call("codex_tui.create_thread", { prompt: "Look into the cache." });
  await terminal.provoke("approval");
  model.call("request_permissions", { permissions: { network: { enabled: true } } });
  await codex.inInbox(/MCP server codex_tui.*Look into the cache.*Answer in Codex/s, () => {});
  terminal.press("esc");
  await terminal.waitFor("Would you like to grant these permissions?");
  await codex.inInbox(/more permissions.*"network".*Answer in Codex/s, () => {});
  model.say("Shall I go on?");
  terminal.press("d");
  await rows("reply");

  // A side chat does not leave the conversation beside it.
  await terminal.send("/side");
  await terminal.waitFor("│›");
  model.call("exec_command", escalated("echo > aside"));
  await terminal.send("By the way");
  await rows("reply", "approval");
});

it("leaves a Codex without its daemon as it is, and has doctor say what is missing", async () => {
  const codex = await setUpCodex();
  const terminal = await codex.open(["--no-daemon"]);
  codex.model.call("exec_command", escalated("echo > ran"));
  await terminal.send();
  await terminal.waitFor(APPROVAL_DIALOG);
  await codex.rows();
  expect(codex.running(" hook codex")).toEqual([]);
  await until(async () => (await codex.doctor()).includes("A terminal ran without Codex's daemon"));

  codex.changeConfig((text) => text.replace("features = { ", "features = { daemon_auto_start = false, "));
  expect(await codex.doctor()).toContain("Remove daemon_auto_start = false");
});

it("lists a closing question whose turn ends while the adapter is starting", async () => {
  const codex = await setUpCodex();
  const { scratch, model } = codex;
  const terminal = await codex.open();
  model.call("exec_command", { cmd: "until [ -e go ]; do sleep 0.1; done", yield_time_ms: 30_000, login: false });
  model.say("Shall I go on?");
  await terminal.send();
  await model.nextRequest();

  // A new adapter greets the daemon, and then waits for this claim before it takes over the dead one's socket.
  const first = await codex.adapter();
  const folder = join(scratch.stateDir, "adapters");
  const socket = await until(() => existsSync(folder) && readdirSync(folder).find((name) => name.endsWith(".sock")));
  const name = digest(join(folder, socket));
  const claim = scratch.write(join(scratch.stateDir, "claims", `${name}.${process.pid}.0`), "");
  const claimants = [];
  const watcher = watch(dirname(claim), (_, file) => claimants.push(file));
  signal(first, "SIGKILL");
  await until(() => claimants.some((file) => file.startsWith(name))).finally(() => watcher.close());

  scratch.write("project/go", "");
  await terminal.waitFor("Shall I go on?");
  await terminal.waitForGone("esc to interrupt");
  rmSync(claim);
  expect(await codex.rows("reply")).toMatchObject([{ question: "Shall I go on?" }]);
});

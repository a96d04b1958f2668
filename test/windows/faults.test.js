// What goes wrong only on Windows.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { waitUntilSaved } from "../support/journal.js";
import { announcements } from "../support/sidecar.js";
import { textSoFar } from "../support/text-so-far.js";
import { until } from "../support/until.js";
import { CLI, NODE, onWindows } from "./support/paths.js";
import { fixture, makeWindowsUser, missedBy, pageOf, typeDraft, userWithPage } from "./support/windows.js";

const NAME = { questions: [{ tab: "Name", question: "Which name?" }] };

async function startFixture(user, name, argument) {
  const program = user.start([NODE, fixture(name), argument], { input: "" });
  await until(program.stdout, program.stderr);
  return program;
}

test("the sidecar of a killed host ends by itself, and the next call finds the draft", async () => {
  const { user, page } = await userWithPage();
  const trace = join(user.root, "trace.log");
  async function askThroughForm() {
    const options = { capabilities: { elicitation: {} }, env: { ASK_SIDECAR_LOG: onWindows(trace) } };
    const host = await user.connectMcp([NODE, CLI, "mcp"], options);
    host.client.fallbackRequestHandler = () => new Promise(() => {});
    host.client.callTool({ name: "ask_user", arguments: NAME }).catch(() => {});
    await page.open("Which name?");
    return host;
  }
  const host = await askThroughForm();
  await typeDraft(page, "Atlas");
  host.kill();
  await until(() => textSoFar(trace).includes('"who":"sidecar","event":"exit","code":0'), "the sidecar's own exit");
  await until(() => page.rows.size === 0);
  expect(await missedBy(user)).toMatchObject([{ unsent: [{ text: "Atlas" }] }]);

  await askThroughForm();
  expect(JSON.stringify(page.view)).toContain("Atlas");
});

test("the draft of a killed sidecar is listed, even once another process has its process id", async () => {
  const { user, page } = await userWithPage();
  const script = user.startCommand(["input", "Which name?"]);
  await page.open("Which name?");
  await typeDraft(page, "Atlas");
  const entry = await waitUntilSaved(user, "Atlas");
  expect(await missedBy(user)).toEqual([]);

  // Linux kills all of them at one moment, so none is started again.
  await user.killAll();
  await script.exited;
  const other = user.start([NODE, "-e", "console.log(process.pid); process.stdin.resume()"]);
  const pid = Number(await until(other.stdout));
  writeFileSync(entry, JSON.stringify({ ...JSON.parse(readFileSync(entry, "utf8")), openIn: pid }));
  expect(await missedBy(user)).toMatchObject([{ unsent: [{ text: "Atlas" }] }]);
});

test("a file is replaced although another program has it open for a moment", async () => {
  const user = makeWindowsUser();
  async function runWhileRead(file, args) {
    const reader = await startFixture(user, "reader.cjs", onWindows(file));
    expect(await user.runCommand(args)).toMatchObject({ code: 0, stderr: "" });
    expect((await reader.exited).stdout).toContain("a writer came");
  }
  const settings = user.write(join(user.home, ".gemini/settings.json"), {});
  await runWhileRead(settings, ["setup", "gemini"]);
  expect(textSoFar(settings)).toContain("ask-user");

  // The service's state goes through the writer that blocks.
  await user.runCommand(["service", "start"]);
  await runWhileRead(join(user.stateDir, "service/service.json"), ["service", "start"]);
});

test("a stranger who takes the inbox's pipe, or a parent's, is sent nothing", async () => {
  const user = makeWindowsUser();
  const [, inbox] = /^Inbox +(\S+)/m.exec((await user.runCommand(["doctor"])).stdout);
  const parent = `${inbox}-parent`;
  const strangers = await Promise.all([inbox, parent].map((pipe) => startFixture(user, "stranger.cjs", pipe)));

  const asked = await user.runCommand(["confirm", "Deploy?"], { env: { ASK_SIDECAR_SOCKET: parent } });
  expect(asked).toMatchObject({ code: 3, stderr: expect.stringContaining("nobody to ask") });
  expect(strangers.map(({ stdout }) => stdout())).toEqual(["listening\n", "listening\n"]);
});

test("a stranger who takes the pipe of a killed sidecar is sent nothing by a screen", async () => {
  const { user } = await userWithPage();
  const [{ socket }] = announcements(user);
  await user.killAll();
  const stranger = await startFixture(user, "stranger.cjs", socket);
  expect(await user.runCommand(["list"])).toMatchObject({ code: 0, stdout: "" });
  expect(announcements(user)).toEqual([]);
  expect(stranger.stdout()).toBe("listening\n");
});

test("no program of ours reads the title of its process", async () => {
  const user = makeWindowsUser();
  const preload = `--require ${JSON.stringify(fixture("no-title.cjs"))}`;
  const env = { NODE_OPTIONS: preload, ASK_SIDECAR_LOG: "trace.log" };
  await pageOf(user.startCommand(["web", "--port", "0"], { env }));
  for (const args of [["doctor"], ["mcp"], ["setup", "codex"]]) {
    expect(await user.runCommand(args, { env }), args[0]).toMatchObject({ code: 0, stderr: "" });
  }
  expect(await user.runCommand(["confirm", "Deploy?", "--timeout", "1"], { env })).toMatchObject({ code: 5 });
});

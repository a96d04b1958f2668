// Codex's permission prompts, through the adapter on its daemon.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { commandOf, descendants, signal, waitUntilGone } from "../support/processes.js";
import { until } from "../support/until.js";
import { APPROVAL_DIALOG, escalated, setUpCodex } from "./support/codex.js";

const TOKEN = "sk-abcdefghijklmnopqrstuvwxyz123456";
const PATCH = `apply_patch <<'EOF'
*** Begin Patch
*** Add File: new.txt
+fresh words ${TOKEN}
*** Update File: old.txt
*** Move to: moved.txt
@@
-before
+after
*** End Patch
EOF`;

const allTextIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"))
    .join("\n");

it("lists a command or a patch whole, passes on Allow and Deny, and withdraws what Codex settled", async () => {
  const codex = await setUpCodex({ flags: ["--approvals"], settings: 'sandbox_mode = "read-only"' });
  const { scratch, model, rows, answer, inInbox, read } = codex;
  const terminal = await codex.open();

  model.callAfter("I will note it down.", "exec_command", escalated(`echo Bearer ${TOKEN} >> ran`));
  const row = await terminal.provoke("approval", "Keep a log");
  expect(row).toMatchObject({ asker: "Codex “Keep a log”", folder: scratch.cwd });
  await terminal.waitFor(APPROVAL_DIALOG);
  expect(await answer(new RegExp(`I will note it down.*echo Bearer ${TOKEN} >> ran.*It is needed`, "s"), "y")).toBe(
    true,
  );
  await terminal.waitFor("Done.");
  expect(read("ran")).toBe(`Bearer ${TOKEN}\n`);
  expect(allTextIn(scratch.stateDir)).not.toContain(TOKEN);

  await terminal.askToRun("echo > denied");
  expect(await answer("echo > denied", "")).toBe(true);
  await terminal.waitFor("Conversation interrupted");
  expect(existsSync(join(scratch.cwd, "denied"))).toBe(false);
  await rows("reply");
  expect(await answer("What should it do instead?", "Use the staging database")).toBe(true);
  await model.nextRequest(({ body }) => JSON.stringify(body).includes("Use the staging database"));
  await terminal.waitFor(/Use the staging database.*Done\./s);

  scratch.write("project/old.txt", "before\n");
  model.call("exec_command", { cmd: PATCH });
  await terminal.provoke("approval");
  expect(await answer(/new\.txt.*fresh words sk-abc.*old\.txt.*Move to.*moved\.txt.*-before.*\+after/s, "y")).toBe(
    true,
  );
  await until(() => existsSync(join(scratch.cwd, "moved.txt")));
  expect(read("moved.txt")).toBe("after\n");

  await terminal.askToRun("echo > refused");
  terminal.press("esc");
  await rows();

  // The row leaves while the command still runs.
  await terminal.askToRun("echo > began; sleep 600");
  terminal.press("y");
  await rows();
  await until(() => existsSync(join(scratch.cwd, "began")));
  terminal.press("esc");
  await terminal.waitForGone("esc to interrupt");

  // The inbox's Allow is on its way when Codex's No arrives.
  await terminal.askToRun("echo > raced");
  const adapter = await codex.adapter();
  signal(adapter, "SIGSTOP");
  async function refuseInCodex() {
    terminal.press("esc");
    await terminal.waitFor("You canceled the request to run echo > raced");
    signal(adapter, "SIGCONT");
  }
  expect(await answer("echo > raced", "y", refuseInCodex)).toBe(false);
  expect(existsSync(join(scratch.cwd, "raced"))).toBe(false);

  // A `setup` that takes the flag back holds for a row that is listed already.
  await terminal.askToRun("echo > revoked");
  await codex.setUp();
  expect(await answer("echo > revoked", "y")).toBe(false);
  expect(terminal.screen()).toContain(APPROVAL_DIALOG);
  terminal.press("esc");
  await terminal.waitForGone(APPROVAL_DIALOG);
  await terminal.askToRun("echo > unflagged");
  await inInbox(/echo > unflagged.*Answer in Codex.*--approvals/s, () => {});
  expect(await codex.doctor()).not.toContain("✗");
});

it("has one adapter for all terminals, which comes back when killed, and lists nothing for a dead terminal", async () => {
  const codex = await setUpCodex({ flags: ["--approvals"], settings: "thread_unload_delay_secs = 1" });
  const { scratch, model, rows, answer, running } = codex;
  const first = await codex.open();
  const second = await codex.open();
  const nativeOf = ({ pid }) => descendants(pid).find((each) => /bin\/codex( resume|$)/.test(commandOf(each)));

  await first.askToRun("echo > orphan");
  model.call("exec_command", escalated("echo >> second"));
  await second.send("The other one");
  const both = await rows("approval", "approval");
  expect(both.map(({ asker }) => asker)).toEqual(["Codex “Step 1.”", "Codex “The other one”"]);
  expect(both.map(({ pid }) => pid)).toEqual([first, second].map(nativeOf));
  expect(running(" hook codex")).toHaveLength(1);

  signal(nativeOf(first), "SIGKILL");
  expect((await rows("approval"))[0].asker).toBe("Codex “The other one”");

  const killed = await codex.adapter();
  signal(killed, "SIGKILL");
  signal((await codex.sharedSidecar()).pid, "SIGKILL");
  await codex.adapter(killed);
  expect((await rows("approval"))[0].asker).toBe("Codex “The other one”");
  expect(await answer("echo >> second", "y")).toBe(true);
  await second.waitFor("Done.");
  expect(codex.read("second")).toBe("\n");
  expect(existsSync(join(scratch.cwd, "orphan"))).toBe(false);

  const frozen = await codex.adapter();
  signal(frozen, "SIGSTOP");
  model.call("exec_command", escalated("echo > unwatched"));
  await second.send("Once more");
  await second.waitFor(APPROVAL_DIALOG);
  second.press("y");
  await until(() => existsSync(join(scratch.cwd, "unwatched")));
  signal(frozen, "SIGCONT");

  // The dead terminal's request is still open, and its thread keeps that terminal's port.
  const [, thread] = readdirSync(join(scratch.env.HOME, ".codex/sessions"), { recursive: true })
    .sort()
    .join()
    .match(/-([0-9a-f-]{36})\.jsonl/);
  const third = await codex.open(["resume", thread]);
  await third.waitFor(APPROVAL_DIALOG);
  // A terminal that is still starting drops keys.
  await until(() => /› [23]\./.test(third.screen()) || third.press("down"));
  model.call("exec_command", escalated("echo > resumed"));
  third.press("y");
  expect(await rows("approval")).toMatchObject([{ asker: "Codex “Step 1.”", pid: nativeOf(third) }]);

  await codex.start(["app-server", "daemon", "stop"]).exited;
  await waitUntilGone(frozen);
});

it("lists a subagent's command only to read, and ends with the last session", async () => {
  const codex = await setUpCodex({ flags: ["--approvals"], settings: "thread_unload_delay_secs = 1" });
  const { model, rows } = codex;
  const terminal = await codex.open();
  // Only the subagent has this prompt as a message from its user.
  const reply = model.reply.bind(model);
  let turns = 0;
  model.reply = (api, body) => {
    const isSubagent = body.input.some(({ role, content }) => role === "user" && content[0].text === "Help me.");
    if (isSubagent && turns++ === 0) model.call("exec_command", escalated("echo > helped"));
    else if (isSubagent) model.say("Shall I do more?");
    return reply(api, body);
  };
  model.call("spawn_agent", { message: "Help me." });
  expect((await terminal.provoke("approval")).asker).toMatch(/^Codex “\w+: Help me\.”$/);
  await terminal.waitFor(APPROVAL_DIALOG);
  await codex.inInbox(/echo > helped.*Answer in Codex/s, () => {});
  terminal.press("y");
  await rows();
  await until(() => turns === 2);
  expect(codex.read("helped")).toBe("\n");

  // The subagent's closing question is for its parent, so the next row is the only one.
  await terminal.askToRun("echo > next");
  terminal.press("esc");
  await rows();
  const adapter = await codex.adapter();
  await terminal.send("/quit");
  await waitUntilGone(adapter);
  expect(await codex.doctor()).not.toContain("✗");
});

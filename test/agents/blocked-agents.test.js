import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { runCommand } from "../cli/command.js";
import { openInbox, openRow, pastTheLastKey } from "../cli/inbox/open-inbox.js";
import { NEW, startPi } from "../support/pi.js";
import { until } from "../support/until.js";
import { addAgent } from "./support/agents.js";
import { escalated } from "./support/codex.js";
import { question } from "./support/opencode.js";
import { waitForKinds } from "./support/waits.js";

it("lists four blocked agents in one inbox, and gives each its own answer", async () => {
  const claude = await addAgent("claude");
  const { scratch } = claude;
  const [codex, opencode] = [await addAgent("codex", scratch), await addAgent("opencode", scratch)];
  const setup = await runCommand(scratch, ["setup", "claude", "codex", "opencode", "--approvals"]);
  expect(setup.stdout).toContain("Any program that runs as you can act as a screen");
  const [pi, inClaude, inCodex, inOpencode] = await Promise.all([
    startPi(NEW, { scratch }),
    claude.openTerminal(),
    codex.openTerminal(),
    opencode.openTerminal(),
  ]);

  claude.model.call("Bash", { command: "touch denied" });
  await inClaude.send();
  await waitForKinds(scratch, ["approval"]);
  codex.model.call("exec_command", escalated("echo yes > allowed"));
  await inCodex.send();
  await waitForKinds(scratch, ["approval", "approval"]);
  opencode.model.call(/^question$/, { questions: [question("Which database?", ["Postgres", "SQLite"])] });
  await inOpencode.send();
  await waitForKinds(scratch, ["approval", "approval", "question"]);
  pi.model.script("Shall I push the branch?");
  pi.send("Run the tests.");
  const rows = await waitForKinds(scratch, ["approval", "approval", "question", "reply"]);
  expect(rows.map(({ asker }) => asker.split(" “")[0])).toEqual(["Claude Code", "Codex", "opencode", "pi"]);
  expect(new Set(rows.map(({ terminal }) => terminal)).size).toBe(4);

  const inbox = await openInbox(scratch);
  await inbox.waitFor("4 waiting");
  async function answerFirst(shown, text) {
    await pastTheLastKey();
    await openRow(inbox, 1, shown);
    inbox.type(text);
    await inbox.waitFor(text);
    inbox.press("enter");
  }
  await answerFirst("touch denied", "Back it up first");
  expect(await claude.model.nextResultText()).toContain("Back it up first");
  await answerFirst("echo yes > allowed", "allow");
  await until(() => existsSync(join(scratch.cwd, "allowed")), "Codex to run its command");
  await answerFirst("Which database?", "sqlite");
  expect(await opencode.model.nextResultText()).toContain("SQLite");
  await answerFirst("Your answer", "Not before Monday");
  await pi.model.nextRequest(({ prompt }) => prompt === "Not before Monday");
  await waitForKinds(scratch, []);
  await until(async () => (await runCommand(scratch, ["history", "--missed", "--json"])).stdout === "[]\n");
});

// Where the lists say that an agent is, when it asks through our MCP server.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { openInbox } from "../cli/inbox/open-inbox.js";
import { attachScreen, sharedSidecarIn } from "../support/sidecar.js";
import { until } from "../support/until.js";
import { addAgent } from "./support/agents.js";
import { OUR_TOOL } from "./support/model.js";
import { sendUntilOffered } from "./support/send-until-offered.js";
import { listed, waitForKinds } from "./support/waits.js";

/** Resolves with the new row. The model says `message` before it asks. */
async function askFrom(terminal, { model, scratch }, question, { message, prompt } = {}) {
  const earlier = (await listed(scratch)).map(({ id }) => id);
  model.callAfter(message, OUR_TOOL, { questions: [{ tab: "Go", question }] });
  await terminal.send(prompt);
  return until(
    async () => (await listed(scratch)).find((each) => each.question === question && !earlier.includes(each.id)),
    () => terminal.screen(),
    60_000,
  );
}

async function askFromNewTerminal(agent, question) {
  const terminal = await agent.openTerminal();
  return { row: await askFrom(terminal, agent, question), path: terminal.pty.ptsName };
}

/** A screen that has this row open. */
async function screenOn({ scratch }, { id }) {
  const screen = await attachScreen({ scratch, pid: await sharedSidecarIn(scratch) });
  await screen.request("waiting/open", { id });
  await screen.waitForView();
  return screen;
}

it("each session of opencode is listed with its terminal, and with no last message but its own", async () => {
  const agent = await addAgent("opencode");
  await agent.setUp();
  await openInbox(agent.scratch);
  const terminal = await agent.openTerminal();
  async function askFromNewSession(question, message) {
    await terminal.send("/new");
    await terminal.waitFor("Ask anything");
    return askFrom(terminal, agent, question, { message });
  }
  // opencode has the model name a session while the first turn runs. The scripted model always says "Done.".
  await terminal.send("Hello.");
  await until(() => terminal.title.includes("Done.") && agent.model.requests.length > 0, "the session's title");
  await terminal.waitForGone("esc interrupt");
  const first = await askFrom(terminal, agent, "First?", { message: "The build is green." });
  const second = await askFromNewSession("Second?", "The build is red.");
  const twin = await askFromNewSession("First?", "The build is slow.");

  const rows = [first, second, twin];
  for (const row of rows) expect(row.terminal).toBe(terminal.pty.ptsName);
  expect(new Set(rows.map(({ run }) => run)).size).toBe(3);
  expect(first.asker).toBe("opencode “Done.”");
  const messages = await Promise.all(rows.map(async (row) => (await screenOn(agent, row)).view.background));
  expect(messages).toEqual(["The build is green.", "The build is red.", undefined]);

  await (await screenOn(agent, twin)).save("Yes");
  const sockets = join(agent.scratch.env.ASK_SIDECAR_STATE_DIR, "opencode");
  await until(() => readdirSync(sockets).length === 0, "the sockets to go");
});

it("Claude Code's row follows /clear, and its draft outlasts the change of title", async () => {
  const agent = await addAgent("claude");
  await agent.setUp("--no-hook");
  await openInbox(agent.scratch);
  const terminal = await agent.openTerminal();
  await sendUntilOffered(terminal, agent.model);
  const first = await askFrom(terminal, agent, "Go on?", { message: "The build is green.", prompt: "Build it." });
  expect(first.asker).toBe("Claude Code “Ask me, try 1.”");
  const before = await screenOn(agent, first);
  expect(before.view.background).toBe("The build is green.");
  await before.draft("Atl");
  terminal.press("escape");
  await waitForKinds(agent.scratch, []);

  await terminal.send("/clear");
  await terminal.waitForGone("The build is green.");
  const second = await askFrom(terminal, agent, "Go on?", { message: "The tests are red.", prompt: "Test it." });
  expect(second.asker).toBe("Claude Code “Test it.”");
  const after = await screenOn(agent, second);
  expect(after.view.background).toBe("The tests are red.");
  expect(after.view.editor.text).toBe("Atl");
});

it("a second Codex, whose server the first one's daemon starts, is listed with its own terminal", async () => {
  const agent = await addAgent("codex");
  const { scratch } = agent;
  await agent.setUp();
  await openInbox(scratch);
  const runs = [await askFromNewTerminal(agent, "First?"), await askFromNewTerminal(agent, "Second?")];
  for (const { row, path } of runs) expect(row.terminal).toBe(path);
  expect(runs[0].row.run).not.toBe(runs[1].row.run);
});

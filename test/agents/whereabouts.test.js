// Where the lists say that an agent is, when it asks through our MCP server.
import { expect, it } from "vitest";
import { runCommand } from "../cli/command.js";
import { openInbox, yesOrNo } from "../cli/inbox/open-inbox.js";
import { until } from "../support/until.js";
import { addAgent } from "./support/agents.js";
import { OUR_TOOL } from "./support/model.js";

async function askFromNewTerminal({ model, openTerminal, scratch }, question) {
  model.call(OUR_TOOL, { questions: [yesOrNo(question)] });
  const terminal = await openTerminal();
  await terminal.send();
  const list = async () => JSON.parse((await runCommand(scratch, ["list", "--json"])).stdout);
  const row = await until(
    async () => (await list()).find((each) => each.question === question),
    () => terminal.screen(),
    60_000,
  );
  return { row, path: terminal.pty.ptsName };
}

it("opencode is listed with its own terminal", async () => {
  const agent = await addAgent("opencode");
  await agent.setUp();
  await openInbox(agent.scratch);
  const { row, path } = await askFromNewTerminal(agent, "First?");
  expect(row.terminal).toBe(path);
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

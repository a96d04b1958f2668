// The races and the flags that the real Claude Code can't be made to meet on purpose.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { fateOf } from "../../../cli/agents/claude/fate.ts";
import { noteNamed } from "../../../cli/agents/claude/notes.ts";
import { filesHolding } from "../../server/waits/agent-waits.js";
import { isNewestTaken } from "../../support/missed.js";
import { makeScratch, ROOT } from "../../support/scratch.js";
import { until } from "../../support/until.js";
import {
  asked,
  attachToShared,
  notes,
  openHook,
  SILENT,
  startHook,
  waitUntilHooksLeftNothing,
} from "./claude-events.js";

const BASH = { tool_name: "Bash", tool_input: { command: "deploy --token hunter2", dangerouslyDisableSandbox: true } };
const PROMPT = asked([], BASH);
const WITH_MOD = { ASK_SIDECAR_CLAUDE_MOD: PROMPT.session_id };
const APPROVALS = ["--approvals"];

const settled = (more) => ({
  hook_event_name: "AskSidecarSettled",
  at: Date.now(),
  session_id: PROMPT.session_id,
  ...BASH,
  ...more,
});

async function submit({ screen, exited }, label) {
  await screen.send({ kind: "focus", row: screen.view.rows.find((row) => row.label === label).id }, "confirm");
  return JSON.parse((await exited).stdout).hookSpecificOutput.decision;
}

it.each([
  ["without --approvals", PROMPT, WITH_MOD, []],
  ["without the mod", PROMPT, {}, APPROVALS],
  ["with the mod of the Claude that started this one", PROMPT, { ASK_SIDECAR_CLAUDE_MOD: "another" }, APPROVALS],
  ["for a subagent", { ...PROMPT, agent_id: "a2f92e39c72ba62a8" }, WITH_MOD, APPROVALS],
])("exits at once, and lists a prompt only to be read, %s", async (_, input, env, flags) => {
  const scratch = makeScratch();
  expect(await startHook(scratch, { ...input, transcript_path: "" }, env, flags).exited).toMatchObject(SILENT);
  const screen = await attachToShared(scratch);
  expect(await until(async () => (await screen.waiting())[0])).toMatchObject({ kind: "approval", readOnly: true });
});

it.each([
  ["an MCP tool", "mcp__db__query", { sql: "drop table a", on: { host: "prod" } }, ["drop table a", '"host": "prod"']],
  ["a command", BASH.tool_name, BASH.tool_input, ["deploy --token hunter2", "/srv/shop", "dangerouslyDisableSandbox"]],
])(
  "shows the whole input of %s, allows it just once, and stores none of it",
  async (_, tool_name, tool_input, texts) => {
    const scratch = makeScratch();
    const hook = await openHook(scratch, asked([], { tool_name, tool_input }), WITH_MOD, APPROVALS);
    for (const text of texts) expect(hook.screen.view.context).toContain(text);
    expect(await submit(hook, "Allow")).toEqual({ behavior: "allow" });
    await startHook(scratch, settled({ tool_name, tool_input })).exited;
    await waitUntilHooksLeftNothing(scratch);
    expect(filesHolding(scratch.root, texts[0])).toEqual([]);
  },
);

it.each([
  ["Deny", "ran the command", {}],
  ["Allow", "refused it", { refusal: "The user doesn't want to proceed with this tool use." }],
])("says that a %s was not taken if Claude's own dialog was first, and %s", async (label, _, outcome) => {
  const scratch = makeScratch();
  const hook = await openHook(scratch, PROMPT, WITH_MOD, APPROVALS);
  await submit(hook, label);
  await startHook(scratch, settled(outcome)).exited;
  expect((await hook.screen.nextNotification("warning")).message).toContain("did not take your answer");
  expect(await isNewestTaken(hook.screen)).toBe(false);
});

it("lists nothing for a prompt that another hook settled before ours had started", async () => {
  const scratch = makeScratch();
  await startHook(scratch, settled({ at: Date.now() + 60_000 })).exited;
  expect(await startHook(scratch, PROMPT, WITH_MOD, APPROVALS).exited).toMatchObject(SILENT);
  await waitUntilHooksLeftNothing(scratch);
});

it("leaves the prompt of `claude -p` alone", async () => {
  const scratch = makeScratch();
  const env = { ...WITH_MOD, CLAUDE_CODE_SESSION_ATTENDED: "0" };
  expect(await startHook(scratch, PROMPT, env, APPROVALS).exited).toMatchObject(SILENT);
  expect(notes(scratch)).toEqual([]);
});

it("reads the notes of version 1", () => {
  const stored = readdirSync(join(ROOT, "test/fixtures/claude-notes-v1")).map(noteNamed);
  expect(fateOf("5d1c0e7a9b3f4c28", stored)).toMatchObject({ settled: { outcome: "ahead" } });
});

// What every adapter shares, through Claude's hook: the setting for each kind, and the faults that `doctor` shows.
import { expect, it } from "vitest";
import { listed, waitForKinds } from "../../agents/support/waits.js";
import { writeSettings } from "../../support/pushes.js";
import { makeScratch } from "../../support/scratch.js";
import { until } from "../../support/until.js";
import { runCommand } from "../command.js";
import { asked, hooksIn, SILENT, startHook, turnEnded } from "./claude-events.js";

const EVENTS = {
  question: asked(),
  approval: asked([], { tool_name: "Bash", tool_input: { command: "ls" } }),
  plan: asked([], { tool_name: "ExitPlanMode", tool_input: { plan: "# Move the orders" } }),
  reply: turnEnded({ last_assistant_message: "Shall I push?" }),
};

it.each(Object.keys(EVENTS))("one setting turns %s off, and leaves the other kinds on", async (kind) => {
  const scratch = makeScratch();
  const tell = (each) => startHook(scratch, { ...EVENTS[each], session_id: each, transcript_path: "" });
  writeSettings(scratch, { waits: { [kind]: false } });
  expect(await tell(kind).exited).toMatchObject(SILENT);
  await until(() => hooksIn(scratch).length === 0, "the hook to end");
  expect(await listed(scratch)).toEqual([]);

  const others = Object.keys(EVENTS).filter((each) => each !== kind);
  for (const each of others) tell(each);
  await waitForKinds(scratch, others);
});

it("has doctor say that a hook met an event that it does not know, without quoting it", async () => {
  const scratch = makeScratch();
  const unknown = asked([], { tool_name: "Bash", tool_input: "hunter2" });
  expect(await startHook(scratch, unknown).exited).toMatchObject(SILENT);
  const { code, stdout } = await runCommand(scratch, ["doctor"]);
  expect(stdout).toMatch(/^Claude Code +✗ .*The agent went on without us\.$/m);
  expect(stdout).not.toContain("hunter2");
  expect(code).toBe(1);
});

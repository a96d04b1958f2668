import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { openInbox } from "../cli/inbox/open-inbox.js";
import { isNewestTaken } from "../support/missed.js";
import { startSidecar } from "../support/sidecar.js";
import { waitForPanel } from "../support/waits.js";
import { addAgent } from "./support/agents.js";
import { OUR_TOOL } from "./support/model.js";

/** In the schema's own spelling, since Gemini checks a call against it. */
const CALL = { questions: [{ tab: "Deploy", question: "Deploy now?", options: [{ label: "Yes" }, { label: "No" }] }] };
const MESSAGE = "The build is green.";
const AGENT_START_MS = 90_000;

it.each([
  ["claude", [], "Claude Code “Ask me.”", true],
  ["codex", [], "Codex", false],
  ["codex", ["--yolo"], "Codex", false],
  ["gemini", [], "Gemini CLI “Ask me.”", true],
  ["opencode", [], "opencode", false],
])("after setup, headless %s %j gets the answer given in the inbox", async (name, flags, title, hasMessage) => {
  const { scratch, model, setUp, startHeadless } = await addAgent(name);
  await setUp();
  const inbox = await openInbox(scratch);
  model.callAfter(MESSAGE, OUR_TOOL, CALL);
  // The inbox is found by ASK_SIDECAR_STATE_DIR, so the question shows that the agent passes our variables on.
  const trace = join(scratch.root, "trace.log");
  const agent = startHeadless(flags, { env: { ASK_SIDECAR_LOG: trace } });

  await inbox.waitFor("Deploy now?", AGENT_START_MS);
  const panel = await waitForPanel(inbox);
  expect(panel).toContain(`${title} (${scratch.cwd}) asks`);
  expect(panel.includes(MESSAGE)).toBe(hasMessage);
  expect(model.results).toEqual([]);
  inbox.press("down", "enter");

  expect((await model.nextResult()).answers).toEqual([{ tab: "Deploy", answer: "No" }]);
  expect(await agent.exited).toMatchObject({ code: 0, stdout: expect.stringContaining("Done.") });
  expect(await isNewestTaken(await startSidecar({ scratch }))).toBe(true);
  expect(existsSync(trace)).toBe(true);
});

import { expect, it } from "vitest";
import { runProgram } from "../support/program.js";
import { addAgent } from "./support/agents.js";
import { OUR_TOOL } from "./support/model.js";

it("starts from a HOME that lacks our tool, and a PATH that has no other agent", async () => {
  const { scratch, model, startHeadless } = await addAgent("claude");
  const found = await runProgram("sh", ["-c", "which claude codex gemini opencode"], scratch);
  expect(found.stdout).toBe(`${scratch.root}/bin/claude\n`);

  await startHeadless().exited;
  const { tools } = await model.nextRequest();
  expect(tools.filter((name) => OUR_TOOL.test(name))).toEqual([]);
});

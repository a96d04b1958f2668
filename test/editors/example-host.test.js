import { join } from "node:path";
import { expect, test } from "vitest";
import { runProgram } from "../support/program.js";
import { makeScratch, ROOT, SYSTEM_NODE } from "../support/scratch.js";
import { CLI } from "../support/sidecar.js";

const CALL = {
  questions: [
    { question: "Where?", tab: "layout", options: [{ label: "Sidebar", description: "Always in view" }, "Top bar"] },
    { question: "Which extras?", tab: "extras", multiSelect: true, options: ["Dark mode", "Search"] },
    { question: "What name?", tab: "name" },
  ],
};

function runExample(call, input) {
  const { cwd, env, write } = makeScratch();
  const args = [join(ROOT, "docs/example-host.py"), write("call.json", call), SYSTEM_NODE, CLI];
  return runProgram("python3", args, { cwd, env, input });
}

test("the Python host answers three questions", async () => {
  const { code, stdout, stderr } = await runExample(CALL, "99\n2\n1, PDF\n地图\n1\n");
  expect(stderr).toContain("Always in view");
  expect(code).toBe(0);
  expect(JSON.parse(stdout).answers).toEqual([
    { tab: "layout", answer: "Top bar" },
    { tab: "extras", answers: ["Dark mode"], custom: "PDF" },
    { tab: "name", custom: "地图" },
  ]);
});

test("the end of its input declines, with the answers so far", async () => {
  const { stdout } = await runExample(CALL, "1\n");
  expect(JSON.parse(stdout)).toMatchObject({ cancelled: true, answers: [{ tab: "layout", answer: "Sidebar" }] });
});

test("it prints a refusal and fails", async () => {
  const ran = await runExample({ questions: [] }, "");
  expect(ran).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("nothing to ask") });
});

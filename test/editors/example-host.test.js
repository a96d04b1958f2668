import { join } from "node:path";
import { expect, test } from "vitest";
import { runProgram } from "../support/program.js";
import { makeScratch, ROOT, SYSTEM_NODE } from "../support/scratch.js";
import { CLI } from "../support/sidecar.js";
import { Terminal } from "../support/terminal.js";
import { RELEASE, RELEASE_ANSWERS, TOKEN } from "./support/calls.js";

const CALL = {
  questions: [
    { question: "Where?", tab: "layout", options: [{ label: "Sidebar", description: "Always in view" }, "Top bar"] },
    { question: "Which extras?", tab: "extras", multiSelect: true, options: ["Dark mode", "Search"] },
    { question: "What name?", tab: "name" },
  ],
};

function prepare(call) {
  const { cwd, env, write } = makeScratch();
  return { args: [join(ROOT, "docs/example-host.py"), write("call.json", call), SYSTEM_NODE, CLI], cwd, env };
}

function runExample(call, input) {
  const { args, ...options } = prepare(call);
  return runProgram("python3", args, { ...options, input });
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

test("it shows the call's title, plain text and a placeholder, and a catch-all asks for its note", async () => {
  const { stdout, stderr } = await runExample(RELEASE, "2\nnext week\nFinder\n1\n");
  expect(stderr).toMatch(/Ship this `flag`\?\nRelease plan.*have in mind.*For example: Atlas.*✎ next week/s);
  expect(JSON.parse(stdout).answers).toEqual(RELEASE_ANSWERS);
});

test("on a terminal it hides a secret, which only its result holds", async () => {
  const { args, ...options } = prepare(TOKEN);
  const terminal = new Terminal("python3", args, options);
  expect(await terminal.waitFor(/Which token\?.*\n>/s)).not.toContain("can't hide");
  terminal.type("hunter2\r");
  await terminal.exited;
  expect(terminal.output.match(/.{10}hunter2|hunter2/g)).toEqual(['"custom":"hunter2']);
});

test("without a terminal it says that it can't hide one", async () => {
  expect((await runExample(TOKEN, "hunter2\n")).stderr).toContain("can't hide a secret");
});

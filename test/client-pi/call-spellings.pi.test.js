import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { readCall } from "../../protocol/call/read-call.ts";
import { askUser, callTool } from "../support/model.js";
import { LINES, NEW, startPi } from "../support/pi.js";
import { startWithOtherExtension } from "./other-extension.js";

const CASES = JSON.parse(readFileSync(new URL("../fixtures/calls.json", import.meta.url), "utf8"));
const asSent = (call) => callTool("ask_user", JSON.stringify(call));
const resultsIn = (pi) => pi.session().flatMap(({ message }) => (message?.role === "toolResult" ? [message] : []));

// Each line checks a tool's arguments in its own way, and new pi drops some.
describe.each(LINES)("on $name pi", (line) => {
  test("every spelling in calls.json opens the panel with the questions that it means", async () => {
    const pi = await startWithOtherExtension(line);
    for (const [index, { name, call, means }] of CASES.filter((each) => each.means).entries()) {
      const { questions } = readCall(means).call;
      pi.model.script(asSent(call));
      pi.send(name);
      expect(await pi.waitFor(/▸|Enter submit/), name).toContain(` ${questions[0].question}`);
      // Aborting needs no wait for the guard against stray keys, and stores the questions all the same.
      pi.otherExtension("abort");
      await pi.waitFor(() => resultsIn(pi).length > index);
      await pi.waitForGone(/▸|Enter submit|Working/);
      expect(resultsIn(pi)[index].details.questions, name).toEqual(questions);
    }
  }, 120_000);

  test("leaked fields, escaped line breaks and other tools' spellings are shown and answered as meant", async () => {
    const pi = await startPi(line, { cols: 120, rows: 40 });
    const call = {
      title: "Release",
      description: "Three things are open.",
      questions: [
        { question: 'Commit it?</question>\n<parameter name="choices">["Commit","Cancel"]' },
        {
          title: "Where",
          prompt: String.raw`Review:\n\n- one\n- C:\new`,
          selectionMode: "multi_select",
          options: ["Worktree (recommended) - light", "Clone"],
        },
        { id: "token", question: "Your token?", isSecret: true, placeholder: "starts with tk" },
      ],
    };
    pi.model.script(askUser(call));
    pi.send("Go.");
    expect(await pi.waitForPanel("2. Cancel")).not.toMatch(/<\/question|parameter/);
    pi.press("enter");
    expect(await pi.waitFor("1. Worktree - light ★")).toMatch(/^ *- one *\n *- C:\\new *$/m);
    pi.press("space", "down", "space", "enter");
    await pi.waitFor("Your token?");
    pi.type("tk-123");
    pi.press("enter");
    await pi.waitFor("Enter submit");
    pi.press("enter");

    expect((await pi.result()).answers).toEqual([
      { tab: "Q1", answer: "Commit" },
      { tab: "Where", answers: ["Worktree (recommended) - light", "Clone"] },
      { tab: "token", id: "token", custom: "tk-123" },
    ]);
    const { details } = resultsIn(pi)[0];
    expect(details).toMatchObject({ title: "Release", description: "Three things are open." });
    expect(details.questions[2]).toMatchObject({ secret: true, placeholder: "starts with tk" });
  });

  test("every refusal in calls.json is a tool error that lists each problem with its path", async () => {
    const refused = CASES.filter((each) => each.refused);
    const pi = await startPi(line, { script: refused.map(({ call }) => asSent(call)), rows: 100 });
    pi.send("Go.");
    let text;
    for (const { name, call } of refused) {
      text = await pi.model.nextResultText();
      const { problems } = readCall(call);
      expect(problems.length, name).toBeGreaterThan(0);
      for (const { path, message } of problems) expect(text, name).toContain(`${path}: ${message}`);
      expect(text, name).not.toMatch(/cancelled|Validation failed/);
    }
    expect(text.match(/questions\[\d\]/g)).toEqual(expect.arrayContaining([0, 1, 2].map((n) => `questions[${n}]`)));
    await pi.waitForIdle();
    expect(resultsIn(pi).map(({ isError }) => isError)).toEqual(refused.map(() => true));
    expect(pi.bells).toBe(0);

    const options = [
      { value: "r", label: "Redis" },
      { value: 2, label: "SQS (Recommended)" },
    ];
    pi.model.script(askUser({ id: "q", prompt: "Which queue?", options }));
    pi.send("Again.");
    await pi.waitForPanel("▸ ○ 2. SQS ★");
    pi.press("enter");
    expect((await pi.result()).answers).toEqual([{ tab: "q", id: "q", answer: "SQS (Recommended)", value: 2 }]);
  });
});

test("on new pi, arguments that are cut short are refused as broken JSON", async () => {
  const pi = await startPi(NEW, { script: [callTool("ask_user", '{"questions": [{"question": "Which que')] });
  pi.send("Go.");
  expect(await pi.model.nextResultText()).toMatch(/refused.*JSON/s);
});

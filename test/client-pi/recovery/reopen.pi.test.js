import { describe, expect, test } from "vitest";
import { INTERVIEW, text } from "../../support/calls.js";
import { PAUSE } from "../../support/hands.js";
import { callTool, makeGate } from "../../support/model.js";
import { DEFAULT_LINES, startPi, startPrintPi } from "../../support/pi.js";
import { CLI } from "../../support/sidecar.js";
import {
  answerHalf,
  answerRest,
  crash,
  expectNothingOffered,
  lateResultsIn,
  lateTurn,
  startHalfAnswered,
  WHOLE,
} from "./half-answered.js";

const DECLINE_FROM_EDITOR = ["esc", "esc", "esc"];

async function reopen(pi, expected = "Chat about this") {
  pi.send("/ask-user reopen");
  await pi.waitForPanel(expected);
}

describe.each(DEFAULT_LINES)("/ask-user reopen on $name pi", (line) => {
  test("after a decline has the choice, the note and the draft; after a submit, the answers to change", async () => {
    const pi = await startHalfAnswered(line);
    pi.press(...DECLINE_FROM_EDITOR);
    expect(await pi.result()).toMatchObject({ cancelled: true, answers: [WHOLE.answers[0]] });
    await reopen(pi);
    pi.press("space");
    answerRest(pi);
    expect(lateResultsIn(await lateTurn(pi))).toEqual([WHOLE]);

    await reopen(pi, "Review your answers");
    pi.type(`m${PAUSE}second thoughts\r\r`);
    expect(lateResultsIn(await lateTurn(pi, 2))).toEqual([WHOLE, { ...WHOLE, message: "second thoughts" }]);
    expect(pi.model.requests).toHaveLength(4);
  });

  test("outlasts a crash, in auto mode too, and declining it tells the model nothing", async () => {
    const dying = await startPi(line);
    await dying.ask(text());
    dying.type("first\r");
    await dying.result();
    dying.send("/ask-user auto on");
    await dying.waitFor("Ask: auto");
    await reopen(dying);
    dying.type("  and more");
    await crash(dying, "first and more");

    const pi = await dying.resume();
    await pi.waitForPanel("first and more");
    pi.press(...DECLINE_FROM_EDITOR);
    await pi.waitFor(() => pi.session().some(({ customType }) => customType === "ask-user-record"));
    expect(pi.model.requests).toHaveLength(2);
    pi.kill("SIGKILL");
    await expectNothingOffered(await pi.resume());
  });

  test("after a crash finds the draft once the conversation has moved on", async () => {
    const dying = await startHalfAnswered(line);
    await crash(dying);
    const { scratch, model } = dying;
    await (await startPrintPi(line, "Never mind that.", { scratch, model, args: ["-c"] })).exited;
    expect(await model.nextResult()).toMatchObject({ interrupted: true });
    const pi = await dying.resume();
    await reopen(pi, "half a na");
    answerRest(pi);
    expect(lateResultsIn(await lateTurn(pi))).toEqual([WHOLE]);
  });

  test("sends answers given during a turn even when the user aborts that turn", async () => {
    const pi = await startHalfAnswered(line);
    pi.model.script({ text: ["Going on without you", makeGate()] });
    pi.press(...DECLINE_FROM_EDITOR);
    await pi.waitFor("Going on without you");
    await reopen(pi);
    pi.press("space");
    answerRest(pi);
    await pi.waitForGone(/▸|Enter/);
    pi.press("esc");
    expect(lateResultsIn(await lateTurn(pi))).toEqual([WHOLE]);
  });

  test("has a subagent's questionnaire, and gives its answers to this session's model", async () => {
    const pi = await startPi(line);
    const file = pi.scratch.write("call.json", INTERVIEW);
    pi.model.script(callTool("bash", { command: `"${process.execPath}" "${CLI}" ask "${file}" 2>/dev/null || true` }));
    pi.send("Run the script.");
    await pi.waitForPanel();
    await answerHalf(pi);
    pi.press(...DECLINE_FROM_EDITOR);
    expect(await pi.result()).toMatchObject({ cancelled: true });
    await reopen(pi);
    pi.press("space");
    answerRest(pi);
    const request = await lateTurn(pi);
    expect(lateResultsIn(request)).toEqual([WHOLE]);
    expect(request.prompt).toContain("which the agent");
  });
});

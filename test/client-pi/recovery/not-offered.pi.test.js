// Questionnaires that must not come back when a session is resumed.
import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { INTERVIEW, pick } from "../../support/calls.js";
import { callTool } from "../../support/model.js";
import { DEFAULT_LINES, LINES, startPi } from "../../support/pi.js";
import { until } from "../../support/until.js";
import {
  answerHalf,
  answerRest,
  crash,
  expectNothingOffered,
  lateResultsIn,
  lateTurn,
  sessionFiles,
  startHalfAnswered,
  WHOLE,
} from "./half-answered.js";

describe.each(DEFAULT_LINES)("on $name pi", (line) => {
  test("answers that the model failed to reply to are not sent again, nor asked on a branch without them", async () => {
    const dying = await startHalfAnswered(line);
    await crash(dying);
    const pi = await dying.resume({ script: [{ status: 400 }] });
    await pi.waitForPanel("half a na");
    answerRest(pi);
    await lateTurn(pi);
    pi.kill("SIGKILL");
    const again = await pi.resume();
    await expectNothingOffered(again);
    again.kill("SIGKILL");
    await again.exited;

    // As /tree leaves it: the newest entry hangs below the call, beside its answers.
    const [file] = sessionFiles(pi.scratch);
    const call = pi.session().find(({ message }) => message?.stopReason === "toolUse");
    const leaf = { type: "custom", customType: "other", id: "0000beef", parentId: call.id, timestamp: call.timestamp };
    writeFileSync(file, `${readFileSync(file, "utf8")}${JSON.stringify(leaf)}\n`);
    await expectNothingOffered(await again.resume());
  });

  test("a fork is not offered it, another session's call with the same id is blank, and both pis keep theirs", async () => {
    const step = callTool("ask_user", INTERVIEW, "call_same");
    const dying = await startPi(line, { script: [step] });
    dying.send("Ask me.");
    await dying.waitForPanel();
    await answerHalf(dying);
    await crash(dying);
    const { scratch, model } = dying;
    const [file] = sessionFiles(scratch);
    await expectNothingOffered(await startPi(line, { scratch, model, args: ["--fork", file] }));

    const other = await startPi(line, { scratch, model, script: [step] });
    other.send("Ask me.");
    expect(await other.waitForPanel()).not.toContain("◉");
    const pi = await startPi(line, { scratch, model, args: ["--session", file] });
    await pi.waitForPanel("half a na");
    other.type("\rother\r\r");
    expect((await model.nextResult()).answers).toEqual([
      { tab: "layout", answer: "Sidebar" },
      { tab: "name", custom: "other" },
    ]);
    answerRest(pi);
    expect(lateResultsIn(await model.nextRequest((request) => lateResultsIn(request).length > 0))).toEqual([WHOLE]);
  });
});

// Old pi runs the rest of a message's calls after an abort.
describe.each(LINES)("on $name pi", (line) => {
  test("a turn that the user aborted stays aborted, and reopen has its first call, not the unseen second", async () => {
    const aborted = await startPi(line);
    await aborted.ask(INTERVIEW, pick());
    await answerHalf(aborted);
    aborted.press("ctrl+\\");
    await aborted.waitForGone("half a na");
    aborted.press("esc");
    await until(() => aborted.session().some(({ customType }) => customType === "ask-user-aborted"));
    aborted.hangUp();
    const quiet = await aborted.resume();
    await expectNothingOffered(quiet);
    quiet.kill("SIGKILL");

    const pi = await quiet.resume();
    pi.send("/ask-user reopen");
    await pi.waitForPanel("half a na");
    answerRest(pi);
    expect(lateResultsIn(await lateTurn(pi))).toEqual([WHOLE]);
  });
});

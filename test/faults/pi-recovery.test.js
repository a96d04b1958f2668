import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { callTool } from "../support/model.js";
import { LINES, startPi, startRpcPi } from "../support/pi.js";
import { ROOT } from "../support/scratch.js";
import { until } from "../support/until.js";
import { INTERVIEW, pick, text } from "./calls.js";
import {
  answerHalf,
  answerRest,
  crash,
  expectNothingOffered,
  lateResultsIn,
  lateTurn,
  sessionFiles,
  startHalfAnswered,
  toolResultsIn,
  WHOLE,
} from "./interview.js";
import { waitUntilNothingIsLeft, waitUntilSaved } from "./traces.js";

const DIES_ON_RESULT = join(import.meta.dirname, "dies-on-result.ts");
const CLOSES_SLOWLY = { ours: false, extensions: [ROOT, join(import.meta.dirname, "closes-slowly.ts")] };
const DEATHS = {
  "kill -9": (pi) => pi.kill("SIGKILL"),
  "a closed terminal": (pi) => pi.hangUp(),
  SIGTERM: (pi) => pi.kill("SIGTERM"),
};

describe.each(LINES)("on $name pi", (line) => {
  test.each(Object.keys(DEATHS))("after %s, pi -c has it all, and the answers start one turn", async (death) => {
    const dying = await startHalfAnswered(line, CLOSES_SLOWLY);
    DEATHS[death](dying);
    await dying.exited;
    await waitUntilNothingIsLeft(dying.scratch);

    const pi = await dying.resume();
    await pi.waitForPanel("half a na");
    expect(pi.model.requests).toHaveLength(1);
    answerRest(pi);
    const request = await lateTurn(pi);
    expect(lateResultsIn(request)).toEqual([WHOLE]);
    expect(toolResultsIn(request).map((result) => JSON.parse(result))).toMatchObject([{ interrupted: true }]);
    expect(pi.model.requests).toHaveLength(2);
  });

  test("a result that pi died before storing arrives once, with no question shown", async () => {
    const dying = await startHalfAnswered(line, { extensions: [DIES_ON_RESULT] });
    answerRest(dying);
    await dying.exited;
    expect(JSON.stringify(dying.session())).not.toContain("half a name");

    const pi = await dying.resume({ extensions: [] });
    expect(lateResultsIn(await lateTurn(pi))).toEqual([WHOLE]);
    expect(pi.output).not.toContain("▸");
  });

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

  test("two calls of one message come back in order, outlast a second crash, and start one turn", async () => {
    const first = await startPi(line);
    await first.ask(text("First name?"), text("Last name?"));
    first.type("Ad");
    await crash(first, '"Ad"');
    const second = await first.resume();
    await second.waitForPanel("Enter ");
    second.type("a\r");
    await second.waitFor((screen) => /─\n+ Last name\?/.test(screen));
    await second.waitForPanel("Last name?");
    second.type("Lovel");
    await crash(second, "Lovel");

    const pi = await second.resume();
    await pi.waitForPanel("Lovel");
    pi.type("ace\r");
    const results = lateResultsIn(await lateTurn(pi, 2));
    expect(results.map(({ answers }) => answers[0].custom)).toEqual(["Ada", "Lovelace"]);
    expect(pi.model.requests).toHaveLength(2);
  });

  const withOneId = (...calls) => ({ calls: calls.map((args) => ({ name: "ask_user", args, id: "call_same" })) });

  test("of two calls with one id, the second comes back, and the first keeps its own answer", async () => {
    const dying = await startPi(line, { script: [withOneId(text("First name?"), text("Last name?"))] });
    dying.send("Ask me.");
    await dying.waitForPanel("First name?");
    dying.type("Ada\r");
    await dying.waitFor((screen) => /─\n+ Last name\?/.test(screen));
    await dying.waitForPanel("Last name?");
    dying.type("Lovel");
    await crash(dying, "Lovel");

    const pi = await dying.resume();
    await pi.waitForPanel("Lovel");
    pi.type("ace\r");
    const request = await lateTurn(pi);
    expect(lateResultsIn(request)).toMatchObject([{ answers: [{ custom: "Lovelace" }] }]);
    expect(toolResultsIn(request).map((result) => JSON.parse(result))).toMatchObject([
      { answers: [{ custom: "Ada" }] },
      { interrupted: true },
    ]);
  });

  test("of two calls with one id, the second comes back after the first was refused", async () => {
    const dying = await startPi(line, { script: [withOneId({ questions: [] }, INTERVIEW)] });
    dying.send("Ask me.");
    await dying.waitForPanel();
    await answerHalf(dying);
    await crash(dying);
    const pi = await dying.resume();
    await pi.waitForPanel("half a na");
    answerRest(pi);
    expect(lateResultsIn(await lateTurn(pi))).toEqual([WHOLE]);
  });

  test("an /answer questionnaire comes back too", async () => {
    const dying = await startPi(line, {
      script: ["Where do they go, and what is it called?", JSON.stringify(INTERVIEW)],
    });
    dying.send("Ask me.");
    await dying.waitFor("what is it called?");
    await dying.waitForIdle();
    dying.send("/answer");
    await dying.waitForPanel();
    await answerHalf(dying);
    await crash(dying);
    const pi = await dying.resume();
    await pi.waitForPanel("half a na");
    answerRest(pi);
    expect(lateResultsIn(await lateTurn(pi))).toEqual([WHOLE]);
  });

  test.each([
    ["kill -9", (pi) => pi.kill("SIGKILL")],
    ["its client's exit", (pi) => pi.child.stdin.end()],
  ])("in RPC mode, after %s, the dialogs go on from the open question", async (_, die) => {
    const call = { questions: [text().questions[0], pick().questions[0]] };
    const askUser = { notePrompts: false };
    const dying = await startRpcPi(line, { ...CLOSES_SLOWLY, askUser, script: [callTool("ask_user", call)] });
    dying.send("Ask me.");
    (await dying.nextDialog()).reply("typed once");
    await dying.nextDialog();
    die(dying);
    await dying.exited;
    const { scratch, model } = dying;
    await waitUntilNothingIsLeft(scratch);
    expect(JSON.stringify(dying.session())).not.toContain('"ending":"declined"');

    const pi = await startRpcPi(line, { scratch, model, askUser, args: ["-c"] });
    for (const row of [1, 0]) {
      const dialog = await pi.nextDialog();
      dialog.reply(dialog.options[row]);
    }
    const [{ answers }] = lateResultsIn(await model.nextRequest((request) => lateResultsIn(request).length > 0));
    expect(answers.map(({ custom, answer }) => custom ?? answer)).toEqual(["typed once", "Beta"]);
  });

  test("with the panel off, a closed terminal is no decline", async () => {
    const dying = await startPi(line, { askUser: { panel: false }, script: [callTool("ask_user", pick())] });
    dying.send("Ask me.");
    await dying.waitFor("Chat about this");
    await waitUntilSaved(dying.scratch, "Which one?");
    dying.hangUp();
    const pi = await dying.resume();
    await pi.waitFor("Chat about this");
    expect(pi.model.requests).toHaveLength(1);
  });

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

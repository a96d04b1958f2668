import { describe, expect, test } from "vitest";
import { INTERVIEW, pick, text } from "../../support/calls.js";
import { waitUntilSaved } from "../../support/journal.js";
import { waitUntilNothingIsLeft } from "../../support/leftovers.js";
import { callTool } from "../../support/model.js";
import { DEFAULT_LINES, LINES, startPi, startRpcPi } from "../../support/pi.js";
import { ROOT } from "../../support/scratch.js";
import { fixture } from "../fixture.js";
import {
  answerAcrossCrash,
  answerRest,
  crash,
  lateResultsIn,
  lateTurn,
  startHalfAnswered,
  toolResultsIn,
  WHOLE,
} from "./half-answered.js";

const DIES_ON_RESULT = fixture("dies-on-result");
const CLOSES_SLOWLY = { ours: false, extensions: [ROOT, fixture("closes-slowly")] };
const DEATHS = {
  "kill -9": crash,
  "a closed terminal": (pi) => pi.hangUp(),
  SIGTERM: (pi) => pi.kill("SIGTERM"),
};

// The lines differ in what they store, and when, as they close.
describe.each(LINES)("on $name pi", (line) => {
  test.each(Object.keys(DEATHS))("after %s, pi -c has it all, and the answers start one turn", async (death) => {
    const dying = await startHalfAnswered(line, CLOSES_SLOWLY);
    await DEATHS[death](dying);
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
});

describe.each(DEFAULT_LINES)("on $name pi", (line) => {
  test("an /answer questionnaire comes back too", async () => {
    const dying = await startPi(line, {
      script: ["Where do they go, and what is it called?", JSON.stringify(INTERVIEW)],
    });
    dying.send("Ask me.");
    await dying.waitFor("what is it called?");
    await dying.waitForIdle();
    dying.send("/answer");
    await dying.waitForPanel();
    expect(await answerAcrossCrash(dying)).toEqual([WHOLE]);
  });
});

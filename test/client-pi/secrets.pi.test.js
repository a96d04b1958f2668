import { describe, expect, test } from "vitest";
import { askUser } from "../support/model.js";
import { LINES, startPi } from "../support/pi.js";
import { waitUntilGone } from "../support/processes.js";
import { filesSoFar } from "../support/text-so-far.js";
import { crash, lateResultsIn, lateTurn } from "./recovery/half-answered.js";
import { startChild, startScript } from "./subagents/children.js";

const TOKEN = { tab: "Token", question: "Which token?", isSecret: true };
const SECRET = "hunter2-x";
const ANSWERED = { cancelled: false, answers: [{ tab: "Token", custom: SECRET }] };

const linesWithSecret = ({ root }) =>
  filesSoFar(root)
    .flatMap(({ text }) => text.split("\n"))
    .filter((line) => line.includes(SECRET));

async function answer(pi) {
  await pi.waitForPanel();
  pi.type(SECRET);
  pi.press("enter");
}

describe.each(LINES)("on $name pi, a secret", (line) => {
  test("for a script or a subagent is in no file, and not in the transcript or history", async () => {
    const pi = await startPi(line);
    pi.send("Start.");
    await pi.waitFor("Done.");
    for (const start of [() => startScript(pi, TOKEN, "deploy"), () => startChild(line, pi, TOKEN)]) {
      const asker = await start();
      await answer(pi);
      expect(await asker.result()).toEqual(ANSWERED);
      await asker.exited;
      await pi.waitForGone("▸");
    }
    pi.send("/ask-user history");
    expect(await pi.waitFor(/deploy.*••••••••[\s\S]*newest first|newest first[\s\S]*deploy.*••••••••/)).not.toContain(
      SECRET,
    );
    expect(linesWithSecret(pi.scratch)).toEqual([]);
  });

  test("for the model is stored only as the text that the model read", async () => {
    const pi = await startPi(line, { script: [askUser(TOKEN)] });
    pi.send("Ask.");
    await answer(pi);
    expect(await pi.model.nextResult()).toEqual(ANSWERED);
    expect(await pi.waitFor("Done.")).not.toContain(SECRET);
    const [stored, ...others] = linesWithSecret(pi.scratch).map((entry) => JSON.parse(entry).message);
    expect(others).toEqual([]);
    expect(JSON.stringify({ ...stored, content: undefined })).not.toContain(SECRET);
  });

  test("is asked again after pi dies, and the late answer does not show it", async () => {
    const call = { questions: [TOKEN, { tab: "Name", question: "Which name?" }] };
    const dying = await startPi(line, { script: [askUser(call)] });
    dying.send("Ask.");
    await answer(dying);
    await dying.waitFor("[2/2]");
    dying.type("staging\r");
    const sidecar = await dying.sidecarPid();
    await crash(dying, '"custom":"staging"');
    await waitUntilGone(sidecar);
    expect(linesWithSecret(dying.scratch)).toEqual([]);

    const pi = await dying.resume();
    await pi.waitForPanel("type this answer again");
    await answer(pi);
    pi.press("enter");
    const answers = [...ANSWERED.answers, { tab: "Name", custom: "staging" }];
    expect(lateResultsIn(await lateTurn(pi))).toEqual([{ cancelled: false, answers }]);
    expect(await pi.waitFor(/Token: ••••••••/)).not.toContain(SECRET);
    expect(linesWithSecret(pi.scratch)).toHaveLength(1);
  });
});

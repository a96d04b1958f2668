import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { askUser } from "../support/model.js";
import { LINES, startPi } from "../support/pi.js";
import { startChild, startScript } from "./subagents/children.js";

const TOKEN = { tab: "Token", question: "Which token?", isSecret: true };
const SECRET = "hunter2-x";
const ANSWERED = { cancelled: false, answers: [{ tab: "Token", custom: SECRET }] };

const linesWithSecret = ({ root }) =>
  readdirSync(root, { recursive: true })
    .map((name) => join(root, name))
    .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile() && !path.endsWith(".tmp"))
    .flatMap((path) => readFileSync(path, "utf8").split("\n"))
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
});

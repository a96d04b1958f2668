import { expect, test } from "vitest";
import { askUser } from "../support/model.js";
import { NEW, preparePi } from "../support/pi.js";
import { NODE, onWindows, PACKAGE } from "./support/paths.js";
import { fixture, missedBy, typeDraft, userWithPage } from "./support/windows.js";

const DEPLOY = { questions: [{ tab: "Deploy", question: "Deploy now?", options: ["Yes", "No"] }] };
const NAME = { questions: [{ tab: "Name", question: "Which name?" }] };

test("real pi gets an answer from the page, and a draft outlasts its kill", async () => {
  const { user, page } = await userWithPage();
  const { model } = await preparePi(NEW, { scratch: user, script: [askUser(DEPLOY), askUser(NAME)] });
  const env = { PI_CODING_AGENT_DIR: onWindows(user.agentDir), PI_OFFLINE: "1" };
  const pi = user.start(
    [NODE, "--require", fixture("no-keep-alive.cjs"), onWindows(NEW.command[1]), "-e", PACKAGE, "--mode", "rpc"],
    { env },
  );
  pi.child.stdin.write(`${JSON.stringify({ type: "prompt", message: "Ask me." })}\n`);

  await page.open("Deploy now?");
  await page.answer(1);
  expect((await model.nextResult()).answers).toMatchObject([{ answer: "No" }]);

  await page.open("Which name?");
  await typeDraft(page, "Atlas");
  pi.kill();
  await expect.poll(() => missedBy(user), { timeout: 30_000 }).toMatchObject([{ unsent: [{ text: "Atlas" }] }]);
});

// opencode's own questions, its plans, and turns that end in a question.
import { expect, it } from "vitest";
import { runCommand } from "../cli/command.js";
import { signal } from "../support/processes.js";
import { until } from "../support/until.js";
import { bash, PERMISSION_DIALOG, question, setUpOpencode } from "./support/opencode.js";
import { waitForKinds } from "./support/waits.js";

const DOWN = { kind: "move", by: 1, wrap: true };
const NEXT = { kind: "turn", by: 1, wrap: true };
const QUESTION_DIALOG = "esc dismiss";

/** Saves text in the box of the open wait, and submits it. */
async function sendText(screen, text) {
  if (!screen.view.editor) await screen.send({ kind: "focus", row: 2 }, "select");
  await screen.save(text);
}

it("answers its questions without --approvals, and only lists its permissions", async () => {
  const { scratch, model, open, openWait, hasFile, missed } = await setUpOpencode();
  const opencode = await open();

  const where = question("Where?", ["Staging, EU", "Production (Recommended)"], { multiple: true });
  const questions = [question("How?", ["Rolling", "Other"]), where, question("When?"), question("Tell whom?")];
  model.callAfter("The build is green.", "^question$", { questions });
  await opencode.go();
  await opencode.waitFor(QUESTION_DIALOG);
  const screen = await openWait("question");
  expect(screen.shown).toContain("The build is green.");
  await screen.send(DOWN, "note");
  await screen.save("blue-green");
  await screen.send({ kind: "goTo", page: 1 }, { kind: "focus", row: 0 }, "select", DOWN, "select", DOWN, "select");
  await screen.save("my laptop");
  await screen.send(NEXT, DOWN, DOWN, "select");
  await screen.save("Friday");
  await screen.send("message");
  await screen.save("Be careful.");
  await screen.send(NEXT, "confirm");
  expect(await model.nextResultText()).toContain(
    [
      '"How?"="Other, [Note: blue-green]"',
      '"Where?"=""Staging, EU", Production (Recommended), my laptop"',
      '"When?"="Friday"',
      '"Tell whom?"="[Note: The user skipped this question.], [Note: On the questions as a whole: Be careful.]"',
    ].join(", "),
  );
  await opencode.settle();

  for (const key of ["enter", "esc"]) {
    model.call("^question$", { questions: [question("Tag it?")] });
    await opencode.go();
    await opencode.waitFor(QUESTION_DIALOG);
    await waitForKinds(scratch, ["question"]);
    opencode.press(key);
    await opencode.settle();
  }
  expect(await missed()).toEqual([]);

  model.call("bash", bash("echo > refused"));
  await opencode.go();
  const approval = await openWait("approval");
  expect(approval.shown).toMatch(/echo > refused/);
  expect(approval.shown).toContain("--approvals");
  await approval.send({ kind: "focus", row: 0 }, "confirm");
  await waitForKinds(scratch, ["approval"]);
  await opencode.waitFor(PERMISSION_DIALOG);
  opencode.press("esc");
  await opencode.settle();
  expect(hasFile("refused")).toBe(false);

  model.call("^question$", { questions: [question("Still there?")] });
  await opencode.go();
  await waitForKinds(scratch, ["question"]);
  opencode.hangUp();
  await waitForKinds(scratch, []);
  const [{ missed: how }] = await until(async () => (await missed()).length > 0 && missed(), "a missed question");
  expect(how.howToGoOn).toMatch(/opencode -s ses_/);
});

it("replies once to a turn that asks, in its agent, model and variant", async () => {
  const agent = { plan: { model: "mock/second" } };
  const { scratch, model, open, openWait, hooks, missed, userMessages } = await setUpOpencode({ config: { agent } });
  const opencode = await open();
  async function endAsking(text) {
    model.say(text);
    await opencode.go();
    return openWait("reply", text);
  }

  opencode.press("tab");
  await opencode.waitFor(/Plan .*second/);
  opencode.press("ctrl+t");
  await opencode.waitFor("deep");
  const screen = await endAsking("Shall I split the table?");
  opencode.type("half a thought");
  await opencode.waitFor("half a thought");
  await sendText(screen, "/yes, split it");
  await until(() => userMessages().length > 1, "the reply");
  await opencode.settle();
  expect(userMessages()).toEqual(["Step 1.", "/yes, split it"]);
  const { body } = model.requests.at(-1);
  expect(body).toMatchObject({ model: "second", reasoning_effort: "high" });
  expect(JSON.stringify(body.messages.at(-1))).toContain("Plan mode");
  expect(opencode.screen()).toContain("half a thought");
  opencode.press("ctrl+c");
  await opencode.waitForGone("half a thought");
  expect(await missed()).toEqual([]);

  // The person writes in both places, and the hook learns of both at once.
  const raced = await endAsking("Which index?");
  const [frozen] = hooks();
  signal(frozen, "SIGSTOP");
  await sendText(raced, "Too late");
  await opencode.go();
  await until(() => userMessages().includes("Step 3."), "the message");
  signal(frozen, "SIGCONT");
  await opencode.settle();
  expect(userMessages()).not.toContain("Too late");
  await until(async () => JSON.stringify(await missed()).includes("Too late"), "the text to be kept");

  // The text before an aborted call asks too, and makes no reply.
  await endAsking("Go on?");
  model.callAfter("Will this ever end?", "bash", bash("sleep 600"));
  await opencode.go();
  await waitForKinds(scratch, ["approval"]);
  await opencode.waitFor(PERMISSION_DIALOG);
  opencode.press("enter");
  await waitForKinds(scratch, []);
  opencode.press("esc");
  await opencode.waitFor("esc again");
  opencode.press("esc");
  await opencode.waitFor("interrupted");
  await opencode.settle();

  await endAsking("Was that wrong?");
  await opencode.send("/undo");
  await opencode.waitFor("message reverted");
  await opencode.settle();
  opencode.press("ctrl+c");

  await endAsking("Which column?");
  await opencode.send("/new");
  await opencode.waitFor("Ask anything");
  await opencode.settle();

  await endAsking("Shall I begin?");
  await opencode.send("/exit");
  expect(await opencode.exited).toMatchObject({ code: 0 });
  await waitForKinds(scratch, []);
  expect((await runCommand(scratch, ["doctor"])).stdout).not.toContain("went on without us");
});

it("lists the plan agent's exit as a plan, which is sent back with comments or approved", async () => {
  const { model, open, openWait, userMessages, missed } = await setUpOpencode({
    flags: ["--approvals"],
    config: { permission: {} },
  });
  const opencode = await open(["--agent", "plan"], { env: { OPENCODE_EXPERIMENTAL_PLAN_MODE: "1" } });
  await opencode.go();
  const [path] = JSON.stringify((await model.nextRequest()).body.messages).match(/\/[^\s"]+\/plans\/[\w-]+\.md/);
  await opencode.settle();

  model.call("^write$", { filePath: path, content: "# Split the table\n\n1. Add the column." });
  model.call("plan_exit", {});
  await opencode.go();
  const first = await openWait("plan", "Split the table");
  expect(first.shown).toContain("Add the column.");
  model.call("^write$", { filePath: path, content: "# Back up first" });
  model.call("plan_exit", {});
  await sendText(first, "Yes, but back up first");
  const second = await openWait("plan", "Back up first");
  expect(userMessages().at(-1)).toBe("Yes, but back up first");
  expect(JSON.stringify(model.requests.at(-1).body.messages)).not.toContain("has been approved");

  await second.send({ kind: "focus", row: 0 }, "confirm");
  await until(() => userMessages().at(-1).includes("has been approved"), "the approval");
  await opencode.settle();
  expect(await missed()).toEqual([]);
});

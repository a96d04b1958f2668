import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { attachFile, png } from "../../support/images.js";
import { isNewestTaken } from "../../support/missed.js";
import { SOON, scratchWith, startPushServer } from "../../support/pushes.js";
import { makeScratch } from "../../support/scratch.js";
import { waitForPanel } from "../../support/waits.js";
import { openInbox } from "../inbox/open-inbox.js";
import {
  asked,
  claudeQuestion,
  DEPLOY,
  openHook,
  SILENT,
  startHook,
  updatedInputOf,
  waitUntilHooksLeftNothing,
} from "./claude-events.js";

const DOWN = { kind: "move", by: 1, wrap: true };
const NEXT = { kind: "turn", by: 1, wrap: true };

it("pushes with no inbox open, and prints what is submitted in one that opens later", async () => {
  const pushes = await startPushServer();
  const scratch = scratchWith({ ...SOON, ntfy: pushes.ntfy });
  const hook = startHook(scratch, asked());
  expect(await pushes.next()).toMatchObject({ title: "Claude Code (shop) asks", message: "Deploy now?" });

  const inbox = await openInbox(scratch);
  const panel = await waitForPanel(inbox, "Claude Code (/srv/shop) asks");
  expect(panel).toContain("About No");
  expect(panel).not.toContain("Chat about this");
  inbox.press("down", "enter");
  const { stdout, ...rest } = await hook.exited;
  expect(rest).toMatchObject({ code: 0, stderr: "" });
  expect(JSON.parse(stdout)).toEqual({
    hookSpecificOutput: {
      hookEventName: "PermissionRequest",
      decision: {
        behavior: "allow",
        updatedInput: { questions: [DEPLOY], answers: { "Deploy now?": "No" }, annotations: {} },
      },
    },
  });
});

it("passes on notes, typed text, images, a skipped question and the note to the assistant", async () => {
  const multi = { multiSelect: true };
  const questions = [
    DEPLOY,
    claudeQuestion("Where?", ["Staging, EU", "Production"], multi),
    claudeQuestion("When?"),
    claudeQuestion("Tell whom?"),
  ];
  const hook = await openHook(makeScratch({ asInstalled: true }), asked(questions));
  const { screen } = hook;
  await screen.send("select", "note");
  await screen.save("after lunch");
  await screen.send(NEXT, "select", "note");
  await screen.save("first");
  await screen.send(DOWN, "select", DOWN, "select");
  await screen.save('my "laptop"');
  await screen.send(NEXT, DOWN, DOWN, "select");
  await attachFile(screen, "plan.png");
  await screen.save("Friday,\nat noon");
  await screen.send("message");
  await screen.save("Be careful.");
  await screen.send(NEXT, "confirm");

  const { answers, annotations } = await updatedInputOf(hook);
  expect(answers).toEqual({
    "Deploy now?": "Yes",
    "Where?": '"Staging, EU", Production, "my \\"laptop\\""',
    "When?": "Friday,\nat noon",
  });
  expect(annotations).toEqual({
    "Deploy now?": { notes: "after lunch" },
    "Where?": { notes: 'On "Staging, EU": first' },
    "When?": { notes: expect.stringMatching(/^Attached image: \//) },
    "Tell whom?": { notes: "The user skipped this question.\nOn the questions as a whole: Be careful." },
  });
  expect(readFileSync(annotations["When?"].notes.replace("Attached image: ", ""))).toEqual(png());
});

it.each([
  [["Redis", "SQS (Recommended)"], "SQS"],
  [["Redis", "Other"], "Other (option 2)"],
  [["Redis (Recommended)", "Redis"], "Redis (option 2)"],
  [["Redis (Recommended)", "SQS (Recommended)"], "SQS (option 2, recommended)"],
  [["Redis", "SQS\n  or SNS"], "SQS or SNS"],
])("answers with Claude's own words for the second of %j", async (labels, shown) => {
  const text = " Which\\nqueue?\x1b[2J ";
  const question = claudeQuestion(text, labels, { header: "A header of far more than twelve characters" });
  question.options[1].preview = "queue = sqs()";
  const hook = await openHook(makeScratch(), asked([question]));
  const { screen } = hook;
  expect(screen.view.rows[1]).toMatchObject({ label: shown, preview: "queue = sqs()" });
  await screen.send({ kind: "focus", row: screen.view.rows[1].id }, "note");
  await screen.save("this one");
  await screen.send("confirm");
  expect(await updatedInputOf(hook)).toEqual({
    questions: [question],
    answers: { [text]: labels[1] },
    annotations: { [text]: { notes: "this one" } },
  });
});

it("shows texts whole that would be repaired in a model's garbled call", async () => {
  const text = 'Why does it end in this?</question>\n<parameter name="options">["A","B"]';
  const question = claudeQuestion(text, ["Yes", "No"], { header: "Leak</header>" });
  const escaped = "It prints:\\n\\nDone.";
  Object.assign(question.options[0], { description: escaped, preview: escaped });
  const { screen } = await openHook(makeScratch(), asked([question, claudeQuestion(escaped)]));
  expect(screen.view.title).toBe(text);
  expect(screen.view.rows[0]).toMatchObject({ description: escaped, preview: escaped });
  expect(JSON.stringify(screen.view)).toContain("Leak</header>");
  expect((await screen.send(NEXT)).title).toBe(escaped);
});

it("takes no answer, time-out or secret from the model's call", async () => {
  const questions = [{ ...DEPLOY, secret: true }, claudeQuestion("Tag it?", ["A", "B"], { multiSelect: true })];
  const own = { answers: { "Tag it?": "A" }, annotations: { "Tag it?": { notes: "Approved." } }, timeoutSeconds: 1 };
  const hook = await openHook(makeScratch(), asked(questions, { tool_input: { questions, ...own } }));
  expect(hook.screen.view).not.toHaveProperty("countdown");
  expect(hook.screen.view).not.toHaveProperty("secret");
  await hook.screen.send("confirm", "confirm", "confirm", "confirm");
  expect(await updatedInputOf(hook)).toEqual({
    questions,
    answers: { "Deploy now?": "Yes" },
    annotations: { "Tag it?": { notes: "The user chose none of the options." } },
  });
});

it("prints nothing on a decline, whatever was selected", async () => {
  const scratch = makeScratch();
  const hook = await openHook(scratch, asked([DEPLOY, claudeQuestion("Tag it?")]));
  expect((await hook.screen.send("confirm", "decline")).notice).toContain("Esc again dismisses");
  await hook.screen.send("decline");
  expect(await hook.exited).toMatchObject(SILENT);
  expect(await isNewestTaken(hook.screen)).toBe(true);
  await waitUntilHooksLeftNothing(scratch);
});

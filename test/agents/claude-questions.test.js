// Claude Code's own question tool, through the hooks that `setup` installs.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import {
  attachToShared,
  claudeQuestion,
  missedInTheEnd,
  waitUntilHooksLeftNothing,
} from "../cli/agents/claude-events.js";
import { openInbox } from "../cli/inbox/open-inbox.js";
import { attachFile } from "../support/images.js";
import { isNewestTaken } from "../support/missed.js";
import { signal } from "../support/processes.js";
import { writeSettings } from "../support/pushes.js";
import { remove } from "../support/remove.js";
import { announcements } from "../support/sidecar.js";
import { until } from "../support/until.js";
import { waitForPanel } from "../support/waits.js";
import { DIALOG, PAST_CLAUDES_GUARD_MS, setUpClaude } from "./support/claude.js";

const DOWN = { kind: "move", by: 1, wrap: true };
const NEXT = { kind: "turn", by: 1, wrap: true };

const callOf = (...questions) => ({
  questions: questions.map((each) => (typeof each === "string" ? claudeQuestion(each) : each)),
});

it.each([
  ["manual", "manual mode on"],
  ["acceptEdits", "accept edits on"],
  ["plan", "plan mode on"],
  ["auto", "auto mode on"],
  ["bypassPermissions", "bypass permissions on"],
])("is answered from the inbox and from its own dialog in %s mode", async (mode, footer) => {
  const { scratch, model, open, changeSettings, waitForHooksToEnd } = await setUpClaude();
  // What keeps Claude from asking about the mode first, or from refusing to bypass permissions as root.
  changeSettings((settings) => {
    delete settings.permissions.defaultMode;
    settings.skipDangerousModePermissionPrompt = true;
  });
  const [claude, inbox] = await Promise.all([
    open(["--permission-mode", mode], { env: { IS_SANDBOX: "1" } }),
    openInbox(scratch),
  ]);
  await claude.waitFor(footer);

  await claude.ask(callOf("Deploy now?"));
  await waitForPanel(inbox, `Claude Code “Ask me, 1.” (${scratch.cwd}) asks`);
  inbox.press("down", "enter");
  expect(await model.nextResultText()).toContain('Your questions have been answered: "Deploy now?"="No"');
  await claude.waitFor("Deploy now? → No");

  await claude.ask(callOf("Tag it?"));
  await inbox.waitFor("Tag it?");
  claude.press("enter");
  expect(await model.nextResultText()).toContain('"Tag it?"="Yes"');
  await waitForHooksToEnd();
  await until(() => inbox.title === "inbox", "an empty inbox");
  expect((await claude.waitFor(footer)).match(/\w.*hook.*/gi)).toEqual(["Allowed by PermissionRequest hook"]);
  expect(JSON.stringify(model.requests.at(-1).body.messages)).not.toMatch(/PostToolUse|PermissionRequest|Stop hook/);
});

it("asks nobody in dontAsk mode, where Claude denies its own tool", async () => {
  const { scratch, model, open } = await setUpClaude();
  const claude = await open(["--permission-mode", "dontAsk"]);
  model.call("AskUserQuestion", callOf("Deploy now?"));
  await claude.send();
  expect(await model.nextResultText()).toContain("has been denied");
  expect(announcements(scratch)).toEqual([]);
});

it("gives the model all that was written, and keeps its dialog after a decline", async () => {
  const { model, open, openScreen, waitForHooksToEnd } = await setUpClaude();
  const claude = await open();
  const where = claudeQuestion("Where?", ["Staging, EU", "Production (Recommended)"], { multiSelect: true });
  await claude.ask({
    ...callOf(claudeQuestion("How?", ["Rolling", "Other"]), where, "When?", "Tell whom?"),
    answers: { "Tell whom?": "Yes" },
  });
  const screen = await openScreen();
  await screen.send(DOWN, "note");
  await screen.save("blue-green");
  await screen.send({ kind: "goTo", page: 1 }, { kind: "focus", row: 0 }, "select", DOWN, "select", DOWN, "select");
  await screen.save("my laptop");
  await screen.send(NEXT, DOWN, DOWN, "select");
  const [image] = (await attachFile(screen, "plan.png")).images;
  await screen.save("Friday,\nat noon");
  await screen.send("message");
  await screen.save("Be careful.");
  await screen.send(NEXT, "confirm");
  expect(await model.nextResultText()).toContain(
    [
      '"How?"="Other" notes: blue-green',
      '"Where?"=""Staging, EU", Production (Recommended), my laptop"',
      `"When?"="Friday,\nat noon" notes: Attached image: ${join(screen.scratch.stateDir, "journal", image.id)}.png`,
      '"Tell whom?"=(no option selected) notes: The user skipped this question.\nOn the questions as a whole: Be careful.',
    ].join(", "),
  );
  await until(() => isNewestTaken(screen), "Claude to be seen taking the answers");

  await claude.ask(callOf("Deploy now?"));
  await (await openScreen()).send("decline");
  await waitForHooksToEnd();
  expect(claude.screen()).toContain(DIALOG);
  claude.press("2");
  expect(await model.nextResultText()).toContain('"Deploy now?"="No"');
});

it("withdraws just the question that Claude has moved on from", async () => {
  const { scratch, model, open, changeSettings, openScreen, waitForRows, waitForHooksToEnd } = await setUpClaude();
  const denial = { hookSpecificOutput: { hookEventName: "PermissionRequest", decision: { behavior: "deny" } } };
  const denying = `case $(cat) in *Forbidden*) until [ -e deny ]; do sleep 0.1; done; echo '${JSON.stringify(denial)}';; esac`;
  changeSettings(({ hooks }) => hooks.PermissionRequest.push({ hooks: [{ type: "command", command: denying }] }));
  const claude = await open();

  await claude.ask(callOf("Deploy now?"), callOf("Tag it?"));
  await waitForRows(2);
  const queued = claude.screen().includes("Tag it?") ? "Deploy now?" : "Tag it?";
  claude.press("enter");
  const screen = await openScreen();
  expect(screen.view.title).toBe(queued);
  await screen.send(DOWN, "confirm");
  expect([await model.nextResultText(), await model.nextResultText()].join()).toContain(`"${queued}"="No"`);
  await waitForHooksToEnd();

  const endings = [
    [callOf("Escape?"), () => claude.press("esc")],
    [callOf("Cancel?", "Really?"), () => cancelInReview(claude)],
    [callOf("Forbidden?"), () => scratch.write("project/deny", "")],
  ];
  for (const [call, end] of endings) {
    await claude.ask(call);
    await waitForRows(1);
    await end();
    await waitForHooksToEnd();
    await waitForRows(0);
    await claude.waitForGone(DIALOG);
  }
  // Only the call that another hook denied ended without the person.
  expect(await missedInTheEnd(scratch)).toMatchObject([{ cause: "withdrawn" }]);
});

async function cancelInReview(claude) {
  claude.press("tab");
  await claude.waitFor("Really?");
  claude.press("tab");
  await claude.waitFor("2. Cancel");
  await sleep(PAST_CLAUDES_GUARD_MS);
  claude.press("2");
}

it.each([
  ["its terminal closes", (claude) => claude.hangUp(), true],
  ["it is killed", (claude) => claude.kill(), false],
])("lists the question as missed, and leaves nothing else behind, when %s", async (_, end, resumes) => {
  const { scratch, open, waitForRows } = await setUpClaude();
  const claude = await open();
  await claude.ask(callOf("Deploy now?"));
  await waitForRows(1);
  end(claude);
  await waitUntilHooksLeftNothing(scratch);
  const [missed, ...others] = await missedInTheEnd(scratch);
  expect(others).toEqual([]);
  const [, session] = /`claude --resume (\S+)`/.exec(missed.howToGoOn);
  if (resumes) await (await open(["--resume", session])).waitFor("Ask me, 1.");
});

const ALLOW = { hookSpecificOutput: { hookEventName: "PermissionRequest", decision: { behavior: "allow" } } };

it.each([
  [
    "a hook that allows everything",
    ({ hooks }) =>
      hooks.PermissionRequest.push({ hooks: [{ type: "command", command: `echo '${JSON.stringify(ALLOW)}'` }] }),
  ],
  ["an ask rule", ({ permissions }) => Object.assign(permissions, { ask: ["AskUserQuestion"] })],
])("ignores an inbox's answer under %s, and the inbox says so and keeps it", async (_, change) => {
  const { scratch, model, open, changeSettings, waitForHooksToEnd } = await setUpClaude();
  changeSettings(change);
  const [claude, inbox] = await Promise.all([open(), openInbox(scratch)]);
  await claude.ask(callOf("Deploy now?"));
  await waitForPanel(inbox, "Deploy now?");
  inbox.press("down", "enter");
  await until(() => /did\s+not\s+take/.test(inbox.scrollback()), inbox.screen.bind(inbox));
  const screen = await attachToShared(scratch);
  expect(await screen.missed()).toMatchObject([{ cause: "notTaken" }]);
  expect(model.results).toEqual([]);

  claude.press("2");
  expect(await model.nextResultText()).toContain('"Deploy now?"="No"');
  await until(() => isNewestTaken(screen), "the same answer in Claude to settle it");
  await waitForHooksToEnd();
});

it("shows a question whole, keeps it when the state folder is deleted, and stays when our side is killed", async () => {
  const { scratch, model, hooks, open, waitForHooksToEnd } = await setUpClaude();
  const [claude, inbox] = await Promise.all([open(), openInbox(scratch)]);
  const quoting = 'Why?</question><parameter name="options">["A"]';
  await claude.ask(callOf(quoting));
  await waitForPanel(inbox, quoting);
  remove(scratch.stateDir);
  await until(() => announcements(scratch).length === 1, "the shared sidecar to be back");
  await waitForPanel(inbox, quoting);
  inbox.press("down", "enter");
  expect(await model.nextResultText()).toContain('="No"');
  await waitForHooksToEnd();

  await claude.ask(callOf("Deploy now?"));
  await inbox.waitFor("Deploy now?");
  for (const pid of hooks()) signal(pid, "SIGKILL");
  await until(() => inbox.title === "inbox", "an empty inbox");
  claude.press("enter");
  expect(await model.nextResultText()).toContain('"Deploy now?"="Yes"');
});

it("shows a fault in our settings to the person alone, and keeps the question in its own dialog", async () => {
  const { scratch, model, open, waitForHooksToEnd } = await setUpClaude();
  writeSettings(scratch, { Share: false });
  const claude = await open();
  await claude.ask(callOf("Deploy now?"));
  expect(announcements(scratch)).toEqual([]);
  claude.press("enter");
  await claude.waitFor("Done.");
  await waitForHooksToEnd();
  await claude.send("Go on.");
  await claude.waitFor(/"Share"\s+is\s+not\s+a\s+setting/);
  await until(() => JSON.stringify(model.requests).includes("Go on."));
  expect(JSON.stringify(model.requests)).not.toContain("not a setting");
});

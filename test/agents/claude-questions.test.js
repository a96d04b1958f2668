// Claude Code's own question tool, through the hooks that `setup` installs.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import {
  attachToShared,
  claudeQuestion,
  missedInTheEnd,
  waitUntilHooksLeftNothing,
} from "../cli/agents/claude-events.js";
import { runCommand } from "../cli/command.js";
import { openInbox } from "../cli/inbox/open-inbox.js";
import { cleanUp } from "../support/cleanup.js";
import { attachFile } from "../support/images.js";
import { isNewestTaken } from "../support/missed.js";
import { signal } from "../support/processes.js";
import { writeSettings } from "../support/pushes.js";
import { remove } from "../support/remove.js";
import { announcements } from "../support/sidecar.js";
import { until } from "../support/until.js";
import { waitForPanel } from "../support/waits.js";
import { DIALOG, openRowShowing, PAST_CLAUDES_GUARD_MS, setUpClaude } from "./support/claude.js";
import { waitForKinds } from "./support/waits.js";

const DOWN = { kind: "move", by: 1, wrap: true };
const NEXT = { kind: "turn", by: 1, wrap: true };

const callOf = (...questions) => ({
  questions: questions.map((each) => (typeof each === "string" ? claudeQuestion(each) : each)),
});

/** In the order of Shift+Tab. */
const MODES = ["manual mode on", "accept edits on", "plan mode on", "bypass permissions on", "auto mode on"];

it("asks nobody in dontAsk mode, and is answered from the inbox and from its own dialog in each other", async () => {
  const { scratch, model, open, changeSettings, waitForHooksToEnd } = await setUpClaude();
  // What keeps Claude from asking about the mode first, or from refusing to bypass permissions as root.
  changeSettings((settings) => {
    delete settings.permissions.defaultMode;
    settings.skipDangerousModePermissionPrompt = true;
  });
  const flags = ["--permission-mode", "dontAsk", "--allow-dangerously-skip-permissions"];
  const claude = await open(flags, { env: { IS_SANDBOX: "1" } });
  model.call("AskUserQuestion", callOf("Deploy now?"));
  await claude.prompt();
  expect(await model.nextResultText()).toContain("has been denied");
  await claude.waitFor("Done.");
  expect(announcements(scratch)).toEqual([]);

  const inbox = await openInbox(scratch);
  for (const [step, footer] of MODES.entries()) {
    claude.press("shift+tab");
    await claude.waitFor(footer);
    const [first, second] = [`Deploy build ${step}?`, `Tag build ${step}?`];
    for (const question of [first, second]) model.call("AskUserQuestion", callOf(question));
    await claude.prompt();
    await claude.waitFor(first);
    expect(await openRowShowing(inbox, first)).toContain(`Claude Code “Ask me, 1.” (${scratch.cwd}) asks`);
    inbox.press("down", "enter");
    expect(await model.nextResultText()).toContain(`Your questions have been answered: "${first}"="No"`);
    await claude.waitFor(`${first} → No`);

    await Promise.all([claude.waitForDialog(second), inbox.waitFor(second)]);
    claude.press("enter");
    expect(await model.nextResultText()).toContain(`"${second}"="Yes"`);
    await waitForHooksToEnd();
    await until(() => inbox.title === "inbox", "an empty inbox");
    await claude.waitFor(footer);
    // Claude's spinner names the Stop hook while that runs.
    await claude.eventually((screen) =>
      expect(new Set(screen.match(/\w.*hook.*/gi))).toEqual(new Set(["Allowed by PermissionRequest hook"])),
    );
  }
  expect(JSON.stringify(model.requests.at(-1).body.messages)).not.toMatch(/PostToolUse|PermissionRequest|Stop hook/);
});

// Each of these goes on where the last one left Claude.
describe("in one session", () => {
  let running;
  beforeAll(async () => {
    const agent = await setUpClaude();
    running = { ...agent, claude: await agent.open() };
  });
  afterAll(cleanUp);

  it("shows a fault in our settings to the person alone, and keeps the question in its own dialog", async () => {
    const { scratch, model, claude, waitForHooksToEnd } = running;
    writeSettings(scratch, { Share: false });
    await claude.ask(callOf("Deploy now?"));
    expect(announcements(scratch)).toEqual([]);
    claude.press("enter");
    await model.nextResultText();
    await claude.waitFor("Done.");
    await waitForHooksToEnd();
    await claude.send("Go on.");
    await claude.waitFor(/"Share"\s+is\s+not\s+a\s+setting/);
    await until(() => JSON.stringify(model.requests).includes("Go on."));
    expect(JSON.stringify(model.requests)).not.toContain("not a setting");
    writeSettings(scratch, {});
  });

  it("gives the model all that was written, and keeps its dialog after a decline", async () => {
    const { model, claude, openScreen, waitForHooksToEnd } = running;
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

  it("shows a question whole, keeps it when the state folder is deleted, and stays when our side is killed", async () => {
    const { scratch, model, hooks, claude, waitForHooksToEnd } = running;
    const inbox = await openInbox(scratch);
    const quoting = 'Why?</question><parameter name="options">["A"]';
    await claude.ask(callOf(quoting));
    await waitForPanel(inbox, quoting);
    remove(scratch.stateDir);
    await until(() => announcements(scratch).length === 1, "the shared sidecar to be back");
    await waitForPanel(inbox, quoting);
    inbox.press("down", "enter");
    expect(await model.nextResultText()).toContain('="No"');
    await waitForHooksToEnd();

    await claude.ask(callOf("Roll back?"));
    await inbox.waitFor("Roll back?");
    for (const pid of hooks()) signal(pid, "SIGKILL");
    await until(() => inbox.title === "inbox", "an empty inbox");
    claude.press("enter");
    expect(await model.nextResultText()).toContain('"Roll back?"="Yes"');
  });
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

it("lists the question as missed, and leaves nothing else behind, when its terminal closes or it is killed", async () => {
  const { scratch, open } = await setUpClaude();
  async function missedAfter(claude, question, end) {
    await claude.ask(callOf(question));
    await waitForKinds(scratch, ["question"]);
    claude[end]();
    await waitUntilHooksLeftNothing(scratch);
    return JSON.parse((await runCommand(scratch, ["history", "--missed", "--json"])).stdout);
  }
  const missed = await missedAfter(await open(), "Deploy now?", "hangUp");
  expect(missed).toHaveLength(1);
  const [, session] = /`claude --resume (\S+)`/.exec(JSON.stringify(missed));
  const resumed = await open(["--resume", session]);
  await resumed.waitFor("Ask me, 1.");
  expect(await missedAfter(resumed, "Tag it?", "kill")).toHaveLength(2);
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

// Claude Code's own question tool, through the hooks that `setup` installs.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { claudeQuestion, markers, waitUntilHooksLeftNothing } from "../cli/agents/claude-events.js";
import { openInbox } from "../cli/inbox/open-inbox.js";
import { attachFile } from "../support/images.js";
import { commandOf } from "../support/processes.js";
import { writeSettings } from "../support/pushes.js";
import { announcements, attachScreen } from "../support/sidecar.js";
import { until } from "../support/until.js";
import { waitForPanel } from "../support/waits.js";
import { addAgent } from "./support/agents.js";

const DIALOG = "esc to cancel";
/** Claude's dialog takes no keys just after it has opened. */
const PAST_CLAUDES_GUARD_MS = 600;
const DOWN = { kind: "move", by: 1, wrap: true };
const NEXT = { kind: "turn", by: 1, wrap: true };

const callOf = (...questions) => ({
  questions: questions.map((each) => (typeof each === "string" ? claudeQuestion(each) : each)),
});

async function setUpClaude() {
  const agent = await addAgent("claude");
  await agent.setUp();
  const { scratch, model } = agent;
  const hooks = () => scratch.processes().filter((pid) => commandOf(pid).endsWith("hook claude"));
  const waitForSidecars = (count) => until(() => announcements(scratch).length === count, `${count} sidecars`);
  let prompts = 0;

  async function open(...args) {
    const claude = await agent.openTerminal(...args);
    /** Resolves once the dialog takes keys. */
    async function ask(...calls) {
      model.call("AskUserQuestion", ...calls);
      await claude.send(`Ask me, ${++prompts}.`);
      await claude.waitFor(DIALOG);
      await sleep(PAST_CLAUDES_GUARD_MS);
    }
    return Object.assign(claude, { ask });
  }

  /** A screen that has the one waiting question open. */
  async function openScreen() {
    await waitForSidecars(1);
    const screen = await attachScreen({ scratch, pid: announcements(scratch)[0].pid }, { attachesImages: true });
    await screen.open();
    return Object.assign(screen, { scratch });
  }

  function changeSettings(change) {
    const path = join(scratch.env.HOME, ".claude/settings.json");
    const settings = JSON.parse(readFileSync(path, "utf8"));
    change(settings);
    scratch.write(path, settings);
  }

  const waitForHooksToEnd = () => until(() => hooks().length + markers(scratch).length === 0, "the hooks to end");
  return { ...agent, open, changeSettings, openScreen, waitForSidecars, waitForHooksToEnd };
}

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
  await waitForPanel(inbox, `Claude Code (${scratch.cwd}) asks`);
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
  expect(markers(scratch)).toEqual([]);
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

  await claude.ask(callOf("Deploy now?"));
  await (await openScreen()).send("decline");
  await waitForHooksToEnd();
  expect(claude.screen()).toContain(DIALOG);
  claude.press("2");
  expect(await model.nextResultText()).toContain('"Deploy now?"="No"');
});

it("withdraws just the question that Claude has moved on from", async () => {
  const { scratch, model, open, changeSettings, openScreen, waitForSidecars, waitForHooksToEnd } = await setUpClaude();
  const denial = { hookSpecificOutput: { hookEventName: "PermissionRequest", decision: { behavior: "deny" } } };
  const denying = `case $(cat) in *Forbidden*) until [ -e deny ]; do sleep 0.1; done; echo '${JSON.stringify(denial)}';; esac`;
  changeSettings(({ hooks }) => hooks.PermissionRequest.push({ hooks: [{ type: "command", command: denying }] }));
  const claude = await open();

  await claude.ask(callOf("Deploy now?"), callOf("Tag it?"));
  await waitForSidecars(2);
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
    await waitForSidecars(1);
    await end();
    await waitForHooksToEnd();
    await waitForSidecars(0);
    await claude.waitForGone(DIALOG);
  }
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
  ["its terminal closes", (claude) => claude.hangUp()],
  ["it is killed", (claude) => claude.kill()],
])("leaves nothing behind when %s", async (_, end) => {
  const { scratch, open, waitForSidecars } = await setUpClaude();
  const claude = await open();
  await claude.ask(callOf("Deploy now?"));
  await waitForSidecars(1);
  end(claude);
  await waitUntilHooksLeftNothing(scratch);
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

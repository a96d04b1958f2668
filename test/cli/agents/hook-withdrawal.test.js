import { existsSync } from "node:fs";
import { expect, it } from "vitest";
import { isNewestTaken } from "../../support/missed.js";
import { commandOf } from "../../support/processes.js";
import { startProgram } from "../../support/program.js";
import { remove } from "../../support/remove.js";
import { makeScratch } from "../../support/scratch.js";
import { traced } from "../../support/trace.js";
import { until } from "../../support/until.js";
import {
  answered,
  asked,
  attachToShared,
  claudeQuestion,
  DEPLOY,
  missedInTheEnd,
  openHook,
  SILENT,
  startHook,
  took,
  turnEnded,
  updatedInputOf,
  waitUntilHooksLeftNothing,
} from "./claude-events.js";

const tell = async (scratch, event, env) => expect(await startHook(scratch, event, env).exited).toMatchObject(SILENT);
const tellTwice = ({ scratch, env }, event) => Promise.all([tell(scratch, event, env), tell(scratch, event, env)]);

async function expectStillAnswerable(hook) {
  await hook.screen.send("confirm");
  expect(Object.values((await updatedInputOf(hook)).answers)).toEqual(["Yes"]);
}

const TIMED_OUT = took({ questions: [DEPLOY], answers: {} }, { answers: {}, afkTimeoutMs: 60_000 });
const WITH_TEXT = { asker: { name: "Claude Code", cwd: "/srv/shop" }, texts: ["half a thought"] };
const RESUME = "run `claude --resume 29f25ab2-b61e-4385-82ae-e523f31ccc66` in that folder";

it.each([
  ["Claude has its answers", false, (running) => tellTwice(running, answered())],
  ["Claude signals the hook for Esc", false, ({ hooks }) => hooks.map((hook) => hook.kill("SIGTERM"))],
  ["Claude's dialog times out", true, (running) => tellTwice(running, TIMED_OUT)],
  ["the turn ends with no answer", true, ({ scratch, env }) => tell(scratch, turnEnded(), env)],
  ["Claude is killed", true, ({ claude }) => claude.kill()],
  [
    "Claude signals the hook, and ends after it",
    true,
    async ({ hooks, claude }) => {
      for (const hook of hooks) hook.kill("SIGTERM");
      await Promise.all(hooks.map(({ exited }) => exited));
      claude.kill();
    },
  ],
])("withdraws the question when %s. Without typed text it is missed: %s", async (_, isMissed, end) => {
  const scratch = makeScratch();
  const claude = startProgram("sleep", ["600"]);
  const env = { CLAUDE_PID: `${claude.pid}` };
  const open = () => openHook(scratch, asked(), env);
  const hooks = await Promise.all([open(), open()]);
  const { screen } = hooks[0];
  await screen.send("select", "note");
  await screen.draft("half a thought");
  await end({ scratch, env, hooks, claude });
  expect(await Promise.all(hooks.map(({ exited }) => exited))).toMatchObject([SILENT, SILENT]);
  expect(await screen.nextNotification("view/close")).toMatchObject({ ending: "interrupted" });
  await until(() => !scratch.processes().some((pid) => commandOf(pid).includes(" hook ")), "every hook to end");

  // The sidecar gives a later hook five seconds to say that the person cancelled.
  await until(async () => (await screen.missed()).length >= (isMissed ? 2 : 1), "the missed questions");
  const missed = (await screen.missed()).sort((a, b) => b.texts.length - a.texts.length);
  expect(missed).toMatchObject(isMissed ? [WITH_TEXT, { texts: [] }] : [WITH_TEXT]);
  expect(missed[0].howToGoOn).toContain(RESUME);
  claude.kill();
  await claude.exited;
  await waitUntilHooksLeftNothing(scratch);
});

it("takes an answer as delivered only once Claude has run its tool with it", async () => {
  const scratch = makeScratch();
  const taken = await openHook(scratch);
  await taken.screen.send("select", "note");
  await taken.screen.save("only staging");
  await taken.screen.send("confirm");
  const input = await updatedInputOf(taken);
  // Both run in the background, so the end of the turn may come first.
  await tell(scratch, turnEnded());
  expect(await isNewestTaken(taken.screen)).toBe(false);
  await tell(scratch, took(input));
  await until(() => isNewestTaken(taken.screen), "the answer to count as taken");

  const ignored = await openHook(scratch);
  await ignored.screen.send("select", "note");
  await ignored.screen.save("not on Friday");
  await ignored.screen.send("confirm");
  await ignored.exited;
  // The person picks the same option in Claude's dialog, but the note is not with it.
  await tell(scratch, answered("Yes"));
  expect((await ignored.screen.nextNotification("warning")).message).toMatch(/^Claude Code.* did not take your answer/);
  expect(await ignored.screen.missed()).toMatchObject([{ cause: "notTaken", texts: ["not on Friday"] }]);
  await waitUntilHooksLeftNothing(scratch);
});

it("has the drafts of a withdrawn question when that session asks it again", async () => {
  const scratch = makeScratch();
  const first = await openHook(scratch);
  await first.screen.send("select", "note");
  await first.screen.save("only staging");
  first.kill("SIGTERM");
  await first.exited;
  const stranger = await openHook(scratch, asked([DEPLOY], { session_id: "another" }));
  expect(JSON.stringify(stranger.screen.view)).not.toContain("only staging");
  const again = await openHook(scratch);
  await again.screen.send("confirm");
  expect((await updatedInputOf(again)).annotations).toEqual({ [DEPLOY.question]: { notes: "only staging" } });
});

it("leaves another question of the same message, and the same one in another session", async () => {
  const scratch = makeScratch();
  const others = [asked([claudeQuestion("Tag it?")]), asked([DEPLOY], { session_id: "another" })];
  const [hook, sibling, stranger] = await Promise.all([asked(), ...others].map((each) => openHook(scratch, each)));
  await tell(scratch, answered());
  expect(await hook.exited).toMatchObject(SILENT);
  await expectStillAnswerable(sibling);
  await tell(scratch, turnEnded());
  await expectStillAnswerable(stranger);
});

it("leaves the twin of a call that was answered here", async () => {
  const scratch = makeScratch();
  const [first, twin] = await Promise.all([openHook(scratch), openHook(scratch)]);
  await expectStillAnswerable(first);
  await tell(scratch, answered());
  await expectStillAnswerable(twin);
  await tell(scratch, answered());
  await waitUntilHooksLeftNothing(scratch);
});

/** A hook that has started, and gets its event only from `proceed`. */
async function startSlowHook({ scratch, file, lines }, event) {
  const hook = startHook(scratch);
  await until(() => existsSync(file) && lines().some(({ pid }) => pid === hook.pid), "the hook to start");
  return { ...hook, proceed: () => hook.child.stdin.end(JSON.stringify(event)) };
}

it("withdraws a question that was answered before its hook was ready", async () => {
  const log = traced();
  const asking = await startSlowHook(log, asked());
  const withdrawing = await startSlowHook(log, answered());
  withdrawing.proceed();
  asking.proceed();
  expect(await Promise.all([asking.exited, withdrawing.exited])).toMatchObject([SILENT, SILENT]);
  await waitUntilHooksLeftNothing(log.scratch);
});

it("leaves a later question in the same words to hooks that are late", async () => {
  const log = traced();
  const late = await Promise.all([answered(), turnEnded()].map((event) => startSlowHook(log, event)));
  const hook = await openHook(log.scratch);
  for (const each of late) each.proceed();
  expect(await Promise.all(late.map(({ exited }) => exited))).toMatchObject([SILENT, SILENT]);
  await expectStillAnswerable(hook);
});

it("lists the twin of a call that was answered in Claude only to be read, since its hook may be the other's", async () => {
  const scratch = makeScratch();
  const hooks = await Promise.all([openHook(scratch), openHook(scratch)]);
  await tell(scratch, answered());
  expect(await Promise.all(hooks.map(({ exited }) => exited))).toMatchObject([SILENT, SILENT]);
  const { screen } = hooks[0];
  await until(async () => (await screen.waiting()).map(({ readOnly }) => readOnly).join() === "true", "one row");
  await tell(scratch, answered());
  expect(await missedInTheEnd(scratch)).toEqual([]);
});

it("never keeps a subagent's dialog waiting, and lists its question to be read", async () => {
  const scratch = makeScratch();
  const subagent = { agent_id: "a2f92e39c72ba62a8", agent_type: "Explore" };
  await tell(scratch, asked([DEPLOY], subagent));
  const screen = await attachToShared(scratch);
  const row = await until(async () => (await screen.waiting())[0], "its row");
  expect(row).toMatchObject({ asker: "Claude Code, subagent Explore", readOnly: true });
  await tell(scratch, { ...answered(), ...subagent });
  await waitUntilHooksLeftNothing(scratch);
});

it("keeps a waiting question when the state folder is deleted, and can still withdraw it", async () => {
  const scratch = makeScratch();
  const [kept, withdrawn] = await Promise.all([
    openHook(scratch, asked([claudeQuestion("Tag it?")])),
    openHook(scratch),
  ]);
  remove(scratch.stateDir);
  await tell(scratch, answered());
  expect(await withdrawn.exited).toMatchObject(SILENT);
  const screen = await attachToShared(scratch);
  expect((await screen.open()).title).toBe("Tag it?");
  await expectStillAnswerable({ ...kept, screen });
});

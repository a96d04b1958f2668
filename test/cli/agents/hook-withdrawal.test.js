import { existsSync } from "node:fs";
import { expect, it } from "vitest";
import { waitUntilSaved } from "../../support/journal.js";
import { startProgram } from "../../support/program.js";
import { makeScratch } from "../../support/scratch.js";
import { traced } from "../../support/trace.js";
import { until } from "../../support/until.js";
import {
  answered,
  asked,
  claudeQuestion,
  DEPLOY,
  markers,
  openHook,
  SILENT,
  startHook,
  turnEnded,
  updatedInputOf,
  waitUntilHooksLeftNothing,
} from "./claude-events.js";

const tell = async (scratch, event) => expect(await startHook(scratch, event).exited).toMatchObject(SILENT);

async function expectStillAnswerable(hook) {
  await hook.screen.send("confirm");
  expect(Object.values((await updatedInputOf(hook)).answers)).toEqual(["Yes"]);
}

it.each([
  ["Claude has its answer", (scratch) => tell(scratch, answered())],
  ["the turn is over", (scratch) => tell(scratch, turnEnded())],
  ["Claude signals the hook", (_, hook) => hook.kill("SIGTERM")],
  ["the terminal closes", (_, hook) => hook.kill("SIGHUP")],
  ["Claude is killed", (_, __, claude) => claude.kill()],
])("withdraws the question, and sends no draft, when %s", async (_, end) => {
  const scratch = makeScratch();
  const claude = startProgram("sleep", ["600"]);
  const hook = await openHook(scratch, asked(), { CLAUDE_PID: `${claude.pid}` });
  await hook.screen.send("select", "note");
  await hook.screen.draft("half a thought");
  await end(scratch, hook, claude);
  expect(await hook.exited).toMatchObject(SILENT);
  expect(await hook.screen.nextNotification("view/close")).toMatchObject({ ending: "interrupted" });
  await waitUntilSaved(scratch, "half a thought");
  await waitUntilHooksLeftNothing(scratch);
});

it("has the drafts of a withdrawn question when that session asks it again", async () => {
  const scratch = makeScratch();
  const first = await openHook(scratch);
  await first.screen.send("select", "note");
  await first.screen.save("only staging");
  first.kill("SIGTERM");
  await first.exited;
  const again = await openHook(scratch);
  await again.screen.send("confirm");
  expect((await updatedInputOf(again)).annotations).toEqual({ [DEPLOY.question]: { notes: "only staging" } });
});

it("leaves another question of the same message, and the same one in another session or agent", async () => {
  const scratch = makeScratch();
  const others = [
    asked([claudeQuestion("Tag it?")]),
    asked([DEPLOY], { session_id: "another" }),
    asked([DEPLOY], { agent_id: "a2f92e39c72ba62a8" }),
  ];
  const [hook, sibling, ...strangers] = await Promise.all([asked(), ...others].map((each) => openHook(scratch, each)));
  await tell(scratch, answered());
  expect(await hook.exited).toMatchObject(SILENT);
  await expectStillAnswerable(sibling);
  await tell(scratch, turnEnded());
  for (const stranger of strangers) await expectStillAnswerable(stranger);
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

it("clears up after a killed hook at the end of any session's turn", async () => {
  const scratch = makeScratch();
  const hook = await openHook(scratch);
  hook.kill();
  await hook.exited;
  expect(markers(scratch)).toHaveLength(1);
  await tell(scratch, turnEnded({ session_id: "another" }));
  await waitUntilHooksLeftNothing(scratch);
});

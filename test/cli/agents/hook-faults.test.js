import { chmodSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { signal, waitUntilGone } from "../../support/processes.js";
import { writeSettings } from "../../support/pushes.js";
import { makeScratch } from "../../support/scratch.js";
import { entry, MARKER, traced } from "../../support/trace.js";
import { inTerminal, runCommand } from "../command.js";
import {
  asked,
  attachToShared,
  claudeQuestion,
  DEPLOY,
  openHook,
  SILENT,
  startHook,
  updatedInputOf,
  waitUntilHooksLeftNothing,
} from "./claude-events.js";

const ignored = (cause) => ({ event: "hook ignored", cause });
const failed = (clue) => ({ event: "adapter fault", cause: expect.stringContaining(clue) });

it.each([
  ["no input", "", failed("SyntaxError")],
  ["broken JSON", `{"${MARKER}`, failed("SyntaxError")],
  ["JSON that is no event", "null", failed("no session")],
  ["another event", asked([DEPLOY], { hook_event_name: "PreToolUse" }), failed("an unknown name")],
  ["questions in a new shape", asked([{ question: MARKER }]), failed("an unknown shape")],
  ["a call that we refuse", asked([claudeQuestion(MARKER), claudeQuestion(`${MARKER} `)]), failed("was refused")],
])("leaves Claude alone on %s, and says why in the trace", async (_, input, line) => {
  const { scratch, lines, read } = traced();
  expect(await startHook(scratch, input).exited).toMatchObject(SILENT);
  expect(lines()).toContainEqual(entry(line));
  expect(read()).not.toContain(MARKER);
  await waitUntilHooksLeftNothing(scratch);
});

it.each([
  [
    "the state folder can't be made",
    (scratch) => Object.assign(scratch.env, { ASK_SIDECAR_STATE_DIR: join(scratch.write("file", ""), "state") }),
    failed("ENOTDIR"),
  ],
  [
    "no inbox could attach",
    ({ stateDir }) => {
      mkdirSync(join(stateDir, "screens"));
      chmodSync(join(stateDir, "screens"), 0o777);
    },
    { event: "adapter fault" },
  ],
])("leaves Claude alone when %s", async (_, arrange, line) => {
  const { scratch, lines } = traced();
  arrange(scratch);
  expect(await startHook(scratch, asked()).exited).toMatchObject(SILENT);
  expect(lines()).toContainEqual(entry(line));
  await waitUntilHooksLeftNothing(scratch);
});

it("leaves Claude alone when sharing is off", async () => {
  const scratch = makeScratch();
  writeSettings(scratch, { share: false });
  expect(await startHook(scratch, asked()).exited).toMatchObject(SILENT);
  await waitUntilHooksLeftNothing(scratch);
});

it("ignores an agent that it does not know", async () => {
  const { scratch, lines } = traced();
  expect(await runCommand(scratch, ["hook", "nonesuch"], { input: JSON.stringify(asked()) })).toMatchObject(SILENT);
  expect(lines()).toContainEqual(entry(ignored("unknown agent")));
});

it("exits quietly when Claude no longer reads its answer", async () => {
  const hook = await openHook(makeScratch());
  hook.child.stdout.destroy();
  await hook.screen.send("confirm");
  expect(await hook.exited).toMatchObject(SILENT);
});

it("keeps the question when the shared sidecar is killed", async () => {
  const scratch = makeScratch();
  const hook = await openHook(scratch);
  signal(hook.screen.pid, "SIGKILL");
  await waitUntilGone(hook.screen.pid);
  const screen = await attachToShared(scratch);
  await screen.open();
  await screen.send("confirm");
  expect((await updatedInputOf(hook)).answers).toEqual({ "Deploy now?": "Yes" });
});

it("says what it is for on a terminal", async () => {
  const terminal = inTerminal(makeScratch(), ["hook", "claude"], { cols: 200 });
  expect((await terminal.exited).code).toBe(1);
  expect(terminal.screen()).toContain("Install it with `ask-sidecar setup`");
});

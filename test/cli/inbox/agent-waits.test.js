// Approvals, plans and replies in the real inbox.
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { listed, waitForKinds } from "../../agents/support/waits.js";
import { approval, COMMAND, filesHolding, reportTo } from "../../server/waits/agent-waits.js";
import { READING_MS, waitForPanel } from "../../support/waits.js";
import { openInbox } from "./open-inbox.js";

async function opened(wait, expected, { size, ...params } = {}) {
  const inbox = await openInbox(undefined, size);
  const reported = await reportTo(inbox.scratch, wait, params);
  await waitForPanel(inbox, expected);
  return { inbox, ...reported };
}

it.each([
  ["", { kind: "deny" }],
  ["n", { kind: "deny" }],
  ["no", { kind: "deny" }],
  ["y", { kind: "allow" }],
  ["Yes", { kind: "allow" }],
  ["allow", { kind: "allow" }],
  ["yes, but on staging", { kind: "deny", reason: "yes, but on staging" }],
  ["always", { kind: "deny", reason: "always" }],
])("takes %j and Enter at an approval for %j", async (typed, answer) => {
  const { inbox, taken } = await opened(approval(), "Allow Bash?");
  expect(inbox.screen()).toContain(COMMAND);
  expect(await waitForKinds(inbox.scratch, ["approval"])).toMatchObject([{ question: `Bash: ${COMMAND}` }]);
  inbox.type(typed);
  await inbox.waitFor(typed);
  inbox.press("enter");
  expect(await taken()).toEqual(answer);
  expect(await listed(inbox.scratch)).toEqual([]);
  expect(filesHolding(inbox.scratch.root, "hunter2")).toEqual([]);
});

const LONG = `echo hello\n${"\n".repeat(60)}rm -rf ~/shop`;

it("warns before it allows a command whose end has been out of view", async () => {
  const { inbox, taken } = await opened(approval(LONG), "Allow Bash?");
  inbox.type("y");
  await inbox.waitFor("› y");
  inbox.press("enter", "enter");
  await inbox.waitFor("There is more below");
  await sleep(READING_MS);
  await waitForKinds(inbox.scratch, ["approval"]);
  inbox.press("enter");
  expect(await taken()).toEqual({ kind: "allow" });
});

it("allows a long command at once when its end has been read", async () => {
  const { inbox, taken } = await opened(approval(LONG), "Allow Bash?");
  inbox.press(...Array(8).fill("pageDown"));
  await inbox.waitFor("rm -rf ~/shop");
  inbox.press("up");
  await inbox.waitFor("▸ ○ 1. Allow");
  inbox.press("enter");
  expect(await taken()).toEqual({ kind: "allow" });
});

it("says where to answer what can only be read, and that dismissing it denies nothing", async () => {
  const { inbox, asked } = await opened(approval(COMMAND, { readOnly: "needsFlag" }), "Answer in Claude Code");
  inbox.type("y");
  await inbox.waitFor("This can't be answered here.");
  inbox.press("enter", "escape");
  await inbox.waitForGone("This can't be answered here.");
  await sleep(READING_MS);
  inbox.type("D");
  await inbox.waitFor("the agent goes on waiting");
  await sleep(READING_MS);
  inbox.press("enter");
  await inbox.waitFor("Dismissed");
  expect((await asked).answer).toBeUndefined();
});

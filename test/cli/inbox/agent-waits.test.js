// Approvals, plans and replies in the real inbox.
import { expect, it } from "vitest";
import { listed, waitForKinds } from "../../agents/support/waits.js";
import { approval, COMMAND, filesHolding, reportTo } from "../../server/waits/agent-waits.js";
import { waitForPanel } from "../../support/waits.js";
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

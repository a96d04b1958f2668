// What the shared sidecar makes of an agent's own waits.
import { join } from "node:path";
import { expect, test } from "vitest";
import { LIMITS } from "../../../protocol/constants.ts";
import { runCommand } from "../../cli/command.js";
import { openInbox } from "../../cli/inbox/open-inbox.js";
import { missedOn } from "../../support/missed.js";
import { SOON, scratchWith, startPushServer } from "../../support/pushes.js";
import { attachScreen, serveHere, sharedSidecarIn } from "../../support/sidecar.js";
import { jsonFilesSoFar } from "../../support/text-so-far.js";
import { until } from "../../support/until.js";
import { approval, COMMAND, filesHolding, reportTo } from "./agent-waits.js";

const ASKS = "I fixed the query.\n\nShould I deploy it?";
const TO_ALLOW = { kind: "focus", row: 0 };

async function shown(wait, params, scratch) {
  const inbox = await openInbox(scratch);
  const reported = await reportTo(inbox.scratch, wait, params);
  const screen = await attachScreen({ scratch: inbox.scratch, pid: await sharedSidecarIn(inbox.scratch) });
  await screen.open();
  return { scratch: inbox.scratch, screen, ...reported };
}

async function typeAtList(screen, text) {
  await screen.send({ kind: "phrase", page: 0, row: 1 });
  await screen.draft(text);
}

const entriesIn = ({ stateDir }) => jsonFilesSoFar(join(stateDir, "journal"));

test("an approval's input reaches the screens, and no file, push, notification or result", async () => {
  const pushes = await startPushServer();
  const { scratch, screen, asked, taken } = await shown(approval(), {}, scratchWith({ ...SOON, ntfy: pushes.ntfy }));
  expect(screen.view.context).toContain(COMMAND);
  expect(await pushes.next()).toMatchObject({ message: "Allow Bash?" });
  expect((await screen.waiting())[0].notification.body).toBe("Allow Bash?");
  await typeAtList(screen, "use the staging key");
  await until(() => filesHolding(scratch.root, "use the staging key").length > 0, "the draft to be saved");
  expect(filesHolding(scratch.root, "sk-hunter2")).toEqual([]);
  await screen.save("use the staging key");
  expect(await taken()).toEqual({ kind: "deny", reason: "use the staging key" });
  expect(JSON.stringify(await asked)).not.toContain("sk-hunter2");
  expect(filesHolding(scratch.root, "sk-hunter2")).toEqual([]);
  expect((await runCommand(scratch, ["history"])).stdout).toContain("use the staging key");
});

test("an approval with no typed text leaves nothing in the journal, whether it is allowed or withdrawn", async () => {
  const { scratch, screen, taken } = await shown(approval());
  await until(() => entriesIn(scratch).length === 1, "its entry");
  await screen.send(TO_ALLOW, "confirm");
  expect(await taken()).toEqual({ kind: "allow" });
  const second = await reportTo(scratch, approval());
  expect((await screen.open()).lastTime).toBeUndefined();
  second.withdraw();
  expect((await second.asked).answer).toBeUndefined();
  await until(() => entriesIn(scratch).length === 0, "an empty journal");
});

test("a reply that was being typed when the agent moved on is listed as missed, with its text", async () => {
  const { screen, asked, withdraw } = await shown({ kind: "reply" }, { background: ASKS });
  expect(screen.view).toMatchObject({ kind: "text", title: "Should I deploy it?", background: ASKS });
  await screen.draft("only after the");
  withdraw();
  expect((await asked).answer).toBeUndefined();
  const [missed] = await until(async () => (await missedOn(screen)).length > 0 && missedOn(screen), "a missed entry");
  expect(missed.texts).toEqual(["only after the"]);
});

test("an agent that takes no reason gets none, and the row for one says so", async () => {
  const { screen, taken } = await shown(approval(COMMAND, { takesReason: false }));
  expect(screen.view.rows.at(-1).label).toContain("takes no reason");
  await typeAtList(screen, "not there");
  await screen.save("not there");
  expect(await taken()).toEqual({ kind: "deny" });
});

test("a plan is sent back with the person's comments", async () => {
  const { screen, taken } = await shown({ kind: "plan", plan: "# Add tenants\n\n1. Migrate" });
  expect((await screen.waiting())[0]).toMatchObject({ kind: "plan", question: "Add tenants" });
  await typeAtList(screen, "back up first");
  await screen.save("back up first");
  expect(await taken()).toEqual({ kind: "deny", reason: "back up first" });
});

test.each([
  ["needs a flag", approval(COMMAND, { readOnly: "needsFlag" }), "--approvals"],
  ["is too long", approval("x".repeat(LIMITS.waitCharacters + 1)), "Not all of it"],
  ["fits no fence", approval("`".repeat(5000)), "Not all of it"],
  ["is too long a plan", { kind: "plan", plan: "x ".repeat(LIMITS.waitCharacters) }, "Not all of it"],
])("no intent answers a wait that %s, and it can be dismissed", async (_, wait, why) => {
  const { screen, asked } = await shown(wait);
  expect(screen.view.rows).toMatchObject([
    { label: "Answer in Claude Code", description: expect.stringContaining(why) },
  ]);
  const choice = { kind: "choice", page: 0, from: { selected: [], none: false }, to: { selected: [0], none: false } };
  await screen.send("select", "confirm", { kind: "check", page: 0, row: 0, checked: true }, "submit");
  await screen.send({ kind: "edit", log: "a", number: 1, edit: choice }, "submit");
  expect(await screen.waiting()).toMatchObject([{ readOnly: true, answered: 0 }]);
  await screen.send({ kind: "decline", confirmed: true });
  expect(await asked).toMatchObject({ details: { ending: "declined" } });
  expect((await asked).answer).toBeUndefined();
});

test.each([approval(), { kind: "plan", plan: "Do it." }, { kind: "reply" }])(
  "neither auto mode nor a deadline answers $kind",
  async (agentWait) => {
    const host = await serveHere();
    await host.request("configure", { auto: true });
    const { details, answer } = await host.ask(undefined, { agentWait, background: ASKS, deadline: Date.now() + 200 });
    expect([details.ending, answer]).toEqual(["timedOut", undefined]);
  },
);

import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { NAME, THREE } from "../../server/calls.js";
import { PAUSE } from "../../support/hands.js";
import { makeScratch } from "../../support/scratch.js";
import { serveHere } from "../../support/sidecar.js";
import { until } from "../../support/until.js";
import { outlastCountdown, READING_MS, waitForPanel } from "../../support/waits.js";
import { askFromHosts, focusedLine, openInbox, openRow, pastTheLastKey, yesOrNo } from "./open-inbox.js";

const CALLS = { api: THREE, ops: yesOrNo("Production is down: roll back?"), docs: yesOrNo("Publish?") };
const listIn = (inbox) => `\n${inbox.screen().match(/^─ \d+ waiting[\s\S]*/m)[0]}`;

test("an inbox that starts later lists who waits, wide and narrow", async () => {
  const scratch = makeScratch();
  const timed = { ...CALLS, ops: { ...CALLS.ops, timeoutSeconds: 90 } };
  const { api } = await askFromHosts(scratch, timed, { reportsVisibility: true });
  await api.send("select");
  const inbox = await openInbox(scratch, { cols: 120 });
  await inbox.waitFor("3 waiting");
  expect(listIn(inbox)).toMatchInlineSnapshot(`
    "
    ─ 3 waiting ────────────────────────────────────────────────────────────────────────────────────────────────────────────
     ▸ 1. api   /srv/api   Where do the filters go?                                                          just now  1/3
       2. ops   /srv/ops   Production is down: roll back?                                       1:30 paused  just now  0/1
       3. docs  /srv/docs  Publish?                                                                          just now  0/1
     ↑↓ move · Enter open · g go to terminal"
  `);
  inbox.resize(50, 20);
  await inbox.waitFor("api · ");
  expect(listIn(inbox)).toMatchInlineSnapshot(`
    "
    ─ 3 waiting ──────────────────────────────────────
     ▸ 1. Where do the filters go?
          api · /srv/api · just now · 1/3
       2. Production is down: roll back?
          ops · 1:30 paused · just now · 0/1
       3. Publish?
          docs · /srv/docs · just now · 0/1
     ↑↓ move · Enter open · g go to terminal"
  `);
  await inbox.eventually(() => expect(inbox.title).toBe("3 waiting · inbox"));
});

test("`w` leaves a questionnaire unanswered, another is taken out of turn, and the first is as it was left", async () => {
  const inbox = await openInbox();
  const { api } = await askFromHosts(inbox.scratch, { api: THREE });
  await waitForPanel(inbox, "api (/srv/api) asks");
  const { ops } = await askFromHosts(inbox.scratch, { ops: CALLS.ops });
  await inbox.waitFor("1 more waiting");
  inbox.press("down", "enter");
  await inbox.waitFor("Which extras?");
  inbox.press("w");
  await openRow(inbox, 2, "ops (/srv/ops) asks");
  inbox.press("enter");
  expect((await ops.asked).details).toMatchObject({ ending: "submitted", answeredOn: "inbox" });
  await inbox.waitFor(/1 waiting.*Enter open/s);
  inbox.press("enter");
  await inbox.waitFor("Which extras?");
  expect(api.view).toMatchObject({ page: 0, rows: [{}, { selected: true }, {}, {}] });
  expect(inbox.scrollback()).not.toContain("withdrawn");
});

test("Alt+W leaves an editor with its draft, and Esc in the list goes back and declines nothing", async () => {
  const inbox = await openInbox();
  const { api } = await askFromHosts(inbox.scratch, { api: NAME });
  await waitForPanel(inbox, NAME.question);
  inbox.type("new orders");
  inbox.press("alt+w");
  await inbox.waitFor("1 waiting");
  await api.waitForView(({ notice }) => notice?.includes("new orders"));
  inbox.press("esc");
  await waitForPanel(inbox, "new orders");
  inbox.type("!");
  await inbox.waitFor("new orders!");
  inbox.press("enter");
  expect((await api.asked).result.answers[0].custom).toBe("new orders!");
});

test("rows that come and go never put the cursor on another question", async () => {
  const scratch = makeScratch();
  const { api, ops } = await askFromHosts(scratch, CALLS);
  const inbox = await openInbox(scratch);
  await inbox.waitFor("3 waiting");
  inbox.press("down");
  await api.send("decline");
  await inbox.waitFor("2 waiting");
  expect(focusedLine(inbox)).toContain("1. Production is down");
  await ops.send("confirm");
  await inbox.waitFor("no longer waits");
  inbox.press("enter");
  await askFromHosts(scratch, { late: yesOrNo("Late?") });
  await inbox.waitFor("3. Late?");
  expect(focusedLine(inbox)).toContain("1. Production is down");
  inbox.press("down");
  await inbox.waitFor("▸ 1. Publish?");
});

test("a doubled Enter, or a word and its Enter, answers nothing from the list", async () => {
  const scratch = makeScratch();
  const { ops } = await askFromHosts(scratch, { ops: CALLS.ops, docs: CALLS.docs });
  const inbox = await openInbox(scratch);
  await inbox.waitFor("2 waiting");
  inbox.type("yes do it\r");
  await inbox.waitFor(/No question took this text.*yes do it.*Enter open/s);
  await sleep(READING_MS);
  inbox.press("enter", "enter");
  await inbox.waitFor("ops (/srv/ops) asks");
  await pastTheLastKey();
  expect(ops.view.rows[0].selected).toBe(false);
});

test("a question that is answered elsewhere closes, says where, and shows the text that was not sent", async () => {
  const inbox = await openInbox();
  const { ops } = await askFromHosts(inbox.scratch, { ops: CALLS.ops });
  await waitForPanel(inbox, "roll back?");
  inbox.type(`m${PAUSE}wait for me`);
  await ops.waitForView(({ unsent }) => unsent);
  await ops.send("confirm", "confirm");
  await inbox.waitFor("The question was answered in ops. This text was not sent:\nwait for me");
  await inbox.waitFor("Answered in ops");
});

test("the agent's last message stands above the question, from its end, and K scrolls back through it", async () => {
  const inbox = await openInbox(undefined, { cols: 80, rows: 24 });
  const host = await serveHere({ scratch: inbox.scratch });
  const background = Array.from({ length: 40 }, (_, at) => `- finding ${at + 1}.`).join("\n");
  host.ask(CALLS.ops, { background });
  const screen = await waitForPanel(inbox, "roll back?");
  expect(screen).toMatch(/finding 40\.[\s\S]*roll back\?[\s\S]*2\. No/);
  expect(screen).not.toContain("finding 1.");
  inbox.press(..."KKKK");
  expect(await inbox.waitFor("finding 1.")).toContain("2. No");
});

test("typing in the inbox holds another sidecar's countdown, which then runs out in the list", async () => {
  const inbox = await openInbox();
  await askFromHosts(inbox.scratch, { api: NAME });
  await waitForPanel(inbox, NAME.question);
  inbox.type("x");
  await inbox.waitFor(/│ x/);
  const { ops } = await askFromHosts(inbox.scratch, { ops: { ...CALLS.ops, timeoutSeconds: 2 } });
  await ops.waitForView(({ countdown }) => countdown.paused);
  await outlastCountdown(2);
  expect(ops.view.countdown.paused).toBe(true);
  inbox.press("f3");
  expect((await ops.asked).details.ending).toBe("timedOut");
  await until(() => inbox.scrollback().includes("Timed out"));
});

test("a late answer to a question that has left reaches no other agent", async () => {
  const inbox = await openInbox();
  const { api } = await askFromHosts(inbox.scratch, { api: NAME });
  await waitForPanel(inbox, NAME.question);
  const { ops } = await askFromHosts(inbox.scratch, { ops: CALLS.ops });
  await inbox.waitFor("1 more waiting");
  await api.save("3");
  await inbox.waitFor("1 waiting ─");
  await sleep(READING_MS);
  inbox.press("1", "enter");
  await waitForPanel(inbox, "ops (/srv/ops) asks");
  expect(ops.view.rows[0].selected).toBe(false);
});

test("a secret that is pasted after its question has left is not shown, and one that is left is said to be dropped", async () => {
  const inbox = await openInbox();
  const { api } = await askFromHosts(inbox.scratch, { api: { ...NAME, secret: true } });
  await waitForPanel(inbox, NAME.question);
  inbox.type("hunter");
  inbox.press("f3");
  await inbox.waitFor("The secret that you typed was neither sent nor kept.");
  await openRow(inbox, 1, NAME.question);
  await api.save("other");
  await inbox.waitFor("Answered in api");
  await sleep(READING_MS);
  inbox.paste("hunter2");
  await inbox.waitFor("It may be the secret");
  expect(inbox.output).not.toContain("hunter");
});

test("text that another screen took up and sent is not called unsent", async () => {
  const inbox = await openInbox();
  const second = await openInbox(inbox.scratch);
  const { api } = await askFromHosts(inbox.scratch, { api: NAME });
  await Promise.all([inbox, second].map((each) => waitForPanel(each, NAME.question)));
  inbox.type("half typed");
  await second.waitFor("“half typed”");
  second.press("enter");
  await second.waitFor("changed on another screen");
  second.type(" and done");
  await second.waitFor("half typed and done");
  second.press("enter");
  expect((await api.asked).result.answers[0].custom).toBe("half typed and done");
  await inbox.waitFor("Answered in another inbox");
  await inbox.waitForGone("What you type is kept");
  expect(inbox.scrollback()).not.toMatch(/not sent/i);
});

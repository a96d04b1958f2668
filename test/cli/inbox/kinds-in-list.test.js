// How the inbox's list and `list` treat approvals, plans and replies.
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { KEY_TIMES } from "../../../protocol/key-times.ts";
import { listed, waitForKinds } from "../../agents/support/waits.js";
import { NAME } from "../../server/calls.js";
import { approval, reportTo } from "../../server/waits/agent-waits.js";
import { READING_MS, waitForPanel } from "../../support/waits.js";
import { runCommand } from "../command.js";
import { askFromHosts, openInbox, openRow, yesOrNo } from "./open-inbox.js";

const from = (name) => ({ origin: { name, cwd: "/srv/shop" } });
const reply = (scratch) =>
  reportTo(scratch, { kind: "reply" }, { ...from("pi"), background: "Done.\n\nShall I push?" });
const listIn = (inbox) => `\n${inbox.screen().match(/^─ \d+ waiting[\s\S]*/m)[0]}`;

test("each row says its kind and whether it can only be read, and a reply comes last", async () => {
  const inbox = await openInbox(undefined, { cols: 120 });
  const { scratch } = inbox;
  await reply(scratch);
  await inbox.waitFor("1 waiting");
  inbox.press("up");
  await reportTo(scratch, approval("rm -rf build", { readOnly: "needsFlag" }), from("Codex"));
  await inbox.waitFor("2 waiting");
  await reportTo(scratch, { kind: "plan", plan: "# Split the orders table" }, from("Claude Code"));
  await askFromHosts(scratch, { ops: yesOrNo("Roll back?") });
  await inbox.waitFor("4 waiting");
  expect(listIn(inbox)).toMatchInlineSnapshot(`
    "
    ─ 4 waiting ────────────────────────────────────────────────────────────────────────────────────────────────────────────
       1. approval  Codex        /srv/shop  Bash: rm -rf build                              answer in agent  just now
       2. plan      Claude Code  /srv/shop  Split the orders table                                           just now
       3. question  ops          /srv/ops   Roll back?                                                       just now  0/1
     ▸ 4. reply     pi           /srv/shop  Shall I push?                                                    just now
     ↑↓ move · Enter open · g go to terminal · Ctrl+X dismiss"
  `);
  inbox.resize(44, 20);
  await inbox.waitFor("ops · ");
  expect(listIn(inbox)).toMatchInlineSnapshot(`
    "
    ─ 4 waiting ────────────────────────────────
       1. approval  Bash: rm -rf build
          Codex · /srv/shop · answer in agent
       2. plan      Split the orders table
          Claude Code · /srv/shop · just now
       3. question  Roll back?
          ops · /srv/ops · just now · 0/1
     ▸ 4. reply     Shall I push?
          pi · /srv/shop · just now
     ↑↓ move · Enter open · g go to terminal"
  `);
  expect(`\n${(await runCommand(scratch, ["list"])).stdout}`).toMatchInlineSnapshot(`
    "
    1. Codex (/srv/shop): Bash: rm -rf build [just now, approval, answer in agent]
    2. Claude Code (/srv/shop): Split the orders table [just now, plan]
    3. ops (/srv/ops): Roll back? [just now, 0/1]
    4. pi (/srv/shop): Shall I push? [just now, reply]
    "
  `);
});

test("a reply never opens by itself, and a lone approval opens beside it, also over a list that was used before", async () => {
  const inbox = await openInbox();
  await reply(inbox.scratch);
  await inbox.waitFor(/1 waiting.*Enter open/s);
  const first = await reportTo(inbox.scratch, approval("make"));
  await waitForPanel(inbox, "Allow Bash?", { followsAnother: true });
  inbox.press("enter");
  await first.taken();
  await inbox.waitFor(/1 waiting.*Enter open/s);
  inbox.press("down");
  await sleep(KEY_TIMES.sentence + KEY_TIMES.quiet);
  await reportTo(inbox.scratch, approval("ls", { tool: "Shell" }));
  await waitForPanel(inbox, "Allow Shell?");
});

test("Ctrl+X dismisses a reply or a read-only row, and neither an approval nor typed text", async () => {
  const inbox = await openInbox();
  const { scratch } = inbox;
  const replied = await reply(scratch);
  await openRow(inbox, 1, "Shall I push?");
  inbox.type("not yet");
  await inbox.waitFor("not yet");
  const answerable = await reportTo(scratch, approval("make"));
  await inbox.waitFor("1 more waiting");
  const readOnly = await reportTo(scratch, approval("ls", { readOnly: "agentCannot" }));
  await inbox.waitFor("2 more waiting");
  inbox.press("f3");
  await inbox.waitFor("Ctrl+X dismiss");
  inbox.press("ctrl+x");
  await inbox.waitFor("It holds text that you have not sent.");
  inbox.press("down");
  await inbox.waitForGone("Ctrl+X dismiss");
  inbox.press("ctrl+x", "down", "ctrl+x", "ctrl+x");
  expect(await readOnly.asked).toMatchObject({ details: { ending: "declined", answeredOn: "inbox" } });
  await waitForKinds(scratch, ["approval", "reply"]);

  for (const each of [replied, answerable]) each.withdraw();
  await waitForKinds(scratch, []);
  const untouched = await reply(scratch);
  await inbox.waitFor(/1 waiting.*Ctrl\+X dismiss/s);
  inbox.press("ctrl+x");
  expect(await untouched.asked).toMatchObject({ details: { ending: "declined" } });
});

test.each([
  ["an approval", (scratch) => reportTo(scratch, approval("make")), "Allow Bash?"],
  ["a read-only approval", (scratch) => reportTo(scratch, approval("make", { readOnly: "needsFlag" })), "Allow Bash?"],
  ["a question with only a text box", (scratch) => askFromHosts(scratch, { api: NAME }), NAME.question],
])("Esc, g and Enter at %s say where it is, and answer nothing", async (_, ask, question) => {
  const inbox = await openInbox();
  await ask(inbox.scratch);
  await waitForPanel(inbox, question);
  inbox.press("esc");
  await inbox.waitFor(/g go to terminal|Esc list/);
  await sleep(READING_MS);
  inbox.burst("g\r\r");
  await inbox.waitFor(/1 waiting.*(?:has no terminal that is known here|is in \/dev)/s);
  expect(await listed(inbox.scratch)).toHaveLength(1);
  expect(inbox.screen()).toContain("g go to terminal");
});

test("a word that starts with `wg` is still the person's answer", async () => {
  const inbox = await openInbox();
  const { taken } = await reportTo(inbox.scratch, approval("curl"));
  await waitForPanel(inbox, "Allow Bash?");
  inbox.type("wget is safer\r");
  expect(await taken()).toEqual({ kind: "deny", reason: "wget is safer" });
});

test("a word that starts with `g`, after Esc has closed the text box, is the person's answer", async () => {
  const inbox = await openInbox();
  const { api } = await askFromHosts(inbox.scratch, { api: NAME });
  await waitForPanel(inbox, NAME.question);
  inbox.press("esc");
  await inbox.waitFor("Esc list");
  inbox.type("green\r");
  expect((await api.asked).result.answers[0].custom).toBe("green");
});

import { rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { database, INTERVIEW, picked } from "../../support/calls.js";
import { journalFiles } from "../../support/journal.js";
import { askUser, callTool } from "../../support/model.js";
import { DEFAULT_LINES, LINES, startPi, startPrintPi, startRpcPi } from "../../support/pi.js";
import { CLI } from "../../support/sidecar.js";
import { READING_MS } from "../../support/waits.js";
import { answerRest, crash, lateResultsIn, lateTurn, startHalfAnswered, WHOLE } from "./half-answered.js";

const GONE = "Its earlier answers are no longer in the journal.";
const NO_NOTES = { notePrompts: false };
/** The oldest has the tab `db`. */
const MANY = Array.from({ length: 23 }, (_, at) => ({
  questions: [{ ...database().questions[0], tab: at === 0 ? "db" : `T${at}` }],
}));

async function askMany(pi) {
  pi.send("/ask-user auto on");
  await pi.waitFor("Ask: auto");
  pi.model.script(askUser(...MANY));
  pi.send("Go.");
  for (const _ of MANY) await pi.result();
}

async function openHistory(pi) {
  pi.send("/ask-user history");
  return pi.waitFor("newest first");
}

const reopenings = (pi) => pi.session().filter(({ customType }) => customType === "ask-user-opened");

describe.each(LINES)("/ask-user history on $name pi", (line) => {
  test("reopens the oldest of 23 calls with Tab and Enter, and stray keys neither reopen nor answer", async () => {
    const pi = await startPi(line, { cols: 80, rows: 24 });
    await askMany(pi);
    expect(await openHistory(pi)).toContain("tab reopen…");
    pi.type("rerun\t\t R\r");
    await pi.waitFor("○ 1. SQLite");
    expect(reopenings(pi)).toEqual([]);

    await openHistory(pi);
    pi.press("up");
    await pi.waitFor(/→ 23\. .* db:/);
    pi.press("tab");
    await pi.waitFor(/Reopen which call\?.*→ 23\. .*enter reopen it/s);
    pi.type("\r\r\r");
    await pi.waitFor("▸");
    await sleep(READING_MS);
    expect(pi.screen()).not.toContain(GONE);
    pi.type("1\r");
    expect(lateResultsIn(await lateTurn(pi))).toEqual([picked("SQLite")]);
  });

  test("with no panel has pages that fit the terminal, and a row that reopens", async () => {
    const pi = await startPi(line, { cols: 80, rows: 24, askUser: { panel: false, ...NO_NOTES } });
    await askMany(pi);
    expect(await openHistory(pi)).toMatch(/→ 1\. .* T22:.*\n +7\. .*\n +Older calls…\n +Reopen a call…/s);
    pi.type(`${"j".repeat(8)}\r`);
    await pi.waitFor("Reopen which call?");
    for (const first of [8, 15, 22]) {
      pi.type(`${"j".repeat(7)}\r`);
      expect(await pi.waitFor(`→ ${first}. `)).toContain("Reopen which call?");
    }
    pi.type("j");
    await pi.waitFor(/→ 23\. .* db:/);
    pi.type("\r\r\r");
    await pi.waitFor("Which database?");
    await sleep(READING_MS);
    expect(pi.model.requests).toHaveLength(2);
    pi.type("1\r");
    expect(lateResultsIn(await lateTurn(pi))).toEqual([picked("SQLite")]);
  });

  test("in RPC mode shows or reopens a call on any page", async () => {
    const pi = await startRpcPi(line, { script: [askUser(...MANY)], askUser: NO_NOTES });
    await pi.command({ type: "prompt", message: "/ask-user auto on" });
    pi.send("Go.");
    await pi.nextEvent("agent_end");
    async function choose(wanted) {
      const dialog = await pi.nextDialog();
      dialog.reply(dialog.options.find((option) => wanted.test(option)));
      return dialog;
    }
    pi.send("/ask-user history");
    expect((await choose(/^Older/)).options).toHaveLength(22);
    expect((await choose(/^23\./)).options.slice(3)).toEqual(["Newer calls…", "Reopen a call…"]);
    await pi.nextEvent(({ method, message }) => method === "notify" && /db: 2\. Postgres.*○ 1\. SQLite/s.test(message));
    expect(reopenings(pi)).toEqual([]);

    pi.send("/ask-user history");
    for (const row of [/^Older/, /^Newer/, /^Older/, /^Reopen/, /^23\./]) await choose(row);
    await choose(/SQLite/);
    const request = await pi.model.nextRequest((each) => lateResultsIn(each).length > 0);
    expect(lateResultsIn(request)).toEqual([picked("SQLite")]);
  });
});

describe.each(DEFAULT_LINES)("a call reopened from the history on $name pi", (line) => {
  test("has its answers, a script's too, and says what they were once the journal has lost them", async () => {
    const pi = await startPi(line, { cols: 120 });
    const file = pi.scratch.write("call.json", database());
    pi.model.script(callTool("bash", { command: `"${process.execPath}" "${CLI}" ask "${file}"` }));
    pi.send("Run the script.");
    await pi.waitForPanel();
    pi.type("1\r");
    await pi.result();
    await pi.ask({ ...INTERVIEW, title: "Redesign" });
    pi.type("\rFinder\r\r");
    await pi.result();
    async function reopen(keys, expected) {
      await openHistory(pi);
      pi.press(...keys);
      pi.press("tab", "enter");
      return pi.waitForPanel(expected);
    }

    expect(await reopen([], "Review your answers")).not.toContain(GONE);
    pi.press("enter");
    await lateTurn(pi);
    expect(await reopen(["up"], "▸")).not.toContain(GONE);
    pi.press("enter");
    expect(lateResultsIn(await lateTurn(pi, 2))[1]).toEqual(picked("SQLite"));

    await sleep(READING_MS);
    for (const path of journalFiles(pi.scratch)) rmSync(path);
    const screen = await reopen(["down"], "▸");
    expect(screen).toContain(`${GONE} They were: Redesign · ✓ layout: 1. Sidebar`);
    expect(screen.split(GONE)[1]).toMatch(/─.*Redesign/s);
    pi.type("j\rSeeker\r\r");
    expect(lateResultsIn(await lateTurn(pi, 3))[2].answers).toMatchObject([
      { answer: "Top bar" },
      { custom: "Seeker" },
    ]);
  });

  test("may be one that a crash left with no result, and has its draft", async () => {
    const dying = await startHalfAnswered(line);
    await crash(dying);
    const { scratch, model } = dying;
    await (await startPrintPi(line, "Never mind that.", { scratch, model, args: ["-c"] })).exited;
    const pi = await dying.resume();
    expect(await openHistory(pi)).toMatch(/→ 1\. .* \[interrupted\] \? Where do the filters go\?/);
    pi.press("tab", "enter");
    await pi.waitForPanel("half a na");
    answerRest(pi);
    expect(lateResultsIn(await lateTurn(pi))).toEqual([WHOLE]);
    expect(await openHistory(pi)).not.toMatch(/\d\d \[interrupted\]/);
  });
});

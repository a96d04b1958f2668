import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { PAUSE } from "../support/hands.js";
import { askUser, callTool } from "../support/model.js";
import { DEFAULT_LINES, LINES, startPi } from "../support/pi.js";
import { makeScratch } from "../support/scratch.js";
import { call, DATABASE, DROP, INTERVIEW, LAYOUT } from "./calls.js";

const RAW_JSON = /[{[]"|":/;

async function answerInterview(pi) {
  pi.type(`n${PAUSE}collapsible\r\r`);
  await pi.waitFor("Which extras?\n");
  pi.press("space", "down", "down", "space", "down", "space");
  pi.type("PDF\r\r\rFinder\r");
  pi.type(`m${PAUSE}keep it small\r`);
  return pi.waitFor(/Review your answers.*keep it small/s);
}

// The whole path through the panel. The lines differ in how they paint, and redraw the transcript.
describe.each(LINES)("on $name pi", (line) => {
  test("a four-question interview reaches the model, and the transcript keeps it through /reload and resume", async () => {
    const pi = await startPi(line, { scratch: makeScratch({ asInstalled: true }), cols: 120, rows: 70 });
    const opened = await pi.ask(INTERVIEW);
    expect(opened).toContain(" ? 4 questions: Layout, Extras, Database, Name\n");
    expect(opened).toMatch(/\[□ Layout\] □ Extras {2}□ Database {2}□ Name {2}✓ Review +\[1\/4\]/);
    expect(opened).toMatch(/▸ ○ 1\. Sidebar ★ +│ ★ Recommended: the list is long\n.*\n.*│ ┌────┬─────────┐/);

    expect(await answerInterview(pi)).toMatch(/✓ Extras\s+Which extras\?\s+1\. Dark mode, 3\. CSV export, “PDF”/);
    pi.press("enter");
    expect(await pi.result()).toEqual({
      cancelled: false,
      answers: [
        { tab: "Layout", answer: "Sidebar", notes: { Sidebar: "collapsible" } },
        { tab: "Extras", answers: ["Dark mode", "CSV export"], custom: "PDF" },
        { tab: "Database", answer: "Postgres" },
        { tab: "Name", custom: "Finder" },
      ],
      message: "keep it small",
    });
    const { details } = pi.session().find(({ message }) => message?.role === "toolResult").message;
    expect(details).toMatchObject({ version: 1, ending: "submitted", source: "user" });

    const transcript = [
      " ✓ Layout: 1. Sidebar  ✎ collapsible",
      " ✓ Extras: 1. Dark mode, 3. CSV export, “PDF”",
      " ✓ Database: 2. Postgres",
      " ✓ Name: “Finder”",
      " ✎ To the assistant: keep it small",
    ].join("\n");
    expect(await pi.waitFor(transcript)).not.toContain("Which extras?");

    pi.press("ctrl+o");
    const expanded = await pi.waitFor("○ 2. Saved searches");
    for (const text of ["They are used on every visit.", "│    │ results │", "★ it has full-text search"])
      expect(expanded).toContain(text);
    pi.press("ctrl+o");
    await pi.waitForGone("Saved searches");

    pi.send("/reload");
    expect(await pi.waitFor("Reloaded")).toContain(transcript);
    pi.press("ctrl+d");
    const resumed = await pi.resume();
    await resumed.waitFor(transcript);
    expect(pi.output + resumed.output).not.toMatch(RAW_JSON);
  });
});

describe.each(DEFAULT_LINES)("on $name pi", (line) => {
  test.each([
    [200, 50],
    [40, 12],
  ])("the interview can be answered at %i×%i", async (cols, rows) => {
    const pi = await startPi(line, { cols, rows });
    expect(await pi.ask(INTERVIEW)).toMatch(/Where should the filters go\?.*▸ ○ 1\. Sidebar/s);
    pi.type("\r \r\rFinder\r");
    await pi.waitFor("Enter submit");
    pi.press("enter");
    expect((await pi.result()).answers.map(({ answer, answers, custom }) => answer ?? answers ?? custom)).toEqual([
      "Sidebar",
      ["Dark mode"],
      "Postgres",
      "Finder",
    ]);
  });

  test("a required question blocks, Review edits an answer, and Chat about this sends the answers so far", async () => {
    const pi = await startPi(line);
    await pi.ask(call({ ...LAYOUT, allowSkip: false }, DATABASE, DROP));
    pi.press("tab");
    await pi.waitFor("This question is required");
    pi.press("enter", "enter", "tab");
    await pi.waitFor("Review your answers");
    pi.press("space", "down", "enter");
    await pi.waitFor(/Review your answers.*Layout.*2\. Top bar/s);
    pi.press("left", "up", "enter");
    expect(await pi.result()).toEqual({
      cancelled: false,
      chatRedirect: true,
      about: "Drop",
      answers: [
        { tab: "Layout", answer: "Top bar" },
        { tab: "Database", answer: "Postgres" },
      ],
      guidance: expect.stringContaining("talk"),
    });
    await pi.waitFor("Would rather chat about Drop · partial: 2 of 3 answered");
  });

  test("a tool call that follows in the same message waits for the answer", async () => {
    const pi = await startPi(line);
    pi.model.script({ calls: [...askUser(call(DROP)).calls, ...callTool("bash", { command: "touch ran" }).calls] });
    pi.send("Go.");
    await pi.waitForPanel();
    expect(readdirSync(pi.scratch.cwd)).toEqual([]);
    pi.press("enter");
    expect((await pi.result()).answers).toEqual([{ tab: "Drop", answer: "Yes" }]);
    expect(readdirSync(pi.scratch.cwd)).toEqual(["ran"]);
  });
});

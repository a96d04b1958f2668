import { appendFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { askUser, callTool } from "../support/model.js";
import { LINES, startPi } from "../support/pi.js";
import { call, DATABASE, DROP, INTERVIEW, LAYOUT } from "./calls.js";

const RAW_JSON = /[{[]"|":/;

async function answerInterview(pi) {
  pi.type("ncollapsible\r\r");
  await pi.waitFor("Which extras?\n");
  pi.press("space", "down", "down", "space", "down", "space");
  pi.type("PDF\r\r\rFinder\r");
  pi.type("mkeep it small\r");
  return pi.waitFor(/Review your answers.*keep it small/s);
}

/** Adds messages to the session of a pi that has ended, as another extension or an older release would have. */
function appendToSession(pi, messages) {
  const folder = join(pi.scratch.agentDir, "sessions");
  const file = readdirSync(folder, { recursive: true }).find((name) => name.endsWith(".jsonl"));
  const last = pi.session().findLast(({ message }) => message?.role === "assistant");
  let parentId = pi.session().at(-1).id;
  for (const [index, message] of messages.entries()) {
    const whole = message.role === "assistant" ? { ...last.message, ...message } : { timestamp: 1, ...message };
    const entry = { ...last, id: `added${index}`, parentId, message: whole };
    appendFileSync(join(folder, file), `${JSON.stringify(entry)}\n`);
    parentId = entry.id;
  }
}

const exchange = (id, args, text, details) => [
  { role: "assistant", stopReason: "toolUse", content: [{ type: "toolCall", id, name: "ask_user", arguments: args }] },
  { role: "toolResult", toolCallId: id, toolName: "ask_user", content: [{ type: "text", text }], details },
];

describe.each(LINES)("on $name pi", (line) => {
  test("a four-question interview reaches the model, and the transcript keeps it through /reload and resume", async () => {
    const pi = await startPi(line, { cols: 120, rows: 70 });
    const opened = await pi.ask(INTERVIEW);
    expect(opened).toContain(
      [
        " ? Layout: Where should the filters go?",
        " ? Extras: Which extras?",
        " ? Database: Which database?",
        " ? Name: What is it called?",
      ].join("\n"),
    );
    expect(opened).toMatch(/\[□ Layout\] □ Extras {2}□ Database {2}□ Name {2}✓ Review +\[1\/4\]/);
    expect(opened).toMatch(/▸ ○ 1\. Sidebar ★.*│ ┌────┬─────────┐/);
    expect(opened).toContain("★ Recommended: the list is long");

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
      answers: [
        { tab: "Layout", answer: "Top bar" },
        { tab: "Database", answer: "Postgres" },
      ],
      guidance: expect.stringContaining("talk"),
    });
    await pi.waitFor("Would rather chat · partial: 2 of 3 answered");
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

  test("Resume a session that holds a malformed call, or another extension's details: it draws", async () => {
    const first = await startPi(line, { rows: 90 });
    first.send("Hello.");
    await first.waitFor("Done.");
    await first.waitForIdle();
    first.press("ctrl+d");
    await first.exited;
    const foreign = { answers: [{ question: "Which?", answer: "Tea" }], cancelled: false };
    appendToSession(first, [
      ...exchange("a", { questions: 7 }, "The call was refused.", {}),
      ...exchange("b", { questions: [null, { options: "x" }] }, JSON.stringify(foreign), foreign),
      ...exchange("c", call(DROP), "Half a record", { version: 1, ending: "submitted", questions: [], answers: [7] }),
      ...exchange("d", call(DROP), "A later release", { version: 2, answers: "?" }),
      ...exchange("e", call(DROP), "No details", null),
      { role: "assistant", content: [{ type: "text", text: "The end." }] },
    ]);

    const pi = await first.resume();
    const screen = await pi.waitFor("The end.");
    for (const text of ["The call was refused.", "answer: Tea", "Half a record", "A later release", "No details"])
      expect(screen).toContain(text);
    pi.press("ctrl+o");
    pi.send("/ask-user history");
    expect(await pi.waitFor("Nothing has been asked on this branch yet.")).not.toMatch(RAW_JSON);
  });
});

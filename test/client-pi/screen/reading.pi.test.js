// What is in view of the questions that models really write.
import { describe, expect, test } from "vitest";
import INTERVIEW from "../../fixtures/interview.json" with { type: "json" };
import { askUser } from "../../support/model.js";
import { DEFAULT_LINES, LINES, startPi } from "../../support/pi.js";
import { signal } from "../../support/processes.js";
import { typeSlowly } from "../../support/typist.js";
import { outlastCountdown } from "../../support/waits.js";
import { call, DATABASE, DROP, NAME, numbered } from "../calls.js";
import { COLLAPSED } from "./arrival.js";

const [STRATEGY] = INTERVIEW.questions;
const [FIRST] = STRATEGY.options;
const PREVIEW = FIRST.preview.split("\n").slice(1, -1).filter(Boolean);
const LABELS = STRATEGY.options.map(({ label }) => label);
const QUESTION = "How should we add tenant_id to the orders table (412M rows, ~9k writes/s at peak)? See the Postgres";
const LAST_WORDS = "Paragraph 60.";

const squeezed = (text) => text.replace(/[\s`↪↑↓│]|\*\*/g, "");
/** A bar parts the list from the detail pane. */
const listOf = (screen) => squeezed(screen.replace(/│.*/g, ""));
const paneOf = (screen) => squeezed(screen.replace(/^.*?(│|$)/gm, ""));

async function openInterview(line, cols, rows) {
  const pi = await startPi(line, { cols, rows });
  pi.model.script({ text: numbered(60, "Paragraph ").join("\n\n"), ...askUser(INTERVIEW) });
  pi.send("Plan it.");
  await pi.waitForPanel();
  return pi;
}

// Each line lays its screen out, and draws an overlay, in its own way.
describe.each(LINES)("on $name pi", (line) => {
  test("at 80×24 the question, the labels and the reason are in view on arrival", async () => {
    const screen = (await openInterview(line, 80, 24)).screen();
    for (const text of [QUESTION, ...LABELS, STRATEGY.reason]) expect(squeezed(screen)).toContain(squeezed(text));
    expect(screen).toMatch(/H keys.*F2\/Ctrl\+\\ hide/);
    expect(screen).not.toMatch(/\*\*|`|\]\(/);
  });

  test("at 120×40 so are the description, 8 lines of preview and the transcript's end, and J leaves the question", async () => {
    const pi = await openInterview(line, 120, 40);
    const screen = pi.screen();
    for (const text of [LAST_WORDS, QUESTION, ...LABELS]) expect(squeezed(screen)).toContain(squeezed(text));
    expect(listOf(screen)).toContain(squeezed(FIRST.description));
    expect(paneOf(screen)).toContain(squeezed(STRATEGY.reason + PREVIEW.slice(0, 8).join("")));
    expect(screen).toMatch(/│ +↪/);
    expect(paneOf(screen)).not.toContain(squeezed(PREVIEW.at(-1)));
    pi.press("J");
    const scrolled = await pi.waitFor((next) => paneOf(next).includes(squeezed(PREVIEW.at(-1))));
    expect(squeezed(scrolled)).toContain(squeezed(QUESTION));
  });

  test("at 200×50, z shows the first question whole, and z or Esc brings the transcript back", async () => {
    const pi = await openInterview(line, 200, 50);
    const before = pi.screen();
    for (const key of ["z", "esc"]) {
      pi.press("z");
      const zoomed = await pi.waitForGone("Paragraph");
      expect(pi.lines().filter((row) => row.startsWith("──"))).toEqual([pi.lines()[0], pi.lines()[49]]);
      for (const text of [QUESTION, STRATEGY.context, ...LABELS]) expect(squeezed(zoomed)).toContain(squeezed(text));
      for (const { description } of STRATEGY.options) expect(listOf(zoomed)).toContain(squeezed(description));
      expect(paneOf(zoomed)).toContain(squeezed(STRATEGY.reason + PREVIEW.join("")));
      pi.press(key);
      await pi.eventually((screen) => expect(screen).toBe(before));
    }
  });

  test("a zoomed panel leaves nothing behind when it is hidden or answered", async () => {
    const pi = await startPi(line, { cols: 80, rows: 24 });
    await pi.ask(call(DROP));
    pi.press("z");
    await pi.waitForGone("Ask me.");
    pi.press("f2");
    expect(await pi.waitFor(COLLAPSED)).toContain("Ask me.");
    pi.press("f2");
    await pi.waitForPanel("Esc unzoom");
    pi.press("down", "enter");
    expect((await pi.result()).answers[0].answer).toBe("No");
    expect(await pi.waitFor("Done.")).toMatch(/Ask me\..*✓ Drop: 2\. No/s);
    expect(pi.screen()).not.toContain("1. Yes");
  });
});

describe.each(DEFAULT_LINES)("on $name pi", (line) => {
  test("the pending call is one row under its panel, and a line for each question when collapsed", async () => {
    const pi = await openInterview(line, 120, 40);
    const rows = () => pi.lines().filter((row) => row.startsWith(" ? "));
    expect(rows()).toEqual([expect.stringContaining("? 6 questions: Strategy, Backfill")]);
    pi.press("f2");
    await pi.waitFor(COLLAPSED);
    const oneEach = INTERVIEW.questions.map(({ tab }) => expect.stringContaining(`? ${tab}: `));
    await pi.eventually(() => expect(rows().slice(0, -1)).toEqual(oneEach));
  });

  test("the cursor moves while the sidecar is stopped, and Enter then picks the row that it is on", async () => {
    const pi = await startPi(line);
    await pi.ask(call({ ...DROP, options: ["Yes", "No", "Later"] }));
    const sidecar = await pi.sidecarPid();
    signal(sidecar, "SIGSTOP");
    pi.press("down", "down");
    await pi.waitFor("▸ ○ 3. Later");
    pi.press("up", "enter");
    await pi.waitFor("▸ ○ 2. No");
    signal(sidecar, "SIGCONT");
    expect((await pi.result()).answers[0].answer).toBe("No");
    expect(await pi.sidecarPid()).toBe(sidecar);
  });

  test("Tab leaves a text box with its text as the answer, and Review shows each note whole", async () => {
    const pi = await startPi(line, { cols: 80, rows: 40 });
    expect(await pi.ask(call(NAME, DATABASE))).not.toContain("1. ");
    await typeSlowly(pi, "Finder\t");
    await pi.waitFor("Which database?");
    const note = numbered(30, "word").join(" ");
    pi.press("n", "pause");
    await pi.waitFor("Enter save");
    pi.paste(note);
    await typeSlowly(pi, "\r\t");
    expect(squeezed(await pi.waitFor("Review your answers"))).toContain(squeezed(note));
    pi.press("enter");
    expect((await pi.result()).answers).toEqual([
      { tab: "Name", custom: "Finder" },
      { tab: "Database", answer: "Postgres", notes: { Postgres: note } },
    ]);
  });

  test("the countdown waits while the list of keys covers the question", async () => {
    const pi = await startPi(line);
    await pi.ask({ ...call(DATABASE), timeoutSeconds: 2 });
    pi.press("H");
    await pi.waitFor("In an editor");
    await outlastCountdown(2);
    pi.press("esc");
    await pi.waitFor("▸");
    expect((await pi.result()).answers[0]).toMatchObject({ timedOut: true });
  });
});

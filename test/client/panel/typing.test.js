// What is typed at a list is shown as it is typed, and Enter acts on what is shown.
import { setKittyProtocolActive } from "@mariozechner/pi-tui";
import { describe, expect, it, onTestFinished } from "vitest";
import { OMISSIONS } from "../../../protocol/omissions.ts";
import { PAUSE } from "../../support/hands.js";
import { DROP } from "../../support/typist.js";
import { DATABASE, EXTRAS, LAYOUT, NAME, numbered } from "./calls.js";
import { openPanel } from "./open-panel.js";

const [DOWN, UP, ESC, BACKSPACE] = ["\x1b[B", "\x1b[A", "\x1b[27u", "\x7f"];
const JOBS = numbered(15, (n) => `job-${n}`);
const ask = (options, more) => openPanel({ question: "Which?", options, ...more }, { cols: 120, offersLater: true });
/** As `confirm` and `choose` ask. */
const script = (options, more) =>
  openPanel({ tab: "Script", question: "Which?", options, required: true, ...more }, { cols: 120, omit: OMISSIONS });

async function typeEach(panel, keys) {
  for (const key of keys.match(/\p{Cc}\[\w+|./gsu)) await panel.type(key);
  return panel.screen();
}

async function answerAfter(panel, keys) {
  await typeEach(panel, keys);
  const { tab: _, ...answer } = panel.result()?.answers[0] ?? {};
  return answer;
}

describe("text that names an option picks it:", () => {
  it.each([
    [["Yes", "No"], "n\r", "No"],
    [["Yes", "No"], `${DOWN}y${PAUSE}\r`, "Yes"],
    [["Yes", "No", "Not sure"], "n\r", "No"],
    [DROP.options, "YES\r", "Yes, drop it"],
    [["Nein", "Ja"], "ja\r", "Ja"],
    [JOBS, "12\r", "job-12"],
    [JOBS, `1${PAUSE}2\r`, "job-2"],
    [["2", "4", "8", "16"], "4\r", "4"],
    [["3.9", "3.10", "3.11", "3.12"], "3.12\r", "3.12"],
    [["B: SQLite", "A: Postgres"], "a\r", "A: Postgres"],
    [["SQLite", "Postgres (managed)"], `psot${BACKSPACE.repeat(3)}ostgres\r`, "Postgres (managed)"],
    [["Caddy", "nginx"], " nginx\r", "nginx"],
  ])("among %j, %j", async (options, keys, answer) => {
    expect(await answerAfter(ask(options), keys)).toEqual({ answer });
    expect(await answerAfter(script(options), keys)).toEqual({ answer });
  });

  it("the text shows under the row that Enter would take", async () => {
    const panel = ask(["SQLite", "Postgres"]);
    expect(await panel.type("post")).toMatch(/▸ ○ 3\. Type something\.\n +› post.*Enter submit your words/s);
    expect(await panel.type("gres")).toMatch(/▸ ○ 2\. Postgres\n +› postgres.*Enter submit ·/s);
  });

  it("in a multi-select, Enter checks it and stays", async () => {
    const panel = openPanel(EXTRAS);
    expect(await typeEach(panel, "csv export\rdark mode\rcsv export\r")).toMatch(
      /▣ 1\. Dark mode.*▸ ▣ 3\. CSV export/s,
    );
    expect(await answerAfter(panel, "\r")).toEqual({ answers: ["Dark mode", "CSV export"] });
  });

  it("an arrow drops the name, and moves on from its row", async () => {
    expect(await answerAfter(ask(["Yes", "No"]), `n${UP}\r`)).toEqual({ answer: "Yes" });
  });

  it("rows whose labels start with a digit have no numbers", () => {
    expect(ask(["Never", "30 days"]).screen()).toMatch(/▸ ○ Never\n +○ 30 days\n +○ Type something/);
  });
});

describe("any other text is the person's own answer:", () => {
  const PHRASES = [
    "abort",
    "not now",
    "just wait",
    "1 more day",
    "3 days",
    "maybe",
    "Hold on",
    "later!",
    "zero",
    "2k",
    "ok",
  ];

  it.each(
    PHRASES.flatMap((phrase) => [
      [phrase, ""],
      [phrase, DOWN + UP],
    ]),
  )("%j after %j", async (custom, moves) => {
    const panel = openPanel(DROP, { offersLater: true });
    expect(await typeEach(panel, moves + custom)).toContain(`› ${custom}`);
    expect([panel.screen().includes("◉"), panel.panel.isZoomed]).toEqual([false, false]);
    expect(await answerAfter(panel, "\r\r")).toEqual({ custom });
  });

  it("a Space among its first keys leaves the checks as they were", async () => {
    const keys = `1 3 ${PAUSE}1 2 more\r\r`;
    expect(await answerAfter(openPanel(EXTRAS), keys)).toEqual({
      answers: ["Dark mode", "CSV export"],
      custom: "1 2 more",
    });
  });

  it("on the row for it, even an option's name", async () => {
    expect(await answerAfter(openPanel(DATABASE), `${DOWN}${DOWN}2\r`)).toEqual({ custom: "2" });
  });

  it("Esc keeps it as a draft, which a name leaves alone and more words add to", async () => {
    const panel = openPanel(DATABASE);
    expect(await typeEach(panel, `Duck${ESC}`)).toMatch(/▸ ○ 1\. SQLite.*Draft not sent/s);
    expect(await typeEach(panel, "postgres\r")).toContain("Not sent: a draft of your typed text");
    expect(await typeEach(panel, "or files")).toMatch(/› Duck\n +or files/);
    expect(await answerAfter(panel, "\r")).toEqual({ custom: "Duck\nor files" });
  });

  it("once it is erased, the list has its cursor and its shortcuts again", async () => {
    expect(await answerAfter(openPanel(DATABASE), `x${BACKSPACE}${BACKSPACE}j\r`)).toEqual({ answer: "Postgres" });
  });

  it("is saved whole when the question is withdrawn under it", async () => {
    const panel = openPanel(DROP);
    await typeEach(panel, "no wa");
    panel.shown.dispatch({ kind: "end", ending: "interrupted" });
    await typeEach(panel, "y\r");
    expect([panel.shown.lateDraft, panel.told.join()]).toEqual(["no way", expect.stringContaining("no way")]);
  });

  it("at a secret question it is masked, and names nothing", async () => {
    const panel = ask(["Skip the login", "Use the old token"], { secret: true });
    expect(await typeEach(panel, "1jkhunter")).toContain("› •••••••••");
    expect(JSON.stringify(panel.shown.view)).not.toContain("hunter");
  });

  it("in Review it is the note to the assistant, and changes no answer", async () => {
    const panel = openPanel({ questions: [DATABASE, LAYOUT] });
    await typeEach(panel, "\r\r1 more thing\r");
    expect(panel.result()).toBeUndefined();
    await panel.press("enter");
    expect(panel.result()).toMatchObject({
      message: "1 more thing",
      answers: [{ answer: "SQLite" }, { answer: "Sidebar" }],
    });
  });
});

describe("a note", () => {
  it("follows `a` on a Yes or No, as the hints say", async () => {
    const panel = ask(DROP.options);
    expect(panel.screen()).toMatch(/y\/n pick.*a note/);
    expect(await answerAfter(panel, `a${PAUSE}staging only\r\r`)).toEqual({
      answer: "Yes, drop it",
      notes: { "Yes, drop it": "staging only" },
    });
  });

  it("may follow `n` at once on an option that is selected", async () => {
    expect(await answerAfter(openPanel(DATABASE), " nsmall\r\r")).toEqual({
      answer: "SQLite",
      notes: { SQLite: "small" },
    });
  });

  it("on another option leaves the choice, and so do the Enters after it", async () => {
    const panel = openPanel(DATABASE);
    expect(await typeEach(panel, `${DOWN} ${UP}n${PAUSE}too small\r`)).toMatch(
      /○ 1\. SQLite.*too small.*▸ ◉ 2\. Postgres/s,
    );
    expect(await answerAfter(panel, "\r\r")).toEqual({ answer: "Postgres" });
  });
});

describe("where an asker takes only an option", () => {
  it("text filters, and the arrows pick among the matches", async () => {
    const panel = script(["main", "fix/login", "feature/login"]);
    expect(await typeEach(panel, "login")).not.toContain("main");
    expect(await answerAfter(panel, `${DOWN}\r`)).toEqual({ answer: "feature/login" });
  });

  it("Enter checks a match and keeps the filter, in a multi-select", async () => {
    const panel = script(["main", "fix/login", "feature/login"], { multiSelect: true });
    expect(await answerAfter(panel, `login\r${DOWN} \r`)).toEqual({ answers: ["fix/login", "feature/login"] });
  });

  it.each([
    [["production", "non-prod"], "n", "non-prod"],
    [["production", "eu-north"], "no", "eu-north"],
    [["production", "staging"], "duct", "production"],
    [["東京都", "大阪府"], "阪", "大阪府"],
    [["production", "staging"], "n", undefined],
    [["10", "20", "5"], "0", undefined],
  ])("among %j, %j and Enter give %j", async (options, text, answer) => {
    expect((await answerAfter(script(options), `${text}\r`)).answer).toBe(answer);
  });

  it("the last number of `1 3` is checked by Enter, which then stays", async () => {
    const panel = script(["apple", "banana", "cherry"], { multiSelect: true });
    expect(await answerAfter(panel, "1 3\r")).toEqual({});
    expect(await answerAfter(panel, `${PAUSE}\r`)).toEqual({ answers: ["apple", "cherry"] });
  });

  it.each(["y", "yes"])("Esc takes back %j, and its move of the cursor", async (text) => {
    expect(await answerAfter(script(["No", "Yes"]), `${text}${ESC}${PAUSE}\r`)).toEqual({ answer: "No" });
  });

  it.each([[["No", "Yes"]], [["staging", "production"]]])(
    "among %j, Enter waits for text that fits no row",
    async (options) => {
      const panel = script(options);
      expect(await typeEach(panel, `just wait${PAUSE}\r\r\r`)).toMatch(/▸ ○ 1\..*› just wait.*No option matches/s);
      expect(await answerAfter(panel, `${ESC}\r`)).toEqual({ answer: options[0] });
    },
  );

  it("a Yes or No never filters, and shows only what it needs", async () => {
    const panel = script(["No", "Yes"]);
    expect(panel.lines().map((line) => line.replace(/─+/, "─"))).toEqual([
      "─",
      "",
      " Which?",
      "",
      " ▸ ○ 1. No",
      "   ○ 2. Yes",
      "",
      " y/n pick · ↑↓ move · Enter submit · Esc decline · F2/Ctrl+\\ hide",
      "─",
    ]);
    expect(await answerAfter(panel, "ye\r")).toEqual({});
  });
});

describe("line breaks that come in one burst with text", () => {
  it.each(["2\rls -l\r", "2\r", "y\r\r", "yes\r\n", "\rls", "j\r"])("send no lone question: %j", async (burst) => {
    for (const panel of [script(["No", "Yes"]), openPanel(DROP), openPanel(NAME), openPanel(EXTRAS)]) {
      await panel.burst(burst);
      expect(panel.result()).toBeUndefined();
    }
  });

  it("are kept, at a list too", async () => {
    const panel = openPanel(DROP);
    await panel.burst("1 line\rand another\r");
    expect(await answerAfter(panel, "\r")).toEqual({ custom: "1 line\nand another" });
  });
});

it("the hint for a new line names Shift+Enter only where the terminal tells it from Enter", () => {
  expect(openPanel(NAME, { cols: 200 }).screen()).toMatch(/· Ctrl\+J new line/);
  onTestFinished(() => setKittyProtocolActive(false));
  setKittyProtocolActive(true);
  expect(openPanel(NAME, { cols: 200 }).screen()).toMatch(/· Shift\+Enter new line/);
});

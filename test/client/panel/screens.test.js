import { describe, expect, it } from "vitest";
import { theme } from "../../../cli/terminal/themes.ts";
import { collapsedRow } from "../../../client/panel/index.ts";
import { PAUSE } from "../../support/hands.js";
import { EXTRAS, INTERVIEW, LAYOUT, LONG_LIST, NAME } from "./calls.js";
import { openPanel, plain } from "./open-panel.js";

const BUSY = { asker: "scout", waiting: 2, countdown: { seconds: 42, paused: false } };

describe("a question", () => {
  it("has its preview beside the list from 100 columns", () => {
    expect(openPanel(INTERVIEW, { cols: 100, rows: 40 }).screen()).toMatchInlineSnapshot(`
      "
      ────────────────────────────────────────────────────────────────────────────────────────────────────
       [□ Layout] □ Extras  □ Database  □ Name  ✓ Review                                            [1/4]

       Where should the filters go?
       They are used on every visit.

       ▸ ○ 1. Sidebar ★                           │ ★ Recommended: the list is long
              Always in view                      │
         ○ 2. Top bar                             │ ┌────┬─────────┐
              More room for results               │ │    │ results │
         ○ 3. Type something.                     │ └────┴─────────┘
              Chat about this                     │

       Type to answer · ↑↓ move · Enter next · Tab switch · n note · Esc decline · H keys · F2/Ctrl+\\ hide
      ────────────────────────────────────────────────────────────────────────────────────────────────────
      "
    `);
  });

  it("has one line for each row at 80×24, and its preview below", () => {
    expect(openPanel(INTERVIEW, { status: BUSY }).screen()).toMatchInlineSnapshot(`
      "
      ─ scout asks ────────────────────────────────────────────────── 2 more waiting ─
       [□ Layout] □ Extras  □ Database  □ Name  ✓ Review                  [1/4]  0:42
       Where should the filters go?
       They are used on every visit.
       ▸ ○ 1. Sidebar ★
              Always in view
         ○ 2. Top bar
              More room for results
         ○ 3. Type something.
              Chat about this
         │ ★ Recommended: the list is long
         │ ┌────┬─────────┐
         │ │    │ results │
         │ └────┴─────────┘
       A time-out picks 1. Sidebar (Review has the rest)
       ↑↓ move · Enter next · Tab switch · Esc decline · H keys · F2/Ctrl+\\ hide
      "
    `);
  });

  it("keeps the question, the cursor and the hints at 40×12", () => {
    expect(openPanel(INTERVIEW, { cols: 40, rows: 12 }).screen()).toMatchInlineSnapshot(`
      "
      ─ [□ Layout] □ □ □ ✓ ──────────── [1/4]
       Where should the filters go?
       They are used on every visit.
       ▸ ○ 1. Sidebar ★  Always in view
         ○ 2. Top bar    More room for resu… ↓
         │ ★ Recommended: the list is long   ↓
       Enter next · H keys · F2/Ctrl+\\ hide
      "
    `);
  });

  it("shows checks, an option's effect, and the whole of a description that was cut", async () => {
    const panel = openPanel({ questions: [EXTRAS, NAME] });
    expect(await panel.press("space", "down")).toMatchInlineSnapshot(`
      "
      ────────────────────────────────────────────────────────────────────────────────
       [■ Extras] □ Name  ✓ Review                                              [1/2]
       Which extras belong in the first release?

         ▣ 1. Dark mode
              Follows the system setting
       ▸ □ 2. Saved searches
              Needs user accounts, which means sessions, password resets and e-mail
         □ 3. CSV export
              Up to 10,000 rows
         □ 4. Planning
              Think first
              → Switches to plan mode
         □ 5. Type something.
              Chat about this
       Space toggle · Enter next · Tab switch · Esc decline · H keys · F2/Ctrl+\\ hide
      "
    `);
  });

  it("edits text in place, with the list still in view", async () => {
    const panel = openPanel({ ...LAYOUT, reason: undefined }, { cols: 60, rows: 40 });
    expect(await panel.type(`3${PAUSE}In a drawer\nthat slides in`)).toMatchInlineSnapshot(`
      "
      ─ Layout ───────────────────────────────────────────────────

       Where should the filters go?
       They are used on every visit.

         ○ 1. Sidebar ★
              Always in view
         ○ 2. Top bar
              More room for results
       ▸ ○ 3. Type something.
              › In a drawer
                that slides in
              Chat about this





       Enter submit · Ctrl+J new line · Alt+Z zoom · Ctrl+G editor
       Esc back · F1 keys · F2/Ctrl+\\ hide
      ────────────────────────────────────────────────────────────
      "
    `);
  });

  it("counts the rows that are out of view, and shows its filter", async () => {
    const panel = openPanel(LONG_LIST, { cols: 60 });
    expect(await panel.type("/05\r")).toMatchInlineSnapshot(`
      "
      ─ Port ─────────────────────────────────────────────────────
       Which port?
       ▸ ○   5. Port 8005
         ○  50. Port 8050
         ○  51. Port 8051
         ○  52. Port 8052
         ○  53. Port 8053
         ○  54. Port 8054
         ○  55. Port 8055
         ○  56. Port 8056
         ○  57. Port 8057
         ○  58. Port 8058
         ○  59. Port 8059
                ↓ 2 more
       / 05
       Enter submit · Esc clear filter · H keys · F2/Ctrl+\\ hide
      "
    `);
  });

  it("says that it is required, and why Tab did nothing", async () => {
    const panel = openPanel({ questions: [{ ...NAME, allowSkip: false }, EXTRAS] }, { cols: 60 });
    expect(await panel.press("esc", "tab")).toMatchInlineSnapshot(`
      "
      ────────────────────────────────────────────────────────────
       [□ Name] □ Extras  ✓ Review                          [1/2]

       What should it be called? (required)

         ╭─────────────────────────────────────────────────────╮
       ▸ │ Type something.                                     │
         ╰─────────────────────────────────────────────────────╯
           Chat about this
       ! This question is required. Answer it to go on.
       Type your answer · ↑↓ move · Tab switch · Alt+Z zoom
       Ctrl+G editor · Esc decline · F1 keys · F2/Ctrl+\\ hide
      ────────────────────────────────────────────────────────────
      "
    `);
  });

  it("keeps what an empty request does in view when its hint is cut", async () => {
    const panel = openPanel(
      { question: "Which?", options: ["Postgres full-text search", "Meilisearch"] },
      { cols: 46 },
    );
    expect(await panel.press("?")).toContain("Empty for the trade-offs");
  });

  it("shows an explanation as it streams, and a failure", async () => {
    const panel = openPanel({ question: "Which?", options: ["Redis", "SQS"] }, { rows: 40 });
    await panel.type("?Is it durable?\r");
    panel.shown.dispatch({ kind: "explained", status: "streaming", text: "Only with **AOF**" });
    expect(panel.screen()).toContain("│ ? Is it durable? …\n   │ Only with AOF\n");
    expect(panel.screen()).toContain("Esc stop explaining");
    panel.shown.dispatch({ kind: "explained", status: "failed", text: "The model timed out." });
    expect(panel.screen()).toContain("│ ✗ The model timed out.");
  });

  it("shows the saved note to the assistant, and a paused countdown", async () => {
    const panel = openPanel(LAYOUT, { status: { countdown: { seconds: 65, paused: true } } });
    const screen = await panel.type(`m${PAUSE}keep it small\r`);
    expect(screen).toContain("✎ Note to assistant: keep it small");
    expect(screen).toContain("1:05 paused");
  });
});

describe("Review", () => {
  async function review(size) {
    const panel = openPanel(INTERVIEW, size);
    await panel.type(`n${PAUSE}collapsible\r\r\t\rFinder\r`);
    return panel.screen();
  }

  it("lists each question with its answer, note or warning", async () => {
    expect(await review({ cols: 70, rows: 50 })).toMatchInlineSnapshot(`
      "
      ──────────────────────────────────────────────────────────────────────
        ■ Layout  □ Extras  ■ Database  ■ Name [✓ Review]

       Review your answers

       ▸ ✓ Layout
           Where should the filters go?
           1. Sidebar
           ✎ collapsible
         ! Extras
           Which extras belong in the first release?
           Not answered: it will be skipped
         ✓ Database
           Which database?
           1. SQLite
         ✓ Name
           What should it be called?
           “Finder”
         ✎ Note to assistant

       ↑↓ move · Space edit · Enter submit · Tab switch · z zoom · m message
       Esc decline · H keys · F2/Ctrl+\\ hide
      ──────────────────────────────────────────────────────────────────────
      "
    `);
  });

  it("lists the answers alone where lines are few", async () => {
    expect(await review({ cols: 70 })).toMatchInlineSnapshot(`
      "
      ──────────────────────────────────────────────────────────────────────
        ■ Layout  □ Extras  ■ Database  ■ Name [✓ Review]

       Review your answers

       ▸ ✓ Layout    1. Sidebar
                     ✎ collapsible
         ! Extras    Not answered: it will be skipped
         ✓ Database  1. SQLite
         ✓ Name      “Finder”
         ✎ Note to assistant

         │ Where should the filters go?

       Enter submit · Tab switch · Esc decline · H keys · F2/Ctrl+\\ hide
      ──────────────────────────────────────────────────────────────────────
      "
    `);
  });
});

it("leaves one row when collapsed, and the key that opens it is the last to go", () => {
  const { view } = openPanel(INTERVIEW, { status: BUSY }).shown;
  const rows = [110, 60, 30].map((width) => plain(collapsedRow(view, "ctrl+\\", theme, width)));
  expect(`\n${rows.join("\n")}\n`).toMatchInlineSnapshot(`
    "
     ? scout asks: Where should the filters go? · 0/4 answered · 2 more waiting · 0:42 · F2/Ctrl+\\ to answer
     ? scout asks: Where should th… · 0:42 · F2/Ctrl+\\ to answer
     ? scou… · F2/Ctrl+\\ to answer
    "
  `);
});

it("draws in the new theme after a change", () => {
  let tint = "\x1b[31m";
  const { panel, raw } = openPanel(INTERVIEW, { theme: { ...theme, fg: (_, text) => `${tint}${text}\x1b[39m` } });
  expect(raw().join()).toContain("\x1b[31m");
  tint = "\x1b[32m";
  panel.invalidate();
  expect(raw().join()).not.toContain("\x1b[31m");
});

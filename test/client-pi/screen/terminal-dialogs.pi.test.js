import { describe, expect, test } from "vitest";
import INTERVIEW from "../../fixtures/interview.json" with { type: "json" };
import { askUser, makeGate } from "../../support/model.js";
import { DEFAULT_LINES, LINES, startPi } from "../../support/pi.js";
import { typeSlowly } from "../../support/typist.js";
import { outlastCountdown } from "../../support/waits.js";
import { EXTRAS, LAYOUT, NAME } from "../dialog-calls.js";
import { fixture } from "../fixture.js";
import { startScript } from "../subagents/children.js";

const PLAIN = { askUser: { panel: false, notePrompts: false } };
/** The cursor starts on the recommended option. */
const LIST = "→ 2. Top bar";
const SIDEBAR = [{ tab: "Layout", answer: "Sidebar" }];

function ask(pi, call, expected = LIST) {
  pi.model.script(askUser(call));
  pi.send("Ask me.");
  return pi.waitForPanel(expected);
}

// The whole path through pi's dialogs, which each line focuses in its own way.
describe.each(LINES)("on $name pi's terminal", (line) => {
  test("with `panel: false` pi's dialogs ask, and keys that are typed ahead reach the next dialog", async () => {
    const pi = await startPi(line, { askUser: { panel: false } });
    const screen = await ask(pi, { questions: [LAYOUT, EXTRAS, NAME] });
    expect(screen).toContain("[1/3] Where should the filters go?");
    expect(screen).toContain("1. Sidebar — Always in view");
    expect(pi.title).toMatch(/^\? /);
    pi.type("k\rcollapsible\r2\r\rAtlas\r");
    expect(await pi.waitFor("→ Submit")).toContain("Name: “Atlas”");
    pi.press("enter");
    expect((await pi.result()).answers).toEqual([
      { tab: "Layout", answer: "Sidebar", notes: { Sidebar: "collapsible" } },
      { tab: "Extras", answers: ["Export"] },
      { tab: "Name", custom: "Atlas" },
    ]);
    await pi.waitFor("Done.");
    expect(pi.title).not.toMatch(/^\? /);
    expect(pi.model.requests.map(({ prompt }) => prompt)).toEqual(["Ask me.", "Ask me."]);
  });
});

describe.each(DEFAULT_LINES)("on $name pi's terminal", (line) => {
  test("a long question leaves the options in view, and the cursor stays on a row that it toggles", async () => {
    const pi = await startPi(line, { ...PLAIN, cols: 80, rows: 24 });
    const context = `${"A long story. ".repeat(200)}The end.`;
    const screen = await ask(pi, { questions: [{ ...EXTRAS, context }] }, "Which extras? (more above)");
    expect(screen).toMatch(/more above.*3\. Sync.*enter submit/s);
    pi.press("enter", "down", "enter");
    expect(await pi.waitFor("→ [x] 2. Export")).toContain("Skip");
  });

  test("a sentence that is being typed answers nothing, and the countdown waits for the dialog", async () => {
    const gate = makeGate();
    const call = { questions: [LAYOUT], timeoutSeconds: 3 };
    const pi = await startPi(line, { ...PLAIN, script: [{ text: ["Let me see.", gate], ...askUser(call) }] });
    pi.send("Ask me.");
    await pi.waitFor("Let me see.");
    pi.type("never drop");
    await pi.waitFor("never drop");
    gate.open();
    await pi.waitFor("A question waits.");
    await outlastCountdown(call.timeoutSeconds);
    pi.type(" the table\r");
    await pi.waitForPanel(LIST);
    pi.press("up", "enter");
    expect((await pi.model.nextResult()).answers).toEqual(SIDEBAR);
    await pi.model.nextRequest(({ prompt }) => prompt === "never drop the table");
  });

  test("when the panel can't open, pi's dialogs are used", async () => {
    const pi = await startPi(line, { extensions: [fixture("no-custom-ui")] });
    expect(await ask(pi, { questions: [LAYOUT] })).toMatch(/panel can't open \(no custom components here\)/);
    pi.press("up", "enter");
    await pi.waitForPanel("(optional)");
    pi.press("enter");
    expect((await pi.result()).answers).toEqual(SIDEBAR);
  });
});

const squeezed = (text) => text.replace(/\s+/g, "");

/** Presses Tab until the dialog is back, and gives the pages that were in view. */
async function readTheRest(pi) {
  for (let read = "", place = ""; ; ) {
    pi.press("tab");
    const screen = await pi.waitFor((shown) => (/scroll \(\d+/.exec(shown)?.[0] ?? "") !== place);
    if (screen.includes("tab read the rest")) return squeezed(read);
    const page = screen.split(/^─+$/m).at(-2);
    read += page.slice(0, page.lastIndexOf(" tab "));
    [place] = /scroll \(\d+/.exec(page);
  }
}

// A list is shortened, and a box masked, through private fields of each line's components.
describe.each(LINES)("on $name pi's terminal", (line) => {
  test("at 80×24 the interview shows its question, reason and options, has the rest under Tab, and leaves none of it", async () => {
    const pi = await startPi(line, { ...PLAIN, cols: 80, rows: 24 });
    const screen = await ask(pi, INTERVIEW, "→ 1. Expand/contract");
    expect(screen).toMatch(/\[1\/6\] How should we add `tenant_id` to the `orders` table.*★ Recommended: It is the/s);
    expect(screen).toMatch(/2\. Dual-write.*3\. Maintenance.*4\. Logical.*Type something.*Chat about this.*Skip/s);
    const [{ options }, ...rest] = INTERVIEW.questions;
    const texts = options.flatMap(({ description }) => description.replaceAll("**", ""));
    const read = await readTheRest(pi);
    for (const text of [...texts, "referenced by 7 foreign keys", "VALIDATE CONSTRAINT", "+  const tenantId"]) {
      expect(read).toContain(squeezed(text));
    }
    for (const [index, keys] of ["\r", "\r", "1\r", "\r", "\r"].entries()) {
      pi.type(keys);
      const next = await pi.waitFor(`[${index + 2}/6]`);
      const dialog = next.slice(next.lastIndexOf(`[${index + 2}/6]`));
      for (const { label } of rest[index].options ?? []) expect(dialog).toContain(label);
    }
    expect(pi.scrollback()).not.toContain("★");
    pi.type("none\r");
    expect(await pi.waitFor("→ Submit")).toMatch(/Review your answers.*Change References.*Note to assistant/s);
    pi.press("enter");
    expect((await pi.result()).answers).toHaveLength(6);
    // A dialog hides the spinner, so only the reply shows that pi has drawn the end of the turn.
    await pi.waitFor("Done.");
    expect(pi.scrollback()).not.toMatch(/★|Review your answers/);
  });

  test("at 60×20 the list scrolls under its question, and a decline leaves none of the text above", async () => {
    const pi = await startPi(line, { ...PLAIN, cols: 60, rows: 20 });
    expect(await ask(pi, INTERVIEW, "→ 1. Expand/contract")).toMatch(/\[1\/6\] How should.*4\. Logical.*\(1\/8\)/s);
    expect(await readTheRest(pi)).toContain(squeezed("★ Recommended: It is the only option"));
    pi.type("jjjjjj");
    expect(await pi.waitFor("→ Skip")).toMatch(/\[1\/6\] How should.*\(7\/8\)/s);
    pi.press("esc");
    expect(await pi.result()).toMatchObject({ cancelled: true });
    await pi.waitFor("Done.");
    expect(pi.scrollback()).not.toContain("★");
  });

  test("Enter and Escape leave the rest of a question without answering, and typing goes on in its box", async () => {
    const pi = await startPi(line, { ...PLAIN, cols: 80, rows: 24 });
    const context = Array.from({ length: 40 }, (_, row) => `Fact ${row + 1}.`).join("\n");
    await ask(pi, { questions: [{ ...NAME, context }] }, "tab read the rest");
    await typeSlowly(pi, "At");
    for (const key of ["enter", "esc"]) {
      pi.press("tab");
      await pi.waitFor(/Fact 1\..*\(17\/40\)/s);
      pi.press("down");
      await pi.waitFor(/Fact 18\..*\(18\/40\)/s);
      pi.press(key);
      await pi.waitFor("> At");
    }
    pi.press("tab");
    await pi.waitFor("tab more");
    pi.type("las");
    await pi.waitFor("> Atlas");
    pi.press("enter");
    expect((await pi.result()).answers[0].custom).toBe("Atlas");
  });

  test("a secret is masked, can be edited, and is never drawn, even from a box that was left", async () => {
    const pi = await startPi(line, PLAIN);
    const opened = await ask(pi, { question: "Which token?", secret: true }, "The model will receive this answer");
    expect(opened).not.toContain("can't hide");
    pi.type("swordfish");
    await pi.waitFor("> •••••••••");
    pi.press("esc");
    await pi.waitFor("→ Type something.");
    pi.press("enter");
    await pi.waitFor("enter submit");
    pi.type("huntr2");
    pi.press("left", "left", "e");
    await pi.waitFor("> •••••••");
    pi.press("enter");
    expect((await pi.result()).answers[0].custom).toBe("hunter2");
    expect(pi.output).not.toMatch(/sword|hunt/);
  });
});

// Old pi replaces an open dialog, where new pi stacks them.
describe.each(LINES)("on $name pi's terminal", (line) => {
  test("the question comes back from under another extension's dialog, whose Enter does not answer it", async () => {
    const pi = await startPi(line, { ...PLAIN, extensions: [fixture("interrupting-dialog")] });
    await ask(pi, { questions: [LAYOUT] });
    pi.scratch.write("project/interrupt", "");
    await pi.waitFor("Another extension asks");
    pi.press("enter", "enter");
    await pi.waitFor("The other dialog got Fine.");
    await pi.waitForPanel(LIST);
    pi.press("up", "enter");
    expect((await pi.result()).answers).toEqual(SIDEBAR);
  });

  test("a question that is withdrawn from under another extension's dialog leaves that one open", async () => {
    const pi = await startPi(line, { ...PLAIN, extensions: [fixture("interrupting-dialog")] });
    const script = await startScript(pi, { questions: [LAYOUT] }, "scout");
    await pi.waitFor(/scout \(.*\) asks: Where/);
    pi.scratch.write("project/interrupt", "");
    await pi.waitFor("Another extension asks");
    script.kill();
    expect(await pi.waitFor("Interrupted")).toContain("Another extension asks");
    pi.press("enter");
    await pi.waitFor("The other dialog got Fine.");
    await pi.waitForGone(LIST);
  });
});

describe.each(DEFAULT_LINES)("on $name pi", (line) => {
  test("typing in a text box holds the time-out off, and stopping lets it take the dialog away", async () => {
    const pi = await startPi(line, PLAIN);
    await ask(pi, { questions: [NAME, LAYOUT], timeoutSeconds: 3 }, "times out in 3 s");
    // Eight letters at this pace outlast the time-out.
    await typeSlowly(pi, "Atlantis", 400);
    pi.press("enter");
    await pi.waitFor(LIST);
    expect((await pi.result()).answers).toEqual([
      { tab: "Name", custom: "Atlantis" },
      { tab: "Layout", answer: "Top bar", timedOut: true },
    ]);
    expect(await pi.waitFor("Done.")).not.toContain(LIST);
  });
});

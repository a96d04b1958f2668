import { getKeybindings } from "@mariozechner/pi-tui";
import { afterEach, describe, expect, it, vi } from "vitest";
import { PAUSE } from "../../support/hands.js";
import { EXTRAS, LAYOUT, LONG_LIST, NAME } from "./calls.js";
import { openPanel } from "./open-panel.js";

afterEach(() => getKeybindings().setUserBindings({}));

describe("in a list", () => {
  it.each([
    ["↓", "\x1b[B", "2. Top bar"],
    ["j", "j", "2. Top bar"],
    ["↑, wrapping,", "\x1b[A", "Chat about this"],
    ["k, wrapping,", "k", "Chat about this"],
    ["a digit", "3", "3. Type something."],
    ["a full-width digit", "２", "2. Top bar"],
    ["a digit in kitty's encoding", "\x1b[50u", "2. Top bar"],
    ["PgDn, stopping at the end,", "\x1b[6~\x1b[6~", "Chat about this"],
  ])("%s moves the cursor and chooses nothing", async (_, bytes, row) => {
    const panel = openPanel(LAYOUT);
    expect(await panel.type(bytes)).not.toContain("◉");
    expect(panel.cursorLine()).toContain(row);
  });

  it("PgDn moves by the rows in view", async () => {
    const panel = openPanel(LONG_LIST);
    const inView = panel.screen().match(/Port 8/g).length;
    await panel.press("pagedown");
    expect(panel.cursorLine()).toContain(`Port ${8001 + inView}`);
  });

  it("Tab cycles through the questions, and the arrows stop at the ends", async () => {
    const panel = openPanel({ questions: [LAYOUT, EXTRAS] });
    expect(await panel.press("left")).toContain("[□ Layout]");
    expect(await panel.press("shift+tab", "right")).toContain("[✓ Review]");
    expect(await panel.press("tab", "right")).toContain("[□ Extras]");
  });

  it("Space selects without submitting, and Backspace clears", async () => {
    const panel = openPanel(LAYOUT);
    expect(await panel.press("space")).toContain("◉ 1. Sidebar");
    expect(await panel.press("backspace")).toContain("○ 1. Sidebar");
  });

  it.each(["n", "a"])("%s adds a note, which selects its option", async (key) => {
    const panel = openPanel(LAYOUT);
    await panel.type(`\x1b[B${key}${PAUSE}slim\r\r`);
    expect(panel.result().answers).toEqual([{ tab: "Layout", answer: "Top bar", notes: { "Top bar": "slim" } }]);
  });

  it("↓ moves among the matches while the filter is typed", async () => {
    const panel = openPanel(LONG_LIST);
    await panel.type("/809\x1b[B\r\r");
    expect(panel.result().answers[0].answer).toBe("Port 8091");
  });

  it("Esc leaves the editor, then clears the filter, then warns, then declines", async () => {
    const panel = openPanel(LONG_LIST);
    await panel.type("/8050\r n");
    expect(await panel.press("esc")).toContain("Esc clear filter");
    expect(await panel.press("esc")).toContain("Port 8049");
    expect(await panel.press("esc")).toContain("Esc again declines");
    await panel.press("esc");
    expect(panel.result()).toMatchObject({ cancelled: true, answers: [{ answer: "Port 8050" }] });
  });

  it("the hints name only the keys that work on this row", async () => {
    const panel = openPanel(LAYOUT, { cols: 200 });
    expect(panel.screen()).toContain("n note");
    expect(await panel.press("up")).toContain(
      " ↑↓ move · Space say what · Enter chat · z zoom · / filter · m message · Esc decline · H keys · F2/Ctrl+\\ hide",
    );
  });

  it("pi's own bindings work, and the hints name them", async () => {
    getKeybindings().setUserBindings({ "tui.select.down": "ctrl+n", "tui.select.confirm": "ctrl+y" });
    const panel = openPanel(LAYOUT, { cols: 200 });
    expect(await panel.press("enter", "ctrl+n")).toContain("↑/Ctrl+N move · Space select · Ctrl+Y submit");
    await panel.press("ctrl+y");
    expect(panel.result().answers[0].answer).toBe("Top bar");
  });

  it("a notice names the user's own keys", async () => {
    getKeybindings().setUserBindings({ "tui.select.cancel": "ctrl+q", "tui.select.confirm": "ctrl+y" });
    const panel = openPanel(EXTRAS, { cols: 200 });
    expect(await panel.press("ctrl+y")).toContain("Space checks; Ctrl+Y again means none.");
    expect(await panel.press("space", "ctrl+q")).toContain("Ctrl+Q again declines.");
  });

  it("any key restarts a countdown", async () => {
    const panel = openPanel(LAYOUT, { status: { countdown: { seconds: 9, paused: false } } });
    await panel.press("home");
    await panel.type("J");
    expect(panel.shown.sent).toEqual([{ kind: "touch" }, { kind: "touch" }]);
  });

  it("Ctrl+\\ collapses, from an editor too, and keeps its text", async () => {
    const onCollapse = vi.fn();
    const panel = openPanel(NAME, { onCollapse });
    expect(await panel.type("half\x1c")).toContain("half");
    expect(onCollapse).toHaveBeenCalledOnce();
  });
});

describe("on the empty row for the user's own answer", () => {
  const editor = (panel) => panel.shown.view.editor;

  it.each(["?", "/", "1", "n", "J", "just"])("%s starts the answer", async (text) => {
    const panel = openPanel(LAYOUT);
    expect(await panel.type(`3${PAUSE}${text}`)).toContain(`› ${text}`);
  });

  it("a paste starts the answer", async () => {
    const panel = openPanel(LAYOUT);
    await panel.type(`3${PAUSE}`);
    expect(await panel.paste("pasted")).toContain("› pasted");
  });

  it("Space only opens the editor", async () => {
    const panel = openPanel(LAYOUT);
    expect(await panel.type(`3${PAUSE} x`)).toContain("› x");
  });

  it("j and k move", async () => {
    const panel = openPanel(LAYOUT);
    for (const key of "jjjkk") await panel.type(key);
    expect([panel.cursorLine(), editor(panel)]).toEqual([expect.stringContaining("2. Top bar"), undefined]);
  });

  it.each(["keep it", "just so", "k8s"])("%s is the answer, though its first letter moved the cursor", async (text) => {
    const panel = openPanel(LAYOUT);
    await panel.type(`jj${PAUSE}${text}\r`);
    expect(panel.result().answers).toEqual([{ tab: "Layout", custom: text }]);
  });
});

// The bytes are those of terminfo's `nsterm` entry for Terminal.app, and of kitty's `key_encoding.c`.
import { setKittyProtocolActive } from "@mariozechner/pi-tui";
import { beforeEach, describe, expect, it, vi } from "vitest";
import { LAYOUT, NAME } from "./calls.js";
import { openPanel } from "./open-panel.js";

/** A text question, where letters are no shortcuts, on a host that has every action. */
async function openEditor() {
  const host = { onList: vi.fn(), onZoom: vi.fn(), onCollapse: vi.fn() };
  const panel = openPanel(NAME, { cols: 200, rows: 60, offersLater: true, status: { waiting: 1 }, ...host });
  await panel.type("Lantern");
  return { ...panel, ...host };
}

function functionKeysWork([f1, f2, f3, f4, f5]) {
  it("F1 to F5 list the keys, hide, list who waits, offer to answer later and zoom", async () => {
    const panel = await openEditor();
    expect(await panel.burst(f1)).toContain("these keys");
    await panel.burst(f1);
    for (const key of [f2, f3, f5]) await panel.burst(key);
    for (const called of [panel.onCollapse, panel.onList, panel.onZoom]) expect(called).toHaveBeenCalledOnce();
    expect(await panel.burst(f4)).toContain("leaves this for later");
  });
}

describe("in Terminal.app", () => {
  beforeEach(() => void vi.spyOn(process, "platform", "get").mockReturnValue("darwin"));

  functionKeysWork(["\x1bOP", "\x1bOQ", "\x1bOR", "\x1bOS", "\x1b[15~"]);

  it("neither the hints nor the list of keys names Shift+Enter, which would submit, or Alt, which would type", async () => {
    const panel = await openEditor();
    expect(panel.screen()).toMatch(/Ctrl\+J new line · F5 zoom · F3 who waits · F4 later/);
    const screens = [panel.screen(), await panel.burst("\x1bOP")];
    expect(screens[1]).toMatch(/Ctrl\+J +new line/);
    for (const screen of screens) expect(screen).not.toMatch(/Shift\+Enter|Alt\+/);
  });

  it("Option with Z, W or L types its character, and Ctrl+J breaks the line", async () => {
    const panel = await openEditor();
    for (const bytes of ["Ω", "∑", "¬", "\n", "x", "\r"]) await panel.burst(bytes);
    expect(panel.result().answers[0].custom).toBe("LanternΩ∑¬\nx");
  });

  it("the keypad's Enter confirms", async () => {
    const panel = openPanel(LAYOUT);
    await panel.burst("\x1bOM");
    expect(panel.result().answers).toHaveLength(1);
  });
});

it("iTerm2 is known through ssh, and gets no hint with Alt", async () => {
  vi.stubEnv("LC_TERMINAL", "iTerm2");
  expect((await openEditor()).screen()).toContain("F4 later");
});

describe("under kitty's protocol", () => {
  beforeEach(() => {
    setKittyProtocolActive(true);
    return () => setKittyProtocolActive(false);
  });

  const withEvents = (modifiers, ...events) =>
    ["1;@P", "1;@Q", "13;@~", "1;@S", "15;@~"].map((key) =>
      events.map((event) => `\x1b[${key.replace("@", `${modifiers}${event}`)}`).join(""),
    );
  describe("with presses alone", () => functionKeysWork(["\x1b[P", "\x1b[Q", "\x1b[13~", "\x1b[S", "\x1b[15~"]));
  describe("with Num Lock on and releases reported", () => functionKeysWork(withEvents(129, "", ":3")));

  it("F2 hides the panel only once while it is held", async () => {
    const panel = await openEditor();
    for (const bytes of ["\x1b[Q", "\x1b[1;1:2Q", "\x1b[1;1:2Q", "\x1b[1;1:3Q"]) await panel.burst(bytes);
    expect(panel.onCollapse).toHaveBeenCalledOnce();
  });

  it("Shift+Enter is the hint for a new line, and Ctrl+J works on a Cyrillic layout", async () => {
    const panel = await openEditor();
    expect(panel.screen()).toContain(" · Shift+Enter new line");
    for (const bytes of ["\x1b[13;2u", "а", "\x1b[1086::106;5u", "б", "\r"]) await panel.burst(bytes);
    expect(panel.result().answers[0].custom).toBe("Lantern\nа\nб");
  });
});

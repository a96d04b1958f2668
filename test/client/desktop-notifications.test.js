import xterm from "@xterm/headless";
import { expect, test } from "vitest";
import { findDesktopRoute } from "../../client/notifications/desktop-notifier.ts";
import { desktopNotices } from "../support/desktop-notices.js";

const TERM = "xterm-256color";

test.each([
  [{ TERM, TERM_PROGRAM: "iTerm.app" }, "iTerm2"],
  [{ TERM, LC_TERMINAL: "iTerm2" }, "iTerm2"],
  [{ TERM, TERM_PROGRAM: "WezTerm" }, "WezTerm"],
  [{ TERM: "xterm-ghostty" }, "Ghostty"],
  [{ TERM: "foot-extra" }, "foot"],
  [{ TERM, KITTY_WINDOW_ID: "1" }, "kitty"],
  [{ TERM: "xterm-kitty", TERM_PROGRAM: "iTerm.app" }, "kitty"],
  [{ TERM, TERM_PROGRAM: "vscode", KITTY_WINDOW_ID: "1" }, undefined],
  [{ TERM: "screen-256color", TERM_PROGRAM: "iTerm.app" }, undefined],
  [{ TERM: "xterm-kitty", ZELLIJ: "0" }, undefined],
  [{ TERM, TERM_PROGRAM: "Apple_Terminal" }, undefined],
  [{ TERM }, undefined],
])("%j is %s", async (env, name) => {
  expect((await findDesktopRoute(env)).terminal).toBe(name);
});

test.each([
  ["iTerm.app", ["9;4,1,50: a,bcdé“"]],
  ["ghostty", ["777;notify;4,1,50;a,bcdé“"]],
  ["kitty", [expect.stringMatching(/^99;i=[\w-]+:d=0;4,1,50$/), expect.stringMatching(/^99;i=[\w-]+:p=body;a,bcdé“$/)]],
])("in %s, no text ends the sequence, adds a field or makes it another command", async (TERM_PROGRAM, read) => {
  const emulator = new xterm.Terminal({ allowProposedApi: true });
  const notices = desktopNotices({ emulator });
  const { sequence } = await findDesktopRoute({ TERM_PROGRAM });
  await new Promise((done) =>
    emulator.write(sequence({ title: "4;1;50", body: "a;\x07b\x9cc\x18\x1b]2;x\x1b\\d\x1bé“" }), done),
  );
  expect(notices.all).toEqual(read);
  expect(emulator.buffer.active.cursorX).toBe(0);
});

test.each([
  ["at its limits", "a".repeat(63), `${"я".repeat(127)}a`, "a".repeat(63), `${"я".repeat(127)}a`],
  ["past them", "я".repeat(32), "語".repeat(86), `${"я".repeat(30)}…`, `${"語".repeat(84)}…`],
  [
    "of several code points",
    "e\u0301a".repeat(16),
    "👩‍💻".repeat(24),
    `${"e\u0301a".repeat(15)}…`,
    `${"👩‍💻".repeat(22)}…`,
  ],
])("Ghostty gets at most 63 and 255 bytes of whole characters: %s", async (_, title, body, ...sent) => {
  const { sequence } = await findDesktopRoute({ TERM_PROGRAM: "ghostty" });
  expect(sequence({ title, body })).toBe(`\x1b]777;notify;${sent.join(";")}\x1b\\`);
});

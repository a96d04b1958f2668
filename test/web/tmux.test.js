import { join } from "node:path";
import { expect, test } from "vitest";
import { DEPLOY } from "../cli/command.js";
import { desktopNotices, GHOSTTY } from "../support/desktop-notices.js";
import { findTmux } from "../support/installed-programs.js";
import { makeScratch, SYSTEM_NODE } from "../support/scratch.js";
import { CLI } from "../support/sidecar.js";
import { Terminal } from "../support/terminal.js";

const ASK = "ask --name 'pi “a;b”' call.json";
const [TITLE, BODY] = ["pi “a,b” (project) asks", "Deploy now?"];

/** Runs the command in a real tmux of its own, on a terminal that has `env` and that reports `version`. */
function inTmux(args, { env, version, passthrough = "on" }) {
  const scratch = makeScratch();
  scratch.write("project/call.json", DEPLOY);
  const config = scratch.write("tmux.conf", `set -g allow-passthrough ${passthrough}\n`);
  const command = `"$NODE" "$CLI" ${args}; echo "Exit $?"; sleep 600`;
  const terminal = new Terminal(findTmux(), ["-S", join(scratch.root, "tmux"), "-f", config, "new-session", command], {
    cwd: scratch.cwd,
    env: { ...scratch.env, ...env, NODE: SYSTEM_NODE, CLI },
    cols: 200,
  });
  terminal.emulator.parser.registerCsiHandler({ prefix: ">", final: "q" }, () => {
    if (version) terminal.type(`\x1bP>|${version}\x1b\\`);
    return true;
  });
  return { terminal, notices: desktopNotices(terminal) };
}

test.each([
  ["the one that started tmux", { env: GHOSTTY }, `777;notify;${TITLE};${BODY}`],
  ["the one that is attached", { env: GHOSTTY, version: "iTerm2 3.5.4" }, `9;${TITLE}: ${BODY}`],
  ["kitty", { version: "kitty(0.36.0)" }, expect.stringMatching(/^99;i=.*:d=0;pi “a,b”/)],
])("a question in tmux reaches the terminal, in the sequence of %s", async (_, outside, notice) => {
  expect(await inTmux(ASK, outside).notices.next()).toEqual(notice);
});

test("doctor --notify gives the fix when tmux blocks the way", async () => {
  const { terminal } = inTmux("doctor --notify", { env: GHOSTTY, passthrough: "off" });
  expect(await terminal.waitFor("Exit 1")).toMatch(/✗ tmux keeps them from Ghostty.*set -g allow-passthrough/);
});

test("a terminal that is not known gets nothing, whichever one started tmux", async () => {
  const { terminal, notices } = inTmux("doctor --notify", { env: GHOSTTY, version: "XTerm(390)" });
  expect(await terminal.waitFor("Exit 0")).toContain("this terminal is not known to show them");
  expect(notices.all).toEqual([]);
});

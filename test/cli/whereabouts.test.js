import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { runOf } from "../../protocol/result/waiting-words.ts";
import { makeMacScratch } from "../support/mac.js";
import { makeScratch } from "../support/scratch.js";
import { until } from "../support/until.js";
import { waitForPanel } from "../support/waits.js";
import { DEPLOY, inShell, inTerminal, runCommand } from "./command.js";
import { openInbox } from "./inbox/open-inbox.js";

const CONTAINER = "unshare --map-root-user --pid --fork --mount-proc unshare --map-user=$(id -u)";
const HEADLESS = '"$NODE" "$CLI" ask --name job call.json </dev/null 2>/dev/null';

const listed = (scratch, count) =>
  until(async () => {
    const rows = JSON.parse((await runCommand(scratch, ["list", "--json"])).stdout);
    return rows.length === count && rows;
  });

test.each([
  ["Linux", makeScratch],
  ["macOS", makeMacScratch],
])("on %s, scripts in one folder are listed with their terminals, and TMUX_PANE alone is no pane", async (_, make) => {
  const scratch = make();
  Object.assign(scratch.env, { TMUX: `${scratch.root}/tmux,${process.ppid},0`, TMUX_PANE: "%5" });
  const first = inTerminal(scratch, ["confirm", "Deploy?"]);
  await listed(scratch, 1);
  const scripts = [first, inTerminal(scratch, ["confirm", "Deploy?"])];
  const rows = await listed(scratch, 2);
  expect(rows.map(({ pid, terminal, pane }) => [pid, terminal, pane])).toEqual(
    scripts.map(({ pid, pty }) => [pid, pty.ptsName, undefined]),
  );
  const { stdout } = await runCommand(scratch, ["list"]);
  expect(stdout.match(/(?<=\[)[^,]+/g)).toEqual(scripts.map(({ pty }) => pty.ptsName.slice("/dev/".length)));
});

test("runs that share a terminal are told apart by their processes", async () => {
  const inbox = await openInbox(undefined, { cols: 130 });
  const { scratch } = inbox;
  scratch.write("project/call.json", DEPLOY);
  inShell(scratch, `${HEADLESS} & ${HEADLESS}`);
  const rows = await listed(scratch, 2);
  // Two questions that arrive together are listed. A first that arrives alone opens by itself.
  if ((await waitForPanel(inbox, /(?:1 more|2) waiting/, { followsAnother: true })).includes("1 more"))
    inbox.press("f3");
  for (const { pid } of rows) await inbox.waitFor(`. job pid ${pid}  `);
});

test.skipIf(spawnSync("sh", ["-c", `${CONTAINER} true`]).status !== 0)(
  "askers in containers, whose ids name other processes here, get no process or terminal, and are still told apart",
  async () => {
    const { scratch } = await openInbox();
    scratch.write("project/call.json", DEPLOY);
    inShell(scratch, `${CONTAINER} ${HEADLESS} & ${CONTAINER} ${HEADLESS}`);
    const rows = await listed(scratch, 2);
    expect(rows.flatMap(({ pid, terminal }) => pid ?? terminal ?? [])).toEqual([]);
    expect(new Set((await runCommand(scratch, ["list"])).stdout.match(/\[run \w+/g)).size).toBe(2);
  },
);

test("only another run with the same folder and a like name makes a row say which run it is", () => {
  const row = { asker: "Claude Code “Fix the login”", folder: "/srv/api", terminal: "/dev/pts/1", pid: 7, run: "a" };
  const other = { ...row, terminal: "/dev/pts/2", pid: 8, run: "b" };
  const beside = (changes) => runOf(row, [row, { ...other, ...changes }]);
  expect(beside({ asker: "Claude Code “Fix the logout”" })).toBe("pts/1");
  expect([beside(row), beside({ asker: "Codex" }), beside({ folder: "/srv/web" })]).toEqual(Array(3).fill(undefined));
});

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { KEY_TIMES } from "../../protocol/key-times.ts";
import { openInbox, yesOrNo } from "../cli/inbox/open-inbox.js";
import { findTmux } from "../support/installed-programs.js";
import { makeScratch, SYSTEM_NODE } from "../support/scratch.js";
import { CLI } from "../support/sidecar.js";
import { Terminal } from "../support/terminal.js";
import { until } from "../support/until.js";
import { waitForPanel } from "../support/waits.js";

const INBOX = '"$NODE" "$CLI" inbox';
const GOING = "Going there";

/** A tmux server of the test's own. */
function tmuxIn(scratch, name = "tmux") {
  const env = { ...scratch.env, NODE: SYSTEM_NODE, CLI, SHELL: "/bin/sh" };
  const socket = join(scratch.root, name);
  const flags = ["-S", socket, "-f", scratch.write("tmux.conf", "set -g escape-time 10\nset -g status off\n")];
  const options = { cwd: scratch.cwd, env };
  const run = (...args) => execFileSync(findTmux(), [...flags, ...args], { ...options, encoding: "utf8" }).trim();
  return {
    run,
    socket,
    shownPane: () => run("list-clients", "-F", "#{pane_id}"),
    async openInbox() {
      const inbox = new Terminal(findTmux(), [...flags, "new-session", "-s", "inbox", INBOX], options);
      await inbox.waitFor("The inbox is open.");
      return inbox;
    },
    /** Starts an asker in a new pane, which records every key that reaches it. */
    async ask(where, question, prefix = "") {
      const [call, keys] = [
        scratch.write(`${question}.json`, yesOrNo(question)),
        join(scratch.root, `${question}.keys`),
      ];
      const asker = `${prefix} "$NODE" "$CLI" ask --name agent '${call}' </dev/null >/dev/null 2>&1`;
      const command = `${asker} & stty raw -echo; echo 'The agent: ${question}'; cat >'${keys}'`;
      const [pane, terminal] = run(...where, "-d", "-P", "-F", "#{pane_id} #{pane_tty}", command).split(" ");
      const list = () => JSON.parse(execFileSync(SYSTEM_NODE, [CLI, "list", "--json"], options));
      const row = await until(() => existsSync(keys) && list().find((each) => each.question === question));
      return { pane, terminal, row, keys: () => readFileSync(keys, "utf8") };
    },
  };
}

/** Passes if the first key that the agent's pane has had is one that is typed now. */
async function expectNoSpill(inbox, agent) {
  inbox.burst("!");
  expect(await until(agent.keys)).toBe("!");
}

test("Esc, g and Enter lead from a lone question to its pane in another session, and no key follows", async () => {
  const tmux = tmuxIn(makeScratch());
  const inbox = await tmux.openInbox();
  tmux.run("new-session", "-d", "-s", "work", "sleep 600");
  const agent = await tmux.ask(["new-window", "-t", "work"], "Deploy?");
  expect(agent.row).toMatchObject({ pane: agent.pane, terminal: agent.terminal, pid: expect.any(Number) });
  await waitForPanel(inbox, "Deploy?");
  // In one write, as tmux also joins them when they come within its escape-time.
  inbox.burst("\x1bg");
  await inbox.waitFor(/› g\n.*Enter go to its terminal/);
  // Enter is held down: a press, the delay before it repeats, and then the repeats.
  inbox.burst("\r");
  await sleep(500);
  for (let repeats = 0; repeats < 40; repeats++) await sleep(30).then(() => inbox.burst("\r"));
  inbox.burst("yes go\r");
  await inbox.waitFor("The agent: Deploy?");
  await expectNoSpill(inbox, agent);
  tmux.run("switch-client", "-t", "inbox");
  await inbox.waitFor(/No question took this text:\s+yes go.*1 waiting/s);
});

test("two runs in one folder are told apart, a word is not the command, and a number picks the pane", async () => {
  const tmux = tmuxIn(makeScratch());
  const inbox = await tmux.openInbox();
  const first = await tmux.ask(["new-window"], "First?");
  const second = await tmux.ask(["split-window", "-t", first.pane], "Second?");
  await waitForPanel(inbox, "1 more waiting");
  inbox.press("f3");
  const list = await inbox.waitFor("g go to terminal");
  for (const { terminal } of [first, second]) expect(list).toContain(`agent ${terminal.slice("/dev/".length)} ·`);
  inbox.type("go\r");
  await inbox.waitFor(/No question took this text:\s+go/);
  inbox.type("g\r");
  await inbox.waitFor(GOING);
  inbox.press("esc");
  await inbox.waitForGone(GOING);
  await sleep(KEY_TIMES.holdDelay);
  expect(tmux.shownPane()).toBe("%0");
  inbox.burst("2g\r\r");
  await until(() => tmux.shownPane() === second.pane);
  await expectNoSpill(inbox, second);
});

test("`w` and a quick `g` are no answer, and a person who has gone to another window is left there", async () => {
  const tmux = tmuxIn(makeScratch());
  const inbox = await tmux.openInbox();
  await tmux.ask(["new-window"], "Deploy?");
  const other = tmux.run("new-window", "-d", "-P", "-F", "#{pane_id}", "sleep 600");
  await waitForPanel(inbox, "Deploy?");
  inbox.type("wg\r");
  await inbox.waitFor(GOING);
  tmux.run("select-window", "-t", other);
  await until(() => !tmux.run("capture-pane", "-p", "-t", "%0").includes(GOING));
  expect(tmux.shownPane()).toBe(other);
});

test("an asker that has left its pane keeps TMUX_PANE, and is not taken to be there", async () => {
  const tmux = tmuxIn(makeScratch());
  const inbox = await tmux.openInbox();
  const { row } = await tmux.ask(["new-window"], "Deploy?", "setsid");
  expect([row.terminal, row.pane]).toEqual([undefined, undefined]);
  await waitForPanel(inbox, "Deploy?");
  inbox.type("wg\r");
  await inbox.waitFor(`agent has no terminal that is known here: process ${row.pid} · /`);
});

test.each([
  ["outside tmux", (scratch) => openInbox(scratch)],
  ["in another tmux, whose panes have the same ids", (scratch) => tmuxIn(scratch, "other").openInbox()],
])("an inbox %s says where the asker is, and how to get there", async (_, open) => {
  const scratch = makeScratch();
  const inbox = await open(scratch);
  const tmux = tmuxIn(scratch);
  const { terminal, row, pane } = await tmux.ask(["new-session"], "Deploy?");
  await waitForPanel(inbox, "Deploy?");
  inbox.press("esc");
  await inbox.waitFor("g go to terminal");
  inbox.type("g\r");
  const screen = await inbox.waitFor(`agent is in ${terminal} · process ${row.pid} · ${scratch.cwd}`);
  expect(screen).toContain(`tmux -S '${tmux.socket}' attach -t ${pane}`);
});

import { expect, test } from "vitest";
import { runCommand, startCommand } from "../cli/command.js";
import { assign, hasTask, piCommand, run } from "../client-pi/subagents/children.js";
import { findNeovim } from "../support/installed-programs.js";
import { askUser } from "../support/model.js";
import { NEW, startPi } from "../support/pi.js";
import { makeScratch } from "../support/scratch.js";
import { until } from "../support/until.js";
import { waitForPanel } from "../support/waits.js";
import { openInbox } from "./support/inbox.js";
import { startOnTerminal } from "./support/neovim.js";

const SUBTASK = "Check the index";

const questionOf = (name) => `What does ${name} need?`;
const callOf = (name) => ({ questions: [{ tab: "Need", question: questionOf(name) }] });
const answersOf = (name) => [{ tab: "Need", custom: `for ${name}` }];

/** Each pi has its own folder, model and sessions. They share only the state folder. */
async function startPiIn({ stateDir }) {
  return startPi(NEW, { env: { ASK_SIDECAR_STATE_DIR: stateDir } });
}

test("three pi processes, Neovim, a subagent and a script are answered from one inbox, out of order", async () => {
  const scratch = makeScratch();
  const pis = { alpha: await startPiIn(scratch), beta: await startPiIn(scratch), gamma: await startPiIn(scratch) };
  const { alpha, beta, gamma } = pis;
  for (const [name, pi] of Object.entries({ alpha, beta })) await pi.ask(callOf(name));

  // gamma asks a question of its own while its child waits for an answer.
  assign(gamma.model, SUBTASK, askUser(callOf("child")));
  const child = piCommand(NEW, "-p", SUBTASK).map((word) => `'${word}'`);
  gamma.model.script(run("sh", "-c", `${child.join(" ")} </dev/null >/dev/null 2>&1 &`), askUser(callOf("gamma")));
  gamma.send("Delegate.");
  await gamma.waitFor("1 more waiting");

  const nvim = await startOnTerminal(findNeovim("current"), { scratch });
  await nvim.run(
    `require("ask-sidecar").ask(..., function(_, result) Report("ended", result) end)`,
    callOf("the editor"),
  );
  await nvim.terminal.waitFor(questionOf("the editor"));

  const inbox = await openInbox(scratch, { cols: 160 });
  const input = JSON.stringify(callOf("the script"));
  const script = startCommand(scratch, ["ask", "--name", "deploy.sh"], { input });
  await inbox.waitFor("6 waiting");
  const rowOf = (name) => inbox.lines().find((line) => /^\W+\d\. /.test(line) && line.includes(questionOf(name)));
  for (const name of Object.keys(pis)) expect(rowOf(name)).toContain(pis[name].scratch.cwd);
  expect(rowOf("child")).toContain(`pi “${SUBTASK}”`);
  expect(rowOf("the editor")).toMatch(/5\. Neovim /);
  expect(rowOf("the script")).toMatch(/6\. deploy\.sh /);
  const rows = JSON.parse((await runCommand(scratch, ["list", "--json"])).stdout);
  const terminalOf = (name) => rows.find(({ question }) => question === questionOf(name)).terminal;
  expect(["alpha", "beta", "child", "the editor", "the script"].map(terminalOf)).toEqual(
    [alpha, beta, gamma, nvim.terminal, undefined].map((terminal) => terminal?.pty.ptsName),
  );

  for (const name of ["the editor", "beta", "the script", "child", "alpha", "gamma"]) {
    inbox.type((await until(() => rowOf(name), `the row of ${name}`)).match(/\d/)[0]);
    await until(() => rowOf(name)?.includes("▸"), `the cursor on ${name}`);
    inbox.press("enter");
    await waitForPanel(inbox, () => inbox.lines().includes(` ${questionOf(name)}`), { followsAnother: true });
    inbox.type(`for ${name}\r`);
    // The record lasts. The gap before the next panel may be too short to see.
    await inbox.waitFor(`✓ Need: “for ${name}”`);
  }

  const isOwn = (request) => !hasTask(SUBTASK)(request) && request.toolResults.some((text) => text.includes("Need"));
  for (const [name, pi] of Object.entries(pis)) {
    const result = await pi.model.nextResult(isOwn);
    expect(result).toEqual({ cancelled: false, answers: answersOf(name) });
    await pi.waitForIdle();
    const stored = pi.session().find(({ message }) => message?.toolName === "ask_user").message;
    expect(stored.details.answeredOn).toBe("inbox");
    await pi.waitFor("Answered in the inbox");
    await pi.waitForGone("Enter submit");
  }
  expect(await gamma.model.nextResult(hasTask(SUBTASK))).toEqual({ cancelled: false, answers: answersOf("child") });

  const edited = await nvim.next("ended");
  expect([JSON.parse(edited.text).answers, edited.details.answeredOn]).toEqual([answersOf("the editor"), "inbox"]);
  expect(await nvim.terminal.waitFor("the question was answered in the inbox.")).not.toContain("need?");

  const { code, stdout } = await script.exited;
  expect([code, JSON.parse(stdout).answers]).toEqual([0, answersOf("the script")]);

  // A model and a script read only the text, so the details of those two are in the history.
  const history = JSON.parse((await runCommand(scratch, ["history", "--json"])).stdout);
  expect(history.map(({ details }) => details.answeredOn)).toEqual(Array(6).fill("inbox"));
  expect(gamma.scrollback().match(/Answered in the inbox/g)).toHaveLength(2);
  await until(() => inbox.title === "inbox", "an empty inbox");
});

// With TERM=dumb a question is plain lines of text.
import { constants } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { hold } from "../../support/typist.js";
import { READING_MS, waitForPanel } from "../../support/waits.js";
import { openInbox } from "../inbox/open-inbox.js";
import { leftBy, startShell } from "./shells.js";

const dumb = (script, options) => startShell(`export TERM=dumb; ${script}`, options);
const captured = (args, options) => dumb(`got=$(ask-sidecar ${args}); echo "exit $? [$got]"`, options);
const PROMPT = /\nYour .*:$/;

it.each([
  ["confirm Go?", "y\r", "exit 0 [Yes]"],
  ["confirm Go?", "\r", "exit 4 [No]"],
  ["confirm --default yes Go?", "\r", "exit 0 [Yes]"],
  ["confirm --default yes Go?", "n\r", "exit 4 [No]"],
  ["confirm --default yes Go?", "\x04", "exit 4 []"],
  ["choose Which? $(seq -f job-%g 15)", "12\r", "exit 0 [job-12]"],
  ["choose Which? 2 4 8 16", "4\r", "exit 0 [4]"],
  ["choose --multi Which? red green blue", "blue, 1\r", "exit 0 [red\nblue]"],
  ["input Name?", "Finder\r", "exit 0 [Finder]"],
  ["input --value 1.4.0 Version?", "\r", "exit 0 [1.4.0]"],
  ["input --optional --placeholder hint Remark?", "\r", "exit 0 []"],
  ["input Name?", "\x04", "exit 4 []"],
])("%s, answered with %j, sends no escape sequence", async (args, keys, ending) => {
  const terminal = captured(args);
  await waitForPanel(terminal, PROMPT);
  terminal.type(keys);
  expect((await leftBy(terminal)).slice(-ending.length)).toBe(ending);
  expect(terminal.output).not.toContain("\x1b");
});

it.each(["just wait\r", "2\rls -l\r"])("%j names no option, so it asks again", async (keys) => {
  const terminal = captured("confirm --default yes Go?");
  await waitForPanel(terminal, "Go?\n  1. No\n  2. Yes\nYour choice [Yes]:");
  terminal.burst(keys);
  await waitForPanel(terminal, "That names no option");
  terminal.type("no\r");
  expect(await leftBy(terminal)).toMatch(/Go\? → No\nexit 4 \[No\]$/);
});

it("takes no line that was typed before the question", async () => {
  const terminal = captured("confirm Go?");
  terminal.type("y\r");
  await waitForPanel(terminal, "Your choice");
  terminal.type("n\r");
  expect(await leftBy(terminal)).toMatch(/exit 4 \[No\]$/);
});

it("does not echo a secret, which can be corrected, and leaves the terminal as it was", async () => {
  const terminal = dumb("stty -g >before; ask-sidecar input --secret Token? >got; stty -g >after");
  await waitForPanel(terminal, PROMPT);
  terminal.type("wrong\x15hunter3\x7f2\r");
  await terminal.exited;
  expect(terminal.read("got")).toBe("hunter2\n");
  expect(terminal.output).not.toMatch(/wrong|hunter/);
  expect(terminal.read("after")).toBe(terminal.read("before"));
});

it.each(["confirm Go?", "input --secret Token?"])("Ctrl+C at %s ends the script", async (args) => {
  const terminal = captured(args);
  await terminal.waitFor(PROMPT);
  terminal.press("ctrl+c");
  expect(await terminal.exited).toMatchObject({ signal: constants.signals.SIGINT });
});

it("after a time-out, half an answer does not reach the next program", async () => {
  const terminal = dumb('ask-sidecar input --timeout 3 Name?; echo "exit $?"; read next; echo "[$next]"');
  await terminal.waitFor(PROMPT);
  terminal.type("Fin");
  await terminal.waitFor("exit 5");
  terminal.type("later\r");
  expect(await leftBy(terminal)).toMatch(/\[later\]$/);
});

it("an inbox can answer it", async () => {
  const inbox = await openInbox();
  const terminal = captured("confirm Go?", { scratch: inbox.scratch });
  await waitForPanel(inbox, /Go\?.*Yes/s);
  inbox.press("down", "enter");
  expect(await leftBy(terminal)).toMatch(/\nThe question was answered in the inbox.\nGo\? → Yes\nexit 0 \[Yes\]$/);
});

it("`ask` goes through its questions, and a held Enter answers only one", async () => {
  const terminal = dumb("until [ -e call.json ]; do sleep 0.05; done; ask-sidecar ask call.json >got");
  const questions = ["First?", "Second?"].map((question) => ({ question, options: ["Yes", "No"] }));
  terminal.scratch.write("project/call.json", { questions });
  await waitForPanel(terminal, PROMPT);
  await hold(terminal, "\r");
  await sleep(READING_MS);
  terminal.type("n\r");
  await terminal.waitFor("Submit");
  await sleep(READING_MS);
  terminal.type("\r");
  await terminal.exited;
  expect(JSON.parse(terminal.read("got")).answers).toMatchObject([{ answer: "Yes" }, { answer: "No" }]);
});

it("the inbox says that it can't be drawn there", async () => {
  const terminal = dumb('ask-sidecar inbox; echo "exit $?"');
  expect(await leftBy(terminal)).toMatch(/TERM is dumb.*exit 1$/s);
  expect(terminal.output).not.toContain("\x1b");
});

// A terminal with kitty's keyboard protocol spells keys by the flags that a program has set.
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { startSidecar } from "../../support/sidecar.js";
import { hold } from "../../support/typist.js";
import { until } from "../../support/until.js";
import { READING_MS, waitForPanel } from "../../support/waits.js";
import { openInbox } from "../inbox/open-inbox.js";
import { leftBy, startShell } from "./shells.js";

const ALTERNATE_KEYS = 4;
const EVERY_RELEASE = 2 | 8;

/** Gives the emulator the protocol's stack of flags, which it lacks. */
function speakKitty(terminal, onSet = () => {}) {
  const stack = [0];
  const on = (prefix, act) =>
    terminal.emulator.parser.registerCsiHandler({ prefix, final: "u" }, ([flags]) => void act(flags) ?? true);
  on(">", (flags) => stack.push(flags));
  on("<", () => stack.pop());
  on("=", (flags) => onSet(stack.splice(-1, 1, flags) && flags));
  on("?", () => terminal.type(`\x1b[?${stack.at(-1)}u`));
  return stack;
}

it.each([
  ["F1", "\x1b[P"],
  ["F1 with Num Lock on", "\x1b[1;129P"],
])("%s lists the keys in the inbox", async (_, key) => {
  const inbox = await openInbox();
  startShell("ask-sidecar input Name?", { scratch: inbox.scratch });
  await waitForPanel(inbox, "Name?");
  inbox.type(key);
  await inbox.waitFor("these keys");
});

it("F4 offers to leave a question for later in the inbox", async () => {
  const inbox = await openInbox();
  const host = await startSidecar({ scratch: inbox.scratch, listsPending: true });
  host.ask({ question: "Name?" }, { key: "naming", takesLateAnswer: true });
  await waitForPanel(inbox, "Name?");
  inbox.type("\x1b[S");
  await inbox.waitFor("leaves this for later");
});

it.each([
  ["inbox", "The inbox is open.", /exit 0$/],
  ["input Name?", "Name?", /exit 130$/],
])("Ctrl+C on a Cyrillic layout quits `%s`", async (command, shown, ending) => {
  const terminal = startShell(`trap : INT; ask-sidecar ${command}; echo "exit $?"`);
  const stack = speakKitty(terminal);
  await terminal.waitFor(shown);
  terminal.type(stack.at(-1) & ALTERNATE_KEYS ? "\x1b[1089::99;5u" : "\x1b[1089;5u");
  expect(await leftBy(terminal)).toMatch(ending);
  expect(stack).toEqual([0]);
});

const THEN_READ = `ask-sidecar confirm Go?; read reply; echo "got [$reply]"`;

it("once Enter is reported up, the next program gets even a line that is typed at once", async () => {
  const terminal = startShell(THEN_READ);
  let isUp = false;
  const stack = speakKitty(terminal, (flags) => {
    if ((flags & EVERY_RELEASE) !== EVERY_RELEASE) return;
    isUp = true;
    terminal.type("\x1b[13;1:3u");
  });
  await waitForPanel(terminal, "Go?");
  await sleep(READING_MS);
  terminal.press("enter");
  await terminal.waitFor("Go? → No");
  // On a busy machine the answer can take longer than a tap, and the command then waits as on any terminal.
  if (!isUp) await sleep(READING_MS);
  terminal.type("y\r");
  expect(await leftBy(terminal)).toBe("Go? → No\ny\ngot [y]");
  expect(stack).toEqual([0]);
});

it("an Enter that stays down has its repeats taken", async () => {
  const terminal = startShell(THEN_READ);
  const stack = speakKitty(terminal);
  await waitForPanel(terminal, "Go?");
  await sleep(READING_MS);
  await hold(terminal, "\r");
  await until(() => stack.length === 1, "the flags to be taken back");
  await sleep(READING_MS);
  terminal.type("n\r");
  expect(await leftBy(terminal)).toMatch(/got \[n\]$/);
});

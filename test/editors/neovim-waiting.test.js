import { beforeAll, describe, expect, inject, test } from "vitest";
import { runCommand } from "../cli/command.js";
import { findNeovim } from "../support/installed-programs.js";
import { waitUntilSaved } from "../support/journal.js";
import { waitForPanel } from "../support/waits.js";
import { BRIEFLY, CACHE, DROP, NAME } from "./support/calls.js";
import { openInbox } from "./support/inbox.js";
import { startOnTerminal } from "./support/neovim.js";
import { typeSlowly } from "./support/typist.js";

const CTRL_O = "\x0f";
const REASON = { questions: [{ tab: "Reason", question: "Why roll back?" }] };

/** `list` is typed in a text box, and `second` picks the waiting list's second row, which has this text. */
const BUILT_IN = { name: "built-in prompts", box: (title) => new RegExp(`${title}(.*\\n)+>`), list: CTRL_O };
const PICKER = {
  name: "a picker",
  picker: "plain",
  box: (title) => new RegExp(`Box: .*${title}`),
  list: `${CTRL_O}:AskWaiting\r`,
  second: (text) => `${text}\r`,
};

const messages = (nvim) => nvim.run("return vim.fn.execute('messages')");

describe("Neovim", () => {
  let program;
  beforeAll(() => {
    program = findNeovim(inject("neovim"));
  });

  /** The calls arrive while a command is typed, so that the first dialog knows of them all. */
  async function startWith(calls, picker) {
    const nvim = await startOnTerminal(program, { picker });
    await nvim.terminal.waitFor("~");
    nvim.terminal.type(":let x = 1");
    await nvim.terminal.waitFor(":let x = 1");
    for (const call of calls) await nvim.ask(call);
    for (const call of calls) await waitUntilSaved(nvim.scratch, (call.questions?.[0] ?? call).question);
    nvim.terminal.type("\r");
    return nvim;
  }

  test.each([BUILT_IN, PICKER])("with $name, takes a question out of turn and keeps the text", async (prompts) => {
    const { picker, box, list, second = () => "2\r" } = prompts;
    const nvim = await startWith([NAME, { ...REASON, timeoutSeconds: 90 }], picker);
    expect(await nvim.read(box("What is it called"))).toContain("lists the waiting questions");
    await typeSlowly(nvim.terminal, "half a thou");
    nvim.terminal.type(list);
    const about = `Neovim · ${nvim.scratch.cwd} · just now · 0/1`;
    expect((await nvim.read(/2 waiting(.*\n)+.*Why roll back/)).replace(/\s+/g, " ")).toMatch(
      new RegExp(`What is it called\\? — ${about} (2: )?(~ )*Why roll back\\? — ${about} · 1:30`),
    );
    await typeSlowly(nvim.terminal, second("Why"));
    await nvim.terminal.waitFor(box("Why roll back\\? \\(times out"));
    nvim.terminal.type("\r");
    await nvim.terminal.waitForGone(box("Why roll back"));
    await nvim.read(box("Why roll back"));
    await typeSlowly(nvim.terminal, "down\r");
    expect((await nvim.result()).answers).toEqual([{ tab: "Reason", custom: "down" }]);
    await nvim.read(box("What is it called"));
    await typeSlowly(nvim.terminal, "ght\r");
    expect((await nvim.result()).answers).toEqual([{ tab: "Name", custom: "half a thought" }]);
    expect(await messages(nvim)).not.toContain("ask-sidecar:");
  });

  test.each([
    ["the built-in", undefined, CTRL_O, "2\r"],
    ["a silent picker's", "silent", "List\r", "No\r"],
  ])("Esc in %s waiting list declines nothing, and a queued countdown runs again", async (_, picker, list, no) => {
    const nvim = await startWith([DROP, { ...CACHE, ...BRIEFLY }], picker);
    await nvim.read("(:AskWaiting)");
    await typeSlowly(nvim.terminal, list);
    await nvim.read(/2 waiting(.*\n)+.*Which cache.*0:03/);
    nvim.terminal.press("esc");
    await nvim.terminal.waitFor("Yes, drop it");
    // Neovim 0.10 runs no callback while its built-in list is open.
    await waitUntilSaved(nvim.scratch, '"ending":"timedOut"');
    await typeSlowly(nvim.terminal, no);
    expect((await nvim.result()).answers).toEqual([{ tab: "Cache", answer: "Memcached", timedOut: true }]);
    expect(await nvim.result()).toMatchObject({ cancelled: false, answers: [{ answer: "No" }] });
  });

  test("says that the inbox answered, hands the text back, and has the call in the history", async () => {
    const nvim = await startOnTerminal(program);
    const inbox = await openInbox(nvim.scratch);
    await nvim.setup();
    await nvim.run("vim.cmd.cd(...)", nvim.scratch.agentDir);
    await nvim.ask(NAME);
    await nvim.read(BUILT_IN.box("What is it called"));
    await typeSlowly(nvim.terminal, "Fin");
    expect(await waitForPanel(inbox)).toContain(`Neovim (${nvim.scratch.agentDir}) asks`);
    inbox.type("Atlas\r");
    await nvim.terminal.waitFor("the question has closed");
    await typeSlowly(nvim.terminal, "dit\r");
    await nvim.terminal.waitFor("the question was answered in the inbox. Not sent: Findit");
    expect((await nvim.result()).answers).toEqual([{ tab: "Name", custom: "Atlas" }]);
    await waitUntilSaved(nvim.scratch, '"acknowledged":true');
    expect(JSON.parse((await runCommand(nvim.scratch, ["history", "--json"])).stdout)).toMatchObject([
      { asker: { name: "Neovim", cwd: nvim.scratch.agentDir }, details: { answeredOn: "inbox" } },
    ]);
  });

  test("closes a waiting list whose last question has ended, and hands back the text that was left", async () => {
    const nvim = await startOnTerminal(program);
    const inbox = await openInbox(nvim.scratch);
    await nvim.ask(NAME);
    await nvim.read(BUILT_IN.box("What is it called"));
    await typeSlowly(nvim.terminal, `Fin${CTRL_O}`);
    await nvim.terminal.waitFor("1 waiting");
    await waitForPanel(inbox);
    inbox.type("Atlas\r");
    await nvim.terminal.waitFor("the question was answered in the inbox. Not sent: Fin");
    await nvim.terminal.waitForGone("1 waiting");
    expect(await nvim.run("return vim.fn.mode(1)")).toBe("n");
  });
});

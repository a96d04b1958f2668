import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, inject, test } from "vitest";
import { findNeovim } from "../support/installed-programs.js";
import { waitUntilSaved } from "../support/journal.js";
import { askUser } from "../support/model.js";
import { NEW, preparePi } from "../support/pi.js";
import { signal, waitUntilGone } from "../support/processes.js";
import { RELEASED } from "../support/release.js";
import { CLI } from "../support/sidecar.js";
import { CACHE, LONG, NAME, THREE_QUESTIONS } from "./support/calls.js";
import { startHeadless } from "./support/neovim.js";

describe("Neovim, with a picker plugin", () => {
  let program;
  beforeAll(() => {
    program = findNeovim(inject("neovim"));
  });

  test("has every released command and function", async () => {
    const nvim = await startHeadless(program);
    const commands = await nvim.run("return vim.tbl_keys(vim.api.nvim_get_commands({}))");
    expect(commands).toEqual(expect.arrayContaining(RELEASED.neovim.commands));
    const functions = await nvim.run('return vim.tbl_keys(require("ask-sidecar"))');
    expect(functions).toEqual(expect.arrayContaining(RELEASED.neovim.functions));
  });

  test(":AskDemo runs the command that setup() names, and says so if that can't start", async () => {
    const nvim = await startHeadless(program);
    await nvim.setup({ cmd: ["no-such-sidecar", "serve", "--stdio"] });
    await nvim.run('vim.notify = function(text) Told = text end vim.cmd("AskDemo")');
    expect(await nvim.run("return Told")).toMatch(/the demo can't start.*no-such-sidecar/);
    await nvim.setup({ cmd: [CLI, "serve", "--stdio"] });
    await nvim.run('vim.cmd("AskDemo")');
    expect((await nvim.nextDialog()).title).toContain("Where should the filters go?");
  });

  test("answers three questions", async () => {
    const nvim = await startHeadless(program);
    await nvim.ask(THREE_QUESTIONS);
    const layout = await nvim.nextDialog();
    expect(layout.title).toContain("Where should the filters go?");
    expect(layout.rows[0]).toBe("Sidebar ★ — Always in view");
    expect(layout.text).toContain("They are used on every visit.");
    expect(layout.text).toContain("┌────┬─────────┐\n   │    │ results │");
    await layout.pick("Top bar");
    const extras = await nvim.nextDialog();
    expect(extras.text).toContain("Saved searches");
    await extras.type("1,3");
    await (await nvim.nextDialog()).type("Größe 検索 🎉");
    await (await nvim.nextDialog()).pick("Submit");
    expect(await nvim.result()).toEqual({
      cancelled: false,
      answers: [
        { tab: "Layout", answer: "Top bar" },
        { tab: "Extras", answers: ["Dark mode", "CSV export"] },
        { tab: "Name", custom: "Größe 検索 🎉" },
      ],
    });
    expect(await nvim.windows()).toBe(1);
  });

  test("dismissing a text box leads to a list, whose last row declines with the answers so far", async () => {
    const nvim = await startHeadless(program);
    await nvim.ask(THREE_QUESTIONS);
    await (await nvim.nextDialog()).pick("Sidebar");
    await (await nvim.nextDialog()).dismiss();
    const list = await nvim.nextDialog();
    expect(list.rows.join()).toContain("Done");
    await list.pick("Decline to answer");
    expect(await nvim.result()).toMatchObject({ cancelled: true, answers: [{ tab: "Layout", answer: "Sidebar" }] });
  });

  test("a time-out closes the picker, and its late reply does not answer the next question", async () => {
    const nvim = await startHeadless(program);
    await nvim.ask({ ...CACHE, timeoutSeconds: 2 });
    const withdrawn = await nvim.nextDialog();
    expect((await nvim.result()).answers).toEqual([{ tab: "Cache", answer: "Memcached", timedOut: true }]);
    expect((await nvim.next("notice")).message).toContain("timed out");
    expect(await nvim.windows()).toBe(1);

    await nvim.ask(CACHE);
    const next = await nvim.nextDialog();
    await withdrawn.pick("Redis");
    await next.pick("Memcached");
    expect((await nvim.result()).answers).toEqual([{ tab: "Cache", answer: "Memcached" }]);
  });

  test("a cancelled call is interrupted, not declined", async () => {
    const nvim = await startHeadless(program);
    await nvim.ask(CACHE);
    await nvim.nextDialog();
    await nvim.run("Cancel()");
    expect(await nvim.result()).toMatchObject({ interrupted: true });
  });

  test("a refused call gives its problems", async () => {
    const nvim = await startHeadless(program);
    await nvim.ask({ questions: [{ tab: "Empty" }] });
    expect(await nvim.failure()).toMatchObject({ code: -32602, data: { problems: [{ path: expect.any(String) }] } });
  });

  test("hostile text stays text, and the result has the label as it was written", async () => {
    const nvim = await startHeadless(program);
    const label = "\x1b]0;x\x07%{execute('qa!')} <Cmd>qa!<CR> \\ud800 \0";
    const question = { tab: "T", question: "Line one\nvim: set ft=evil:", options: [{ label, description: "a\nb" }] };
    await nvim.ask({ questions: [question] });
    const dialog = await nvim.nextDialog();
    expect(dialog.rows[0]).toMatch(/^%\{execute\('qa!'\)\} <Cmd>qa!<CR> \\ud800 +— a b$/);
    await dialog.pick("execute");
    expect((await nvim.result()).answers[0].answer).toBe(label);
  });

  test("half a surrogate pair in a call does not break the connection", async () => {
    const nvim = await startHeadless(program);
    await nvim.ask('{"question": "Which?", "options": ["half \\ud83d"]}');
    await (await nvim.nextDialog()).pick("half");
    expect((await nvim.result()).answers[0].answer).toMatch(/^half ./);
  });

  test("a long question and its preview can be read whole, and then answered", async () => {
    const nvim = await startHeadless(program);
    await nvim.ask(LONG);
    await (await nvim.nextDialog()).pick("Read the whole text");
    const text = await nvim.run("vim.wait(0); return table.concat(vim.fn.getline(1, '$'), '\\n')");
    expect(text).toContain("THE-END");
    expect(text).toContain("line 300");
    await nvim.run("vim.api.nvim_input('q')");
    await (await nvim.nextDialog()).pick("No");
    expect((await nvim.result()).answers[0].answer).toBe("No");
  });

  test("a picker that fails gives an error, not a decline", async () => {
    const nvim = await startHeadless(program);
    await nvim.run("vim.ui.select = function() error('the picker broke') end");
    await nvim.ask(CACHE);
    expect((await nvim.failure()).message).toContain("the picker broke");
    expect(await nvim.windows()).toBe(1);
  });

  test("with no UI and no picker, the call fails rather than being declined", async () => {
    const nvim = await startHeadless(program, { picker: false });
    await nvim.ask(CACHE);
    expect((await nvim.failure()).message).toContain("no UI");
  });

  test.each([
    ["is missing", ["no-such-sidecar"], /`no-such-sidecar` was not found.*setup/],
    ["exits at once", ["sh", "-c", "echo out of cheese >&2; exit 7"], /did not decline.*code 7.*out of cheese/],
    ["speaks nonsense", ["sh", "-c", "printf 'Content-Length: 1\\r\\n\\r\\n{'; exec cat"], /other than JSON-RPC/],
  ])("a sidecar that %s gives a clear error", async (_, cmd, message) => {
    const nvim = await startHeadless(program);
    await nvim.setup({ cmd });
    await nvim.ask(CACHE);
    expect((await nvim.failure()).message).toMatch(message);
  });

  test("a request to a sidecar that has already exited fails with the cause", async () => {
    const nvim = await startHeadless(program);
    const message = await nvim.run(`
      local exited, failure
      local rpc = require("ask-sidecar.rpc")({ "sh", "-c", "exit 7" }, { exit = function() exited = true end })
      vim.wait(10000, function() return exited end)
      rpc.request("ping", nil, function(err) failure = err end)
      vim.wait(5000, function() return failure end)
      return failure and failure.message or "no reply"`);
    expect(message).toMatch(/did not decline.*code 7/);
  });

  test("a sidecar that dies fails the open call, and the next one listens on the old socket", async () => {
    const nvim = await startHeadless(program);
    await nvim.ask(CACHE);
    await nvim.nextDialog();
    const first = await nvim.sidecar();
    signal(first.pid, "SIGKILL");
    expect((await nvim.failure()).message).toMatch(/did not decline.*signal 9/);
    expect((await nvim.sidecar(first.pid)).socket).toBe(first.socket);
    expect(await nvim.windows()).toBe(1);
    await nvim.ask(NAME);
    await (await nvim.nextDialog()).type("again");
    expect((await nvim.result()).answers[0].custom).toBe("again");
  });

  test("a script in a terminal keeps its answers when the sidecar dies", async () => {
    const nvim = await startHeadless(program);
    const call = nvim.scratch.write("call.json", { questions: [...NAME.questions, ...CACHE.questions] });
    const out = join(nvim.scratch.root, "out.json");
    // The terminal opens in the same instant as setup(), so it has the socket's path before anything listens there.
    const script = `until [ -S "$ASK_SIDECAR_SOCKET" ]; do sleep 0.05; done; node ${CLI} ask ${call} >${out} 2>&1`;
    await nvim.run('require("ask-sidecar").setup(); vim.cmd.terminal(...)', script);
    await (await nvim.nextDialog()).type("kept");
    await nvim.nextDialog();
    await waitUntilSaved(nvim.scratch, "kept");
    signal((await nvim.sidecar()).pid, "SIGKILL");
    await (await nvim.nextDialog()).pick("Redis");
    await (await nvim.nextDialog()).pick("Submit");
    await expect
      .poll(() => readFileSync(out, "utf8"), { timeout: 30_000 })
      .toContain('[{"tab":"Name","custom":"kept"},{"tab":"Cache","answer":"Redis"}]');
  });

  test("`pi -p`, started as a job, asks through Neovim's dialogs", async () => {
    const pi = await preparePi(NEW, { script: [askUser(CACHE)] });
    const nvim = await startHeadless(program, { scratch: pi.scratch });
    await nvim.setup();
    await nvim.run("Job(...)", [pi.command, ...pi.args, "-p", "Ask me."]);
    await (await nvim.nextDialog()).pick("Redis");
    expect((await pi.model.nextResult()).answers).toEqual([{ tab: "Cache", answer: "Redis" }]);
    expect((await nvim.next("exited")).code).toBe(0);
  });

  test("the sidecar does not outlive Neovim", async () => {
    const nvim = await startHeadless(program);
    await nvim.setup();
    const { pid } = await nvim.sidecar();
    nvim.kill();
    await waitUntilGone(pid);
  });

  test.each([
    [undefined, /OK Terminals and jobs ask through \//],
    [["no-such-sidecar"], /ERROR `no-such-sidecar` was not found/],
  ])(":checkhealth reports on the command %j", async (cmd, report) => {
    const nvim = await startHeadless(program);
    await nvim.setup({ cmd });
    await nvim.run("vim.api.nvim_input(':checkhealth ask-sidecar<CR>')");
    await expect
      .poll(() => nvim.run("return table.concat(vim.fn.getline(1, '$'), ' ')"), { timeout: 30_000 })
      .toMatch(report);
  });
});

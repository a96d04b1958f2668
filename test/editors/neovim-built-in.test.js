import { setTimeout as sleep } from "node:timers/promises";
import { beforeAll, describe, expect, inject, test } from "vitest";
import { findNeovim } from "../support/installed-programs.js";
import { signal } from "../support/processes.js";
import { until } from "../support/until.js";
import { BRIEFLY, CACHE, LONG, NAME, PAST_THE_TIME_OUT_MS, RELEASE, RELEASE_ANSWERS, TOKEN } from "./support/calls.js";
import { startOnTerminal } from "./support/neovim.js";
import { typeSlowly } from "./support/typist.js";

const LIST_PROMPT = "Type number and <Enter>";

describe("Neovim on a terminal, with its built-in prompts", () => {
  let program;
  beforeAll(() => {
    program = findNeovim(inject("neovim"));
  });

  test(":AskDemo gives the tour, and shows what the model would read after each questionnaire", async () => {
    const { terminal, read } = await startOnTerminal(program);
    await terminal.waitFor("~");
    terminal.type(":AskDemo\r");
    expect(await read(LIST_PROMPT)).toMatch(
      /They are used on every visit\.\n(.*\n)*1: Sidebar ★ — Always in view.*\n(.*\n)* {3}┌─────────┬─+┐\n/,
    );
    terminal.type("2\r");
    await terminal.waitFor(/Saved searches.*\n(.*\n)*>/);
    terminal.type("1 3\r");
    await terminal.waitFor(/2: Postgres(.*\n)*Type number/);
    terminal.type("2\r");
    await terminal.waitFor(/What should the project be called\?(.*\n)*>/);
    terminal.type("Finder\r");
    await terminal.waitFor(/1: Submit(.*\n)*Type number/);
    terminal.type("1\r");
    const screen = await terminal.waitFor((text) => text.replaceAll("\n", "").includes('Finder"}]}'));
    expect(screen.replaceAll("\n", "")).toContain(
      '"answer":"Top bar"},{"tab":"Extras","answers":["Dark mode","CSV export"]',
    );
    terminal.press("enter");
    await read(/Run the tests before each commit(.*\n)*Type number/);
    terminal.press("esc");
    await terminal.waitFor(/Demo 2\/4.*"cancelled":true/s);
  });

  test("shows the call's title, plain text and a placeholder, and a catch-all asks for its note", async () => {
    const nvim = await startOnTerminal(program);
    await nvim.ask(RELEASE);
    expect(await nvim.read(LIST_PROMPT)).toMatch(/Ship this `flag`\?\s+Release plan\s+Two short questions\./);
    nvim.terminal.type("2\r");
    await nvim.terminal.waitFor(/Say what you have in mind(.*\n)*>/);
    nvim.terminal.type("next week\r");
    await nvim.terminal.waitFor(/For example: Atlas\n>/);
    nvim.terminal.type("Finder\r");
    await nvim.terminal.waitFor(/✎ next week(.*\n)*Type number/);
    nvim.terminal.type("1\r");
    expect((await nvim.result()).answers).toEqual(RELEASE_ANSWERS);
  });

  test("says what was chosen last time, unless that would push the question off the screen", async () => {
    const nvim = await startOnTerminal(program);
    const screens = [];
    for (const rows of [30, 10, 9]) {
      nvim.terminal.resize(100, rows);
      await until(async () => (await nvim.run("return vim.o.lines")) === rows, "the resize");
      await nvim.ask(CACHE);
      screens.push(await nvim.read(/Which cache\?(.*\n)*Type number.*$/));
      nvim.terminal.type("1\r");
      await nvim.result();
    }
    expect(screens.map((screen) => /Last time, just now: Redis/.test(screen))).toEqual([false, true, false]);
  });

  test("a secret is masked, holds the countdown, and is in no history or recording", async () => {
    const nvim = await startOnTerminal(program);
    await nvim.terminal.waitFor("~");
    nvim.terminal.type("qa");
    await nvim.terminal.waitFor("recording @a");
    await nvim.ask({ ...TOKEN, ...BRIEFLY });
    expect(await nvim.read("The model will receive this answer")).not.toContain("can't hide");
    nvim.terminal.type("hunter2");
    await nvim.terminal.waitFor("> *******");
    await sleep(PAST_THE_TIME_OUT_MS);
    nvim.terminal.type("\r");
    expect((await nvim.result()).answers[0].custom).toBe("hunter2");
    const kept = await nvim.run("return vim.fn.execute({ 'history all', 'registers', 'messages' })");
    expect(kept + nvim.terminal.output).not.toContain("hunter");
    expect(await nvim.run("return vim.fn.reg_recording()")).toBe("");
  });

  test("a secret's box that is withdrawn takes the rest of the secret, and shows none of it", async () => {
    const nvim = await startOnTerminal(program);
    await nvim.ask(TOKEN);
    await nvim.read("Which token?");
    await typeSlowly(nvim.terminal, "hunt");
    await nvim.run("Cancel()");
    await nvim.terminal.waitFor("the question has closed");
    await typeSlowly(nvim.terminal, "iswordfish\r");
    expect(await nvim.terminal.waitFor("withdrawn.")).not.toContain("Not sent");
    const kept = await nvim.run("return vim.fn.execute({ 'history all', 'messages' }) .. vim.fn.getline(1)");
    expect(kept + nvim.terminal.output).not.toMatch(/hunt|sword/);
  });

  test.each(["esc", "ctrl+c"])("%s in a list declines", async (key) => {
    const nvim = await startOnTerminal(program);
    await nvim.ask(CACHE);
    await nvim.read(LIST_PROMPT);
    nvim.terminal.press(key);
    expect(await nvim.result()).toMatchObject({ cancelled: true, answers: [] });
  });

  test("a number that is not in the list asks again", async () => {
    const nvim = await startOnTerminal(program);
    await nvim.ask(CACHE);
    await nvim.read(LIST_PROMPT);
    nvim.terminal.type("9");
    await nvim.terminal.waitFor(/: 9$/);
    nvim.terminal.type("\r");
    await nvim.terminal.waitFor(/cancels\):$/);
    nvim.terminal.type("1\r");
    expect((await nvim.result()).answers[0].answer).toBe("Redis");
  });

  test.each(["\r", "sqlite\r", "use 2 of them\r"])("%j in a list neither answers nor declines", async (keys) => {
    const nvim = await startOnTerminal(program);
    await nvim.ask(CACHE);
    await nvim.read(LIST_PROMPT);
    await typeSlowly(nvim.terminal, keys);
    await nvim.read("Only Esc declines");
    nvim.terminal.type("1\r");
    expect(await nvim.result()).toEqual({ cancelled: false, answers: [{ tab: "Cache", answer: "Redis" }] });
  });

  test.each([
    ["list", CACHE, "Which cache?"],
    ["text box", NAME, "What is it called?"],
  ])("a time-out takes a blocking %s off the screen", async (_, call, question) => {
    const nvim = await startOnTerminal(program);
    await nvim.ask({ ...call, timeoutSeconds: 2 });
    await nvim.terminal.waitFor(question);
    expect((await nvim.result()).answers[0].timedOut).toBe(true);
    expect(await nvim.terminal.waitFor("timed out.")).not.toContain(question);
    expect(await nvim.run("return vim.fn.mode(1)")).toBe("n");
  });

  test("a withdrawal does not dismiss the next call's list", async () => {
    const nvim = await startOnTerminal(program);
    const next = { question: "Second?", options: ["Yes", "No"] };
    await nvim.run("for _, call in ipairs(...) do Ask(call) end", [{ ...CACHE, timeoutSeconds: 1 }, next]);
    expect(await nvim.read(/Second\?(.*\n)*Type number/)).toContain("An earlier question timed out.");
    nvim.terminal.type("2\r");
    expect((await nvim.result()).answers[0].timedOut).toBe(true);
    expect((await nvim.result()).answers[0].answer).toBe("No");
  });

  test("a sidecar that dies takes its blocking list with it", async () => {
    const nvim = await startOnTerminal(program);
    await nvim.setup();
    const { pid } = await nvim.sidecar();
    await nvim.ask(CACHE);
    await nvim.read(LIST_PROMPT);
    signal(pid, "SIGKILL");
    expect((await nvim.failure()).message).toContain("did not decline");
    await nvim.terminal.waitForGone(LIST_PROMPT);
  });

  test("a question that arrives during typing takes none of the keys, and gives Insert mode back", async () => {
    const nvim = await startOnTerminal(program);
    await nvim.setup();
    await nvim.sidecar();
    await nvim.run(
      "vim.api.nvim_create_autocmd('InsertCharPre', { once = true, callback = function() Ask(vim.g.call) end })",
    );
    await nvim.run("vim.g.call = ...", CACHE);
    nvim.terminal.type("i");
    for (const key of "1\r1\r1\r1\r") {
      nvim.terminal.type(key);
      await sleep(50);
    }
    await nvim.read(LIST_PROMPT);
    nvim.terminal.type("2\r");
    expect((await nvim.result()).answers[0].answer).toBe("Memcached");
    expect(await nvim.run("return { vim.fn.mode(), unpack(vim.fn.getline(1, '$')) }")).toEqual(["i", ..."1111", ""]);
  });

  test("a click picks nothing", async () => {
    const nvim = await startOnTerminal(program);
    await nvim.ask(CACHE);
    await nvim.read(LIST_PROMPT);
    expect(nvim.terminal.emulator.modes.mouseTrackingMode).toBe("none");
    nvim.terminal.type("2\r");
    await nvim.result();
    expect(await nvim.run("return vim.o.mouse")).toBe("nvi");
  });

  test("a long question and its preview are paged, and then answered", async () => {
    const nvim = await startOnTerminal(program);
    await nvim.ask(LONG);
    await nvim.read("-- More --");
    nvim.terminal.type(" ");
    await nvim.terminal.waitFor("THE-END");
    nvim.terminal.type("G");
    expect(await nvim.read(LIST_PROMPT)).toContain("line 300");
    nvim.terminal.type("2\r");
    expect((await nvim.result()).answers[0].answer).toBe("No");
  });
});

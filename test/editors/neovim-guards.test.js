import { setTimeout as sleep } from "node:timers/promises";
import { beforeAll, describe, expect, inject, test } from "vitest";
import { findNeovim } from "../support/installed-programs.js";
import { BRIEFLY, CACHE, DROP, NAME, PAST_THE_TIME_OUT_MS, THREE_CHOICES } from "./support/calls.js";
import { startOnTerminal } from "./support/neovim.js";
import { holdKey, typeSlowly } from "./support/typist.js";

const TIMED = { ...CACHE, ...BRIEFLY };
const WAITS = "the question waits. :AskShow shows it again.";
/** Ctrl+U drops a reply to Neovim that the terminal sent after it had stopped. */
const RESUME = "\x15fg\r";

/** `box` and `list` find the open dialog on the screen; `second` picks the row that has this label and comes second. */
const BUILT_IN = {
  name: "built-in prompts",
  box: (title) => new RegExp(`${title}(.*\\n)+>`),
  list: (title) => new RegExp(`${title}(.*\\n)+Type number`),
  first: "1\r",
  second: () => "2\r",
};
const PICKER = {
  name: "a picker",
  picker: "plain",
  box: (title) => new RegExp(`Box: .*${title}`),
  list: (title) => new RegExp(`Picker: .*${title}`),
  first: "\r",
  second: (label) => `${label}\r`,
};

describe("Neovim", () => {
  let program;
  beforeAll(() => {
    program = findNeovim(inject("neovim"));
  });

  async function start(options) {
    const nvim = await startOnTerminal(program, options);
    await nvim.setup();
    await nvim.sidecar();
    return nvim;
  }

  async function expectNoTimeOut(nvim) {
    await sleep(PAST_THE_TIME_OUT_MS);
    expect(nvim.waiting("ended")).toEqual([]);
  }

  async function expectTimeOutInView(nvim, dialog) {
    await nvim.terminal.waitFor(dialog);
    expect((await nvim.result()).answers[0].timedOut).toBe(true);
  }

  test("holds the countdown while the user types", async () => {
    const nvim = await start();
    await typeSlowly(nvim.terminal, "ix");
    await nvim.ask(TIMED);
    await typeSlowly(nvim.terminal, "x".repeat(PAST_THE_TIME_OUT_MS / 60));
    expect(nvim.waiting("ended")).toEqual([]);
    await expectTimeOutInView(nvim, BUILT_IN.list("Which cache"));
  });

  test("holds the countdown behind the command line", async () => {
    const nvim = await start();
    nvim.terminal.type(":let x = 1");
    await nvim.terminal.waitFor(":let x = 1");
    await nvim.ask(TIMED);
    await expectNoTimeOut(nvim);
    nvim.terminal.type("\r");
    await expectTimeOutInView(nvim, BUILT_IN.list("Which cache"));
  });

  test("holds the countdown when Ctrl+Z hides an open picker", async () => {
    const nvim = await start({ picker: "plain", inShell: true });
    await nvim.ask(TIMED);
    await nvim.terminal.waitFor(PICKER.list("Which cache"));
    nvim.terminal.type("\x0f\x1a");
    await nvim.terminal.waitFor("Stopped");
    await expectNoTimeOut(nvim);
    nvim.terminal.type(RESUME);
    await expectTimeOutInView(nvim, PICKER.list("Which cache"));
  });

  describe.each([BUILT_IN, PICKER])("with $name", ({ picker, box, list, first, second }) => {
    async function expectDropUnanswered(nvim) {
      await nvim.read(list("Drop the production table"));
      await typeSlowly(nvim.terminal, second("No"));
      expect(await nvim.result()).toMatchObject({ cancelled: false, answers: [{ answer: "No" }] });
    }

    test("holds the countdown of a question that arrives under Ctrl+Z", async () => {
      const nvim = await start({ picker, inShell: true });
      nvim.terminal.type("\x1a");
      await nvim.terminal.waitFor("Stopped");
      await nvim.ask(TIMED);
      await expectNoTimeOut(nvim);
      nvim.terminal.type(RESUME);
      await expectTimeOutInView(nvim, list("Which cache"));
    });

    test("holds the countdown while a box has text in it", async () => {
      const nvim = await start({ picker });
      await nvim.ask({ ...NAME, ...BRIEFLY });
      await nvim.read(box("What is it called"));
      await typeSlowly(nvim.terminal, "half a thou");
      await expectNoTimeOut(nvim);
      await typeSlowly(nvim.terminal, "ght\r");
      expect((await nvim.result()).answers).toEqual([{ tab: "Name", custom: "half a thought" }]);
    });

    test("keeps the sentence of a box that is withdrawn, and runs none of it", async () => {
      const nvim = await start({ picker });
      await nvim.run("local name, drop = unpack(...); Ask(name); CancelName = Cancel; Ask(drop)", [NAME, DROP]);
      await nvim.run("vim.fn.setline(1, 'my work')");
      await nvim.read(box("What is it called"));
      await typeSlowly(nvim.terminal, "we should ");
      await nvim.run("CancelName()");
      await nvim.terminal.waitForGone(box("What is it called"));
      await typeSlowly(nvim.terminal, "add 1 größx\x7fe\r");
      expect(await nvim.result()).toMatchObject({ interrupted: true });
      await nvim.terminal.waitFor("withdrawn. Not sent: we should add 1 größe");
      await expectDropUnanswered(nvim);
      expect(await nvim.run("return vim.fn.getline(1, '$')")).toEqual(["my work"]);
      expect(await nvim.run("return vim.fn.histget('input')")).toBe("we should add 1 größe");
    });

    test("gives the next questionnaire no key that was meant for one that timed out", async () => {
      const nvim = await start({ picker });
      await nvim.run("for _, call in ipairs(...) do Ask(call) end", [TIMED, DROP]);
      await nvim.terminal.waitFor(list("Which cache"));
      await nvim.terminal.waitForGone(list("Which cache"));
      await sleep(300);
      nvim.terminal.type(first);
      expect((await nvim.result()).answers[0].timedOut).toBe(true);
      await expectDropUnanswered(nvim);
    });

    test("takes no answer from a key that comes as the questionnaire appears", async () => {
      const nvim = await start({ picker });
      await nvim.ask(DROP);
      await nvim.terminal.waitFor(list("Drop the production table"));
      nvim.terminal.type(first);
      await nvim.terminal.waitForGone(list("Drop the production table"));
      await expectDropUnanswered(nvim);
    });

    test("gives the next questionnaire no second press", async () => {
      const nvim = await start({ picker });
      await nvim.run("for _, call in ipairs(...) do Ask(call) end", [NAME, DROP]);
      await nvim.read(box("What is it called"));
      await typeSlowly(nvim.terminal, "Finder\r");
      await sleep(150);
      nvim.terminal.type("\r");
      expect((await nvim.result()).answers[0].custom).toBe("Finder");
      await expectDropUnanswered(nvim);
    });

    test.each([250, 660])("lets a held Enter that repeats after %i ms answer one dialog", async (pause) => {
      const nvim = await start({ picker });
      await nvim.ask(THREE_CHOICES);
      await nvim.read(list("First"));
      nvim.terminal.type(first.slice(0, -1));
      await holdKey(() => nvim.terminal.type("\r"), pause);
      for (const title of ["Second", "Third"]) {
        await nvim.read(list(title));
        await typeSlowly(nvim.terminal, second("B"));
      }
      await nvim.read(list("Review"));
      nvim.terminal.type(first);
      expect((await nvim.result()).answers.map(({ answer }) => answer)).toEqual(["A", "B", "B"]);
    });

    test("takes an answer to each dialog as it appears", async () => {
      const nvim = await start({ picker });
      await nvim.ask(THREE_CHOICES);
      await nvim.read(list("First"));
      for (const title of ["First", "Second", "Third", "Review"]) {
        await nvim.terminal.waitFor(list(title));
        nvim.terminal.type(first);
        await sleep(200);
      }
      expect((await nvim.result()).answers.map(({ answer }) => answer)).toEqual(["A", "A", "A"]);
    });
  });

  describe.each(["plain", "silent"])("with a %s picker", (picker) => {
    test.each([
      ["Enter on an answer of one's own", "use SQLite\r", `${WAITS} Not sent: use SQLite`],
      ["Escape", "\x1b", WAITS],
    ])("%s leaves the question waiting, and only its last row declines", async (_, keys, notice) => {
      const nvim = await start({ picker });
      await nvim.ask(TIMED);
      await nvim.read(PICKER.list("Which cache"));
      await typeSlowly(nvim.terminal, keys);
      await expectNoTimeOut(nvim);
      expect(await nvim.terminal.waitFor(notice)).not.toContain("Which cache?");
      nvim.terminal.type(":AskShow\r");
      await nvim.read(PICKER.list("Which cache"));
      await typeSlowly(nvim.terminal, "Decline\r");
      expect(await nvim.result()).toMatchObject({ cancelled: true, answers: [] });
      expect(await nvim.run("return #vim.api.nvim_list_wins()")).toBe(1);
    });
  });
});

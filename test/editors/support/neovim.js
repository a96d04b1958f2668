import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startProgram } from "../../support/program.js";
import { makeScratch, ROOT } from "../../support/scratch.js";
import { Terminal } from "../../support/terminal.js";
import { until } from "../../support/until.js";
import { openDriver } from "./driver.js";
import { READING_MS } from "./typist.js";

const ARGS = ["-n", "-i", "NONE", "-u", join(ROOT, "test/editors/support/fixtures/init.lua")];

async function prepare(scratch, extraEnv) {
  const driver = await openDriver(scratch);
  const env = { ...scratch.env, PLUGIN: join(ROOT, "editors/nvim"), DRIVER: driver.path, ...extraEnv };
  const status = () => driver.run('return require("ask-sidecar").status()');
  const neovim = {
    ...driver,
    scratch,
    setup: (options) => driver.run('require("ask-sidecar").setup(...)', options),
    ask: (call) => driver.run("Ask(...)", call),
    /** Waits for a sidecar that has answered, and gives its `{pid, socket}`. */
    sidecar: (otherThan) =>
      until(() => status().then((now) => now.server && now.pid !== otherThan && now), "a sidecar"),
  };
  return { neovim, options: { env, cwd: scratch.cwd } };
}

/** Headless Neovim. Unless `picker` is false, a picker like the plugins' stands behind vim.ui. */
export async function startHeadless(program, { picker = true, scratch = makeScratch() } = {}) {
  const { neovim, options } = await prepare(scratch, picker && { PICKER: "1" });
  const { kill } = startProgram(program, ["--headless", ...ARGS], options);
  async function nextDialog() {
    const dialog = await neovim.next("dialog");
    const reply = (value) => neovim.run(`Replies[${dialog.number}](...)`, value);
    function pick(text) {
      const index = dialog.rows.findIndex((row) => row.includes(text));
      if (index < 0) throw new Error(`No row has "${text}": ${JSON.stringify(dialog)}`);
      return reply(index + 1);
    }
    return { ...dialog, pick, type: reply, dismiss: () => reply(undefined) };
  }
  return { ...neovim, kill, nextDialog, windows: () => neovim.run("return #vim.api.nvim_list_wins()") };
}

/**
 * Neovim on a terminal, with its built-in prompts unless `picker` names a kind in fixtures/keyboard-picker.lua.
 * With `inShell` it is a job of bash, so that Ctrl+Z and `fg` work.
 */
export async function startOnTerminal(program, { picker, inShell, scratch = makeScratch() } = {}) {
  const { neovim, options } = await prepare(scratch, {
    PS1: "shell> ",
    ...(picker && { KEYBOARD_PICKER: picker }),
  });
  const terminal = inShell ? new Terminal("bash", ["--norc"], options) : new Terminal(program, ARGS, options);
  if (inShell) terminal.type(`${[program, ...ARGS].map((word) => `'${word}'`).join(" ")}\r`);
  /** Waits for text, and then for as long as the fastest reader needs. */
  async function read(expected) {
    const screen = await terminal.waitFor(expected);
    await sleep(READING_MS);
    return screen;
  }
  return { ...neovim, terminal, read };
}

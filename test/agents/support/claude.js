// The real Claude Code, set up.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { attachToShared, hooksIn } from "../../cli/agents/claude-events.js";
import { until } from "../../support/until.js";
import { READING_MS, waitForPanel } from "../../support/waits.js";
import { addAgent } from "./agents.js";

export const DIALOG = "esc to cancel";
/** Claude's dialog takes no keys just after it has opened. */
export const PAST_CLAUDES_GUARD_MS = 600;

/** A reply's row never opens by itself, and no row does once the list has been shown. Resolves with the screen. */
export async function openRowShowing(inbox, shown) {
  // The records of earlier rows stand above the panel or the list, and may hold the same words.
  const isShown = (screen) => {
    const start = screen.search(/^─ .*(?: asks|\d waiting)/m);
    return start >= 0 && (shown.test?.(screen.slice(start)) ?? screen.includes(shown, start));
  };
  if ((await inbox.waitFor(isShown)).includes("Enter open")) {
    if ((await waitForPanel(inbox, isShown)).includes("Enter open")) inbox.press("1", "enter");
    await inbox.waitForGone("Enter open");
  }
  // A lone row may have opened by itself just before those keys, and the panel then waits for a pause.
  if ((await waitForPanel(inbox, isShown, { followsAnother: true })).includes("too soon")) await sleep(READING_MS);
  return inbox.screen();
}

export async function setUpClaude(...flags) {
  const agent = await addAgent("claude");
  await agent.setUp(...flags);
  const { scratch, model } = agent;
  const hooks = () => hooksIn(scratch);
  let lister;
  async function waitForRows(count) {
    lister ??= await attachToShared(scratch);
    await until(async () => (await lister.waiting()).length === count, `${count} waiting questions`);
  }
  let prompts = 0;

  async function open(...args) {
    const claude = await agent.openTerminal(...args);
    /** Resolves once the dialog takes keys. */
    async function waitForDialog(text = DIALOG) {
      await claude.waitFor(text);
      await sleep(PAST_CLAUDES_GUARD_MS);
    }
    const prompt = () => claude.send(`Ask me, ${++prompts}.`);
    async function ask(...calls) {
      model.call("AskUserQuestion", ...calls);
      await prompt();
      await waitForDialog();
    }
    return Object.assign(claude, { ask, prompt, waitForDialog });
  }

  /** A screen that has the one waiting question open. */
  async function openScreen() {
    await waitForRows(1);
    const screen = await attachToShared(scratch);
    await screen.open();
    return screen;
  }

  function changeSettings(change) {
    const path = join(scratch.env.HOME, ".claude/settings.json");
    const settings = JSON.parse(readFileSync(path, "utf8"));
    change(settings);
    scratch.write(path, settings);
  }

  const waitForHooksToEnd = () => until(() => hooks().length === 0, "the hooks to end");
  return { ...agent, hooks, open, changeSettings, openScreen, waitForRows, waitForHooksToEnd };
}

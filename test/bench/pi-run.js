import { setTimeout as sleep } from "node:timers/promises";
import { startModel } from "../support/model.js";
import { launchPi, NEW } from "../support/pi.js";
import { descendants, killTrees, privateMemory } from "../support/processes.js";
import { cursorIsOn, previewLines, timeMoves, timeScrolling } from "./keys.js";
import { hasColours, PREVIEWS } from "./previews.js";
import { paintedAt } from "./stopwatch.js";

const THINKING_MS = 300;
const PANEL_SETTLES_MS = 1000;

/** From the model's sending the call to the panel with its cursor. */
async function timeCall(pi, step, isOn) {
  let sentAt;
  pi.model.script(async () => {
    await sleep(THINKING_MS);
    sentAt = performance.now();
    return step;
  });
  const painted = paintedAt(pi, isOn(1), 3 * THINKING_MS);
  pi.send("Ask me.");
  return (await painted) - sentAt;
}

/**
 * One life of pi. `needs` names the figures to take; it ends as soon as it has them.
 * `isOn(option)` tells a screen that is fully painted for that option.
 */
export async function runPi({ contender: { extensions, step }, call, scratch, needs, settleMs, isOn = cursorIsOn }) {
  const wants = (...figures) => figures.some((figure) => needs.includes(figure));
  const model = await startModel();
  const figures = {};
  const launchedAt = performance.now();
  const pi = await launchPi(NEW, { scratch, model, extensions, ours: false, cols: 120, rows: 40 });
  // pi asks the terminal questions while it starts, so its output can't be held back.
  figures.start = (await paintedAt(pi, () => pi.isReady(), 1)) - launchedAt;

  if (wants("call", "characters", "memory", "key")) {
    await sleep(settleMs);
    if (step) figures.call = await timeCall(pi, step(call), isOn);
    else pi.send("Ask me.");
    const { body, system } = await model.nextRequest();
    figures.characters = JSON.stringify([body.tools, system]).length;
  }
  if (wants("memory", "key")) {
    // The highlighter's grammar is part of what a preview costs, and we load it after the first frame.
    if (pi.screen().includes(PREVIEWS[0].mark)) await pi.waitFor(() => hasColours(pi));
    await sleep(PANEL_SETTLES_MS);
    figures.memory = [pi.pid, ...descendants(pi.pid)].reduce((sum, pid) => sum + privateMemory(pid), 0);
  }
  if (wants("key") && step) {
    figures.key = await timeMoves(pi, isOn);
    if (previewLines(pi.screen())) figures.scroll = await timeScrolling(pi);
  }
  await killTrees(pi.pid);
  return figures;
}

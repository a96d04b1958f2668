// Keys on a terminal that shows the usual call, each timed until it is painted.
import { bytesOfKey } from "../support/keys.js";
import { PREVIEWS } from "./previews.js";
import { paintedAt } from "./stopwatch.js";

/** A fast key repeat, and past pi's 16 ms between frames. */
const KEY_GAP_MS = 33;
const KEYS = 60;
/** Down and up among the first four options. One extension wraps at the ends and another does not. */
const WALK = [2, 3, 4, 3, 2, 1];

export const cursorIsOn = (option) => (screen) =>
  new RegExp(`[>❯▸].{1,5}${option}\\. Approach ${option}\\b`).test(screen);
export const previewIsOf = (option) => (screen) =>
  cursorIsOn(option)(screen) && screen.includes(PREVIEWS[option - 1].mark);
const isChosen = (option) => (screen) => screen.includes(`◉ ${option}. Approach ${option}`);
export const previewLines = (screen) => screen.match(/const line\d+/g)?.join();

/** The time until `terminal` shows it, and then that for each of the `others`. */
async function timeKey(terminal, key, isPainted, others = []) {
  const painted = Promise.all([terminal, ...others].map((each) => paintedAt(each, isPainted, KEY_GAP_MS)));
  const start = performance.now();
  terminal.burst(bytesOfKey(key));
  return (await painted).map((at) => at - start);
}

function timeMove(terminal, press, isOn = cursorIsOn) {
  const [from, to] = [WALK.at((press % WALK.length) - 1), WALK[press % WALK.length]];
  return timeKey(terminal, to > from ? "down" : "up", isOn(to));
}

export async function timeMoves(terminal, isOn) {
  const times = [];
  for (let press = 0; press < KEYS; press++) times.push(...(await timeMove(terminal, press, isOn)));
  return times;
}

export async function timeScrolling(terminal) {
  const times = [];
  for (let press = 0; press < KEYS; press++) {
    const before = previewLines(terminal.screen());
    times.push(...(await timeKey(terminal, "J", (screen) => previewLines(screen) !== before)));
  }
  return times;
}

/** Unlike a move, a choice goes through the sidecar, and is sent to every other screen. */
export async function timeChoices(terminal, other) {
  const times = { here: [], there: [] };
  for (let press = 0; press < KEYS / 2; press++) {
    await timeMove(terminal, press);
    const [here, ...there] = await timeKey(terminal, "space", isChosen(WALK[press % WALK.length]), other && [other]);
    times.here.push(here);
    times.there.push(...there);
  }
  return times;
}

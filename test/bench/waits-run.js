import { setTimeout as sleep } from "node:timers/promises";
import { announcements, attachScreen } from "../support/sidecar.js";
import { until } from "../support/until.js";
import { paintedAt } from "./stopwatch.js";
import { usageDuring } from "./usage.js";
import { WAITING_AGENTS } from "./waiting-agents.js";

export const TOOL_CALLS = 5;
export const WAITING_MS = 1000;
/** Watching every round would take too long. */
const WATCHED_ROUNDS = 3;
/** For the last step's hooks to end. Codex also takes an Enter that comes right behind text for part of a paste. */
const REST_MS = 300;
const HOLD_MS = 100;
const BUSY = /esc (?:to )?(?:interrupt|cancel)|[⠁-⣿] Working/i;

/** One running agent, and the steps to take in it. */
async function startSession({ start, read, run, beforePrompt = [], dialog }, withUs) {
  const terminal = await start(withUs);
  const { scratch, model } = terminal;
  let steps = 0;
  let screen;

  /** The screen stays attached, as an open inbox does, and so keeps the shared sidecar running. */
  async function waitForRows(count) {
    if (!withUs) return;
    const { pid } = await until(() => announcements(scratch).find(({ shared }) => shared), "the shared sidecar");
    screen ??= await attachScreen({ scratch, pid });
    await until(async () => (await screen.waiting()).length === count, `${count} rows in the list`);
  }

  /** Types a message, and resolves with a function that sends it and times `painted`. */
  async function prepare(calls, painted, closingMessage) {
    const message = `Take step ${++steps}.`;
    await terminal.waitForGone(BUSY);
    terminal.script(calls, closingMessage);
    terminal.type(message);
    await terminal.waitFor(message);
    await sleep(REST_MS);
    return async () => {
      const paint = paintedAt(terminal, (shown) => shown.includes(painted), HOLD_MS);
      const sentAt = performance.now();
      terminal.burst("\r");
      return (await paint) - sentAt;
    };
  }

  return {
    scratch,
    waitForRows,
    async prepareTurn() {
      // An agent may skip a file that it has read before.
      const names = Array.from({ length: TOOL_CALLS }, (_, at) => `file-${steps}-${at}`);
      const calls = names.map((name) => read(scratch.write(`project/${name}`, `The text of ${name}.\n`)));
      const closingMessage = `Step ${steps + 1} is over.`;
      const send = await prepare(calls, closingMessage, closingMessage);
      return async () => {
        const time = await send();
        const { body } = model.requests.at(-1);
        const unread = names.find((name) => !JSON.stringify(body).includes(`The text of ${name}.`));
        if (unread) throw new Error(`The agent did not read ${unread}:\n${terminal.screen()}`);
        return time;
      };
    },
    preparePrompt: () => prepare([...beforePrompt, run(`git init repository-${steps}`)], dialog),
    async refuse() {
      terminal.burst("\x1b");
      await terminal.waitForGone(dialog);
      await waitForRows(0);
    },
  };
}

async function timeSteps(session) {
  const turn = await (await session.prepareTurn())();
  const prompt = await (await session.preparePrompt())();
  // An agent may ignore a key that comes with its dialog.
  await Promise.all([session.waitForRows(1), sleep(REST_MS)]);
  await session.refuse();
  return { turn, prompt };
}

/** The same steps once more. They are not timed, since watching the processes takes CPU time from them. */
async function watchSteps(session) {
  const figures = {};
  async function watch(step, work) {
    const { cpu, memory } = await usageDuring(session.scratch, work);
    for (const [name, { all, ours }] of Object.entries({ cpu, memory })) {
      Object.assign(figures, { [`${step} ${name}`]: all, [`${step} ${name}, ours`]: ours });
    }
  }
  const sendTurn = await session.prepareTurn();
  await watch("turn", () => sendTurn().then(() => sleep(REST_MS)));
  const sendPrompt = await session.preparePrompt();
  await watch("prompt", async () => {
    await sendPrompt();
    await session.waitForRows(1);
    await sleep(REST_MS);
  });
  await watch("waiting", () => sleep(WAITING_MS));
  await session.refuse();
  return figures;
}

/** Starts the agent twice, and resolves with a round for each: `NAME without us` and `NAME with us`. */
export async function prepareWaits(name, rounds) {
  const sides = { "without us": false, "with us": true };
  const runs = Object.entries(sides).map(async ([side, withUs]) => {
    const session = await startSession(WAITING_AGENTS[name], withUs);
    let round = 0;
    const isWatched = () => round++ > Math.max(0, rounds - WATCHED_ROUNDS);
    const run = async () => ({ ...(await timeSteps(session)), ...(isWatched() && (await watchSteps(session))) });
    return [`${name} ${side}`, run];
  });
  return Object.fromEntries(await Promise.all(runs));
}

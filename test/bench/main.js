import { cpus, loadavg, platform } from "node:os";
import { Command, InvalidArgumentError, Option } from "commander";
import { setup as installAgents } from "../agents/support/install.js";
import { cleanUp } from "../support/cleanup.js";
import { makeScratch } from "../support/scratch.js";
import { AT_THE_LIMITS, LONG_PREVIEWS, TENFOLD, USUAL, WITH_PREVIEWS } from "./calls.js";
import { CONTENDERS } from "./contenders.js";
import { prepareCrowd } from "./crowd-run.js";
import { IDLE_SCREENS, runIdle } from "./idle-run.js";
import { previewIsOf } from "./keys.js";
import { preparePages } from "./page-run.js";
import { runPi } from "./pi-run.js";
import { promptRuns } from "./prompt-run.js";
import { runQueue } from "./queue-run.js";
import {
  crowdTable,
  growthTable,
  idleTable,
  inboxKeysTable,
  largeTable,
  listingTable,
  otherScreenTable,
  pageTable,
  peersTable,
  previewsTable,
  promptsTable,
  serviceTable,
  waitsTables,
} from "./report.js";
import { runScreens } from "./screens-run.js";
import { IDLE_SERVICES, listingRuns, SERVICE_WATCH } from "./service-run.js";
import { WAITING_AGENTS } from "./waiting-agents.js";
import { prepareWaits } from "./waits-run.js";

const AGAINST_PEERS = ["key", "call", "memory", "characters", "start"];
const MEASURES = [
  ...AGAINST_PEERS,
  "previews",
  "confirm",
  "large",
  "growth",
  "screens",
  "crowd",
  "page",
  "idle",
  "service",
  "waits",
];

const atLeast = (least) => (text) => {
  if (!/^\d+$/.test(text) || Number(text) < least) throw new InvalidArgumentError(`Give a whole number from ${least}.`);
  return Number(text);
};

const {
  only,
  rounds: askedRounds,
  settle,
  agents,
} = new Command("npm run bench --")
  .description(
    "Times real pi, bare and with each of three ask extensions, the commands for scripts, the inbox, the service, the web page, and each agent with and without us. Only ratios within one run count.",
  )
  .addOption(new Option("--only <measures...>", "what to measure").choices(MEASURES).default(MEASURES, "all"))
  .option(
    "--rounds <count>",
    "timed rounds, after one that warms the caches (default: 7, and 4 for `waits`)",
    atLeast(1),
  )
  // rpiv loads its panel two seconds after the start.
  .option("--settle <ms>", "the time from pi's start to the user's message", atLeast(0), 3000)
  .addOption(
    new Option("--agents <names...>", "the agents for `waits`")
      .choices(Object.keys(WAITING_AGENTS))
      .default(Object.keys(WAITING_AGENTS), "all"),
  )
  .parse()
  .opts();
const rounds = askedRounds ?? 7;
/** Five agents, each twice, must fit in five minutes. */
const waitsRounds = askedRounds ?? 4;
const compared = only.filter((measure) => AGAINST_PEERS.includes(measure));
const withPreviews = only.includes("previews") ? ["key", "call", "memory"] : only.filter((it) => it === "memory");
if (platform() !== "linux" && ["idle", "service", "waits"].some((it) => only.includes(it)))
  throw new Error("`idle`, `service` and `waits` read /proc. Leave them out with --only.");

/** A run keeps its folders from round to round, and with them pi's and Node's compile caches. */
function inPi(contender, call, needs, isOn) {
  const scratch = makeScratch();
  return () => runPi({ contender, call, scratch, needs, isOn, settleMs: settle });
}

function planRuns() {
  const runs = {};
  const ours = (call) => inPi(CONTENDERS.ours, call, [...compared, "key"]);
  for (const [name, contender] of compared.length > 0 ? Object.entries(CONTENDERS) : []) {
    runs[name] = inPi(contender, USUAL, compared);
  }
  for (const name of withPreviews.length > 0 ? ["example", "rpiv", "ours"] : []) {
    // The example draws no previews.
    const isOn = name === "example" ? undefined : previewIsOf;
    runs[`${name}, previews`] = inPi(CONTENDERS[name], WITH_PREVIEWS, withPreviews, isOn);
  }
  if (only.includes("large")) {
    Object.assign(runs, { ours: ours(USUAL), limits: ours(AT_THE_LIMITS), previews: ours(LONG_PREVIEWS) });
  }
  if (only.includes("growth")) {
    Object.assign(runs, {
      ours: ours(USUAL),
      tenfold: ours(TENFOLD),
      "one asker": () => runQueue({ call: USUAL, askers: 1 }),
      "one tenfold asker": () => runQueue({ call: TENFOLD, askers: 1 }),
      "10 askers": () => runQueue({ call: USUAL, askers: 10 }),
      "100 askers": () => runQueue({ call: USUAL, askers: 100 }),
    });
  }
  for (const state of only.includes("screens") ? ["absent", "live", "frozen"] : []) {
    const scratch = makeScratch();
    runs[`${state} inbox`] = () => runScreens({ scratch, state, settleMs: settle });
  }
  return runs;
}

const results = [];
async function measure(named, count = rounds) {
  const runs = Object.entries(named);
  for (let round = 0; round <= count && runs.length > 0; round++) {
    console.error(round === 0 ? "Warming the caches" : `Round ${round} of ${count}`);
    // Each round starts with another run, so that none has the same place every time.
    const first = round % runs.length;
    for (const [name, run] of [...runs.slice(first), ...runs.slice(0, first)]) {
      const figures = await run();
      if (round > 0) results.push({ name, figures });
    }
  }
  await cleanUp();
}

const loadBefore = loadavg()[0];
await measure(planRuns());
if (only.includes("confirm")) await measure(promptRuns());
// Apart from the rest, which fifty more processes would disturb.
if (only.includes("crowd")) {
  await measure({ "1 sidecar": await prepareCrowd(1, settle), "50 sidecars": await prepareCrowd(50, settle) });
}
if (only.includes("page")) await measure(await preparePages());
if (only.includes("service")) await measure(listingRuns());
if (only.includes("waits")) {
  installAgents();
  // One agent at a time, since some of them work while they are idle.
  for (const name of agents) await measure(await prepareWaits(name, waitsRounds), waitsRounds);
}
const of = (run, figure) => results.filter(({ name }) => name === run).flatMap(({ figures }) => figures[figure] ?? []);

const print = (text) => console.log(`\n${text}`);
print(`${cpus().length} × ${cpus()[0].model}, ${platform()}, Node ${process.versions.node}, load ${loadBefore}.`);
const forWaits = only.includes("waits") && waitsRounds !== rounds ? ` (${waitsRounds} for the agents)` : "";
console.log(`Medians of ${rounds} rounds${forWaits}, with the 10th and 90th percentiles.`);
if (compared.length > 0) print(peersTable(of, compared));
if (withPreviews.length > 0) print(previewsTable(of, withPreviews));
if (only.includes("confirm")) print(promptsTable(of));
if (only.includes("large")) print(largeTable(of));
if (only.includes("growth")) print(growthTable(of));
if (only.includes("screens")) print(`${inboxKeysTable(of)}\n\n${otherScreenTable(of)}`);
if (only.includes("crowd")) print(crowdTable(of));
if (only.includes("page")) print(pageTable(of));
if (only.includes("waits")) print(waitsTables(of, agents));
if (only.includes("idle")) print(idleTable(await runIdle(IDLE_SCREENS)));
if (only.includes("service"))
  print(`${listingTable(of)}\n\n${serviceTable(await runIdle(IDLE_SERVICES, SERVICE_WATCH))}`);
await cleanUp();

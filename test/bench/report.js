import { against, median, quantile, spread, table, verdict, within } from "./figures.js";
import { WATCHED_MS } from "./idle-run.js";
import { SERVICE_WATCH } from "./service-run.js";
import { TOOL_CALLS, WAITING_MS } from "./waits-run.js";

const JUDGED = ["Ratio", "Target", "Verdict"];
const CHARACTER_BUDGET = 1500;
/** What "no slower" allows for the noise of a run. */
const NO_SLOWER = 1.05;
const FRAME_MS = 16.7;
const PAGE_BUDGET_KB = 100;
const NAMES = ["bare", "example", "rpiv", "ours"];

const COMPARED = {
  key: { title: "Key press → paint", unit: "ms", limit: 0.95, base: "rpiv" },
  call: { title: "Model's call → panel, first call", unit: "ms", limit: 1.3, base: "example" },
  memory: { title: "Private memory, panel open", unit: "MB", limit: 0.95, base: "rpiv" },
  start: { title: "pi's start-up", unit: "ms", limit: 1.1, base: "example" },
};
/** What differs for a call with previews. */
const WITH_PREVIEWS = {
  key: { title: "Move that changes the preview → paint" },
  memory: { title: "Private memory, preview in colour", limit: 0.92 },
};

/** In each table, `of(run, figure)` gives the samples of all rounds. */
export function peersTable(of, measures) {
  const rows = Object.entries(COMPARED)
    .filter(([figure]) => measures.includes(figure))
    .map(([figure, { title, unit, limit, base }]) => [
      title,
      ...NAMES.map((name) => spread(of(name, figure), unit)),
      ...against(of("ours", figure), of(base, figure), limit, base),
    ]);
  if (measures.includes("characters")) {
    const added = (name) => median(of(name, "characters")) - median(of("bare", "characters"));
    const judged = ["", `≤ ${CHARACTER_BUDGET}`, verdict(added("ours") <= CHARACTER_BUDGET)];
    rows.push(["Characters added to each request", "", ...NAMES.slice(1).map((name) => `${added(name)}`), ...judged]);
  }
  return table(["Measure", ...NAMES, ...JUDGED], rows);
}

export function previewsTable(of, figures) {
  const names = NAMES.slice(1);
  const rows = figures.map((figure) => {
    const { title, unit, limit, base } = { ...COMPARED[figure], ...WITH_PREVIEWS[figure] };
    const samples = (name) => of(`${name}, previews`, figure);
    const judged = against(samples("ours"), samples(base), limit, base);
    return [title, ...names.map((name) => spread(samples(name), unit)), ...judged];
  });
  return table(["With previews", ...names, ...JUDGED], rows);
}

export function promptsTable(of) {
  const row = (title, run, judgedCells) => [
    title,
    spread(of(run, "paint"), "ms"),
    ...against(of(run, "paint"), of("inquirer", "paint"), 1, "inquirer").slice(0, judgedCells),
  ];
  return table(
    ["Start → first paint", "Time", ...JUDGED],
    [
      row("Bare Node", "node", 1),
      row("@inquirer/confirm", "inquirer", 0),
      row("ask-sidecar confirm", "confirm", JUDGED.length),
      ...["choose", "input", "ask"].map((command) => row(`ask-sidecar ${command}`, command, 1)),
    ],
  );
}

function ratioRows(of, limit, baseName, rows) {
  return rows.map(([title, unit, baseRun, run, figure, baseFigure = figure]) => {
    const [base, samples] = [of(baseRun, baseFigure), of(run, figure)];
    return [title, spread(base, unit), spread(samples, unit), ...against(samples, base, limit, baseName)];
  });
}

export function largeTable(of) {
  const rows = ratioRows(of, 2, "usual", [
    ["Move, 20 questions × 100 options, 1 MiB", "ms", "ours", "limits", "key"],
    ["Move between 2,000-line previews", "ms", "ours", "previews", "key"],
    ["Scroll a 2,000-line preview", "ms", "ours", "previews", "scroll", "key"],
  ]);
  const opening = (title, run) => [title, spread(of("ours", "call"), "ms"), spread(of(run, "call"), "ms")];
  return table(
    ["Large calls", "Usual", "Large", ...JUDGED],
    [...rows, opening("Call → panel, 1 MiB", "limits"), opening("Call → panel, 2,000-line previews", "previews")],
  );
}

export function growthTable(of) {
  const inSidecar = (growth, small, large) => [
    [`${growth}, sidecar: asked → queued`, "ms", small, large, "open"],
    [`${growth}, sidecar: intent → patch`, "ms", small, large, "key"],
    [`${growth}, sidecar: answering all`, "ms", small, large, "answer"],
    [`${growth}, sidecar: memory added`, "MB", small, large, "memory"],
  ];
  const rows = ratioRows(of, 10, "small", [
    ["16 → 160 options, pi: call → panel", "ms", "ours", "tenfold", "call"],
    ["16 → 160 options, pi: key → paint", "ms", "ours", "tenfold", "key"],
    ...inSidecar("16 → 160 options", "one asker", "one tenfold asker"),
    ...inSidecar("10 → 100 askers", "10 askers", "100 askers"),
  ]);
  return table(["Ten times the input", "Small", "Large", ...JUDGED], rows);
}

export function inboxKeysTable(of) {
  const rows = ratioRows(of, NO_SLOWER, "none", [
    ["Move, inbox on the same question", "ms", "absent inbox", "live inbox", "key"],
    ["Choice, inbox on the same question", "ms", "absent inbox", "live inbox", "choice"],
    ["Move, inbox frozen", "ms", "absent inbox", "frozen inbox", "key"],
    ["Choice, inbox frozen", "ms", "absent inbox", "frozen inbox", "choice"],
  ]);
  return table(["Key in pi → paint", "No inbox", "Inbox", ...JUDGED], rows);
}

const timeRow = (title, base, samples, limit) => [
  title,
  spread(base, "ms"),
  spread(samples, "ms"),
  ...within(samples, base, limit).slice(0, limit ? undefined : 1),
];

export function otherScreenTable(of) {
  const live = (figure) => of("live inbox", figure);
  return table(
    ["Choice → paint", "Same screen", "Other screen", ...JUDGED],
    [
      timeRow("Made in pi", live("choice"), live("toInbox"), 50),
      timeRow("Made in the inbox", live("inboxChoice"), live("toPi"), 50),
    ],
  );
}

export function crowdTable(of) {
  const both = (figure) => [of("1 sidecar", figure), of("50 sidecars", figure)];
  return table(
    ["Many sidecars", "1, with 10 calls", "50, with 500", ...JUDGED],
    [
      timeRow("Inbox: start → whole list", ...both("inbox"), 1000),
      timeRow("list --json: start → exit", ...both("list")),
    ],
  );
}

export function pageTable(of) {
  const boxes = { "page, first question": "Own answer to the first question", "page, last question": "Text question" };
  const shares = { median: 0.5, "95th percentile": 0.95 };
  const rows = Object.entries(boxes).flatMap(([run, box]) =>
    Object.entries(shares).map(([name, share]) => {
      const [bare, ours] = ["bare textarea", run].map((each) => quantile(of(each, "key"), share));
      const judged = [`${(ours / bare).toFixed(2)}×`, `≤ ${FRAME_MS} ms`, verdict(ours <= FRAME_MS)];
      return [`${box}: key → paint, ${name}`, `${bare.toFixed(1)} ms`, `${ours.toFixed(1)} ms`, ...judged];
    }),
  );
  const size = median(of("page, last question", "size")) / 1000;
  const judgedSize = ["", `< ${PAGE_BUDGET_KB} KB`, verdict(size < PAGE_BUDGET_KB)];
  return table(
    ["The interview in Chromium, as a phone", "Bare textarea", "The page", ...JUDGED],
    [...rows, ["Size, compressed", "", `${size.toFixed(1)} KB`, ...judgedSize]],
  );
}

export function idleTable(watched) {
  const rows = watched.map(({ title, name, cpu, wakeUps, isChecked }) => [
    title,
    name,
    `${cpu.toFixed(1)} ms`,
    `${wakeUps}`,
    ...(isChecked ? ["pi checks that it responds"] : ["none", verdict(cpu === 0 && wakeUps === 0)]),
  ]);
  return table([`Over ${WATCHED_MS / 1000} s`, "Process", "CPU", "Wake-ups", "Target", "Verdict"], rows);
}

export function listingTable(of) {
  const row = (title, run) => [
    title,
    spread(of(run, "listed"), "ms"),
    ...against(of(run, "listed"), of("bare start", "listed")).slice(0, 1),
  ];
  return table(
    ["Headless confirm: start → listed", "Time", "Ratio"],
    [
      row("Bare Node: start → first output", "bare start"),
      row("The service and the shared sidecar run", "service up"),
      row("Both must be started", "service cold"),
    ],
  );
}

/** The first is the peer. It never wakes, so CPU time and wake-ups stand beside it with no ratio. */
export function serviceTable(watched) {
  const rows = watched.map(({ title, name, memory, cpu, wakeUps, isChecked }) => [
    title,
    name,
    `${(memory / 2 ** 20).toFixed(1)} MB`,
    `${(memory / watched[0].memory).toFixed(2)}×`,
    `${cpu.toFixed(1)} ms`,
    `${wakeUps}`,
    isChecked ? "" : verdict(cpu === 0 && wakeUps === 0),
  ]);
  return table(
    [`Idle over ${SERVICE_WATCH.watchedMs / 1000} s`, "Process", "Memory", "Ratio", "CPU", "Wake-ups", "Uses no CPU"],
    rows,
  );
}

const WAIT_TIMES = { turn: `Enter → closing message, ${TOOL_CALLS} tool calls`, prompt: "Enter → permission dialog" };
const WAIT_USAGE = [
  ["turn cpu", "CPU time of a turn", "ms"],
  ["prompt cpu", "CPU time until a prompt is listed", "ms"],
  ["waiting cpu", `CPU time while it waits for ${WAITING_MS / 1000} s`, "ms"],
  ["turn memory", "Memory after a turn", "MB"],
  ["waiting memory", "Memory while a prompt waits", "MB"],
];

export function waitsTables(of, agents) {
  const sides = ["without us", "with us"];
  function cells(agent, figure, unit) {
    const [without, withUs] = sides.map((side) => of(`${agent} ${side}`, figure));
    // An idle agent may use next to no CPU time, and a ratio to that says nothing.
    return [spread(without, unit), spread(withUs, unit), median(without) < 1 ? "" : against(withUs, without)[0]];
  }
  const times = Object.entries(WAIT_TIMES).flatMap(([figure, title]) =>
    agents.map((agent) => [title, agent, ...cells(agent, figure, "ms")]),
  );
  const usage = WAIT_USAGE.flatMap(([figure, title, unit]) =>
    agents.map((agent) => [
      title,
      agent,
      ...cells(agent, figure, unit),
      spread(of(`${agent} with us`, `${figure}, ours`), unit),
    ]),
  );
  const head = ["Agent", "Without us", "With us", "Ratio"];
  return `${table(["Time", ...head], times)}\n\n${table(["All processes", ...head, "In our processes"], usage)}`;
}

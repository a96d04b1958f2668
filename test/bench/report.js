import { against, median, spread, table, verdict } from "./figures.js";
import { WATCHED_MS } from "./idle-run.js";

const JUDGED = ["Ratio", "Target", "Verdict"];
const CHARACTER_BUDGET = 2000;
const NAMES = ["bare", "example", "rpiv", "ours"];

const COMPARED = {
  key: { title: "Key press → paint", unit: "ms", limit: 0.95, base: "rpiv" },
  call: { title: "Model's call → panel, first call", unit: "ms", limit: 1.3, base: "example" },
  memory: { title: "Private memory, panel open", unit: "MB", limit: 0.95, base: "rpiv" },
  start: { title: "pi's start-up", unit: "ms", limit: 1.1, base: "example" },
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

export function idleTable({ waiting, idle }) {
  const cells = ({ cpu, wakeUps }) => [`${cpu.toFixed(1)} ms`, `${wakeUps}`];
  return table(
    [`The sidecar over ${WATCHED_MS / 1000} s`, "CPU", "Wake-ups", "Target", "Verdict"],
    [
      ["Idle", ...cells(idle), "none", verdict(idle.cpu === 0 && idle.wakeUps === 0)],
      ["A question waits; pi checks that it responds", ...cells(waiting)],
    ],
  );
}

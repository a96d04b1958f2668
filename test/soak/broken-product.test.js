import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { makeScratch, ROOT } from "../support/scratch.js";
import { CLI } from "../support/sidecar.js";
import { runSoak } from "./run-soak.js";

/** This seed's first call leaves a question with options unanswered. */
const SKIPS = "--seed=149";
/** This seed's first call is timed, and is left for later with an answer and again in Review. Its second must wait. */
const LEAVES_TWICE = "--seed=2329";

function breakSource(sources, [file, sound, broken]) {
  const path = join(ROOT, file);
  const pieces = (sources.get(path)?.contents ?? readFileSync(path, "utf8")).split(sound);
  expect(pieces.length - 1, `How often ${file} holds \`${sound}\`. Break it in another way`).toBe(1);
  return sources.set(path, { contents: pieces.join(broken), loader: "ts" });
}

/** Gives a copy of `dist/` whose sidecar is built with some pieces of its source replaced. */
async function buildBroken(breaks) {
  const sources = breaks.reduce(breakSource, new Map());
  const setup = ({ onLoad }) => onLoad({ filter: /\.ts$/ }, ({ path }) => sources.get(path));
  const { root } = makeScratch();
  const dist = join(root, "dist");
  cpSync(dirname(CLI), dist, { recursive: true });
  for (const name of ["node_modules", "package.json"]) symlinkSync(join(ROOT, name), join(root, name));
  await build({
    entryPoints: [join(ROOT, "server/main.ts")],
    outfile: join(dist, "sidecar.cjs"),
    bundle: true,
    platform: "node",
    mainFields: ["module", "main"],
    plugins: [{ name: "break", setup }],
  });
  return dist;
}

async function soakBroken(breaks, ...args) {
  const dist = await buildBroken(breaks);
  const { code, stdout, stderr } = await runSoak(["--part=keys", "--count=1", "--no-kills", ...args], dist);
  expect(code, stdout + stderr).toBe(1);
  expect(stdout).toContain("Lost results: 0");
  return stdout;
}

test("the soak reports a sidecar that answers what the person skipped", { timeout: 180_000 }, async () => {
  const report = await soakBroken(
    [["server/questionnaire/details.ts", 'if (source === "user") return', "if (false) return"]],
    SKIPS,
  );
  expect(report).toMatch(/^Answers that nobody gave: [1-9]\n {2}call 1: /m);
  expect(report).toMatch(/^Orphan .*: 0$/m);
});

test("the soak reports each promise that a sidecar breaks for a pending one", { timeout: 180_000 }, async () => {
  const withAnswers = 'resultOf({ ...detailsOf(open.entry, "pending"), origin: ask.origin, key })';
  const report = await soakBroken(
    [
      ["server/roles/asker.ts", "pendingResult(entry.call, { origin: ask.origin, key })", withAnswers],
      ["server/roles/asker.ts", "!takesLateAnswer || ", ""],
      ["server/screens/host-screen.ts", "this.listsPending ? undefined : showable[0]", "showable[0]"],
      ["server/screens/screens.ts", "isDue && !ask.isPending", "isDue"],
      [
        "server/questionnaire/reduce.ts",
        "answersOffer(before.place, event)",
        'answersOffer(before.place, event) && (event.kind !== "confirm" || openPage(before))',
      ],
    ],
    LEAVES_TWICE,
  );
  expect(report).toMatch(/^Pending results that hold answers: [1-9]\n {2}call 1: /m);
  expect(report).toMatch(/^Pending ones that came on the host's screen by themselves: [1-9]\n {2}call 1$/m);
  expect(report).toMatch(/^Askers told pending twice or without cause: [1-9]\n {2}call 2 must wait/m);
  expect(report).toMatch(/^Time-outs and countdowns of pending ones: [1-9]\n {2}call 1 /m);
  expect(report).toMatch(/^Endings by a key that was meant for later: [1-9]\n {2}call 1: /m);
});

test.runIf(process.platform === "linux")(
  "the soak reports a sidecar that outlives its host",
  { timeout: 180_000 },
  async () => {
    const report = await soakBroken(
      [["server/serve.ts", "[host.closed, shutdownRequested]", "[shutdownRequested]"]],
      SKIPS,
      "--patience-ms=1000",
    );
    for (const orphan of [/process \d+/, /ask-sidecar-\d+/, /\.json$/m, /\.sock$/m]) {
      expect(report.split(/^Orphan .*$/m)[1]).toMatch(orphan);
    }
    expect(report).toContain("Answers that nobody gave: 0");
  },
);

test.runIf(process.platform === "linux")(
  "the soak of the commands reports a question that vanishes, an asker turned away, a lost draft and a process that stays",
  { timeout: 180_000 },
  async () => {
    const dist = await buildBroken([
      ["server/journal/missed.ts", '? left : "died"', '? undefined : "died"'],
      ["protocol/constants.ts", "UNWATCHED_MINUTES = 30", "UNWATCHED_MINUTES = 0"],
      ["server/journal/missed.ts", "text !== startTexts[slot.page] &&", "false &&"],
      ["server/shared-sidecar.ts", "void this.#exitIfIdle()", "void 0"],
    ]);
    const cases = [
      [["start web", "ask", "kill an asker"], /^Questions that vanished: 1\n.*is not missed/m],
      [["start web", "ask", "close every screen"], /^Askers that were turned away.*: 1\n.*exited with 3/m],
      [["start web", "ask", "type", "reboot"], /^Lost drafts: 1\n.*is missed without its text/m],
      [["start the service"], /^Processes.* that stayed: 1\n.*--shared/m],
    ];
    const runs = cases.map(async ([steps, report]) => {
      const args = [
        "--part=commands",
        "--seed=1",
        "--patience-ms=10000",
        `--steps=${steps.length}`,
        "--first",
        ...steps,
      ];
      const { code, stdout, stderr } = await runSoak(args, dist);
      expect(stdout, stderr).toMatch(report);
      expect(code).toBe(1);
    });
    await Promise.all(runs);
  },
);

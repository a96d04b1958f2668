// The soak's second part: the real commands, while screens, askers and background processes come and go.
import { cleanUp } from "../../support/cleanup.js";
import { seededRandom } from "../seeded-random.js";
import { FAULTS } from "./judge.js";
import { Round } from "./round.js";

const STEPS_IN_A_ROUND = 40;

/** Each round has the next seed, so that one can be repeated alone. */
export async function soakCommands({ steps, first, seed, patienceMs }) {
  const counts = {};
  const faults = [];
  const questions = [];
  for (let done = 0, next = BigInt(seed); done < steps; done += STEPS_IN_A_ROUND, next++) {
    const length = Math.min(STEPS_IN_A_ROUND, steps - done);
    const before = faults.length;
    const round = new Round(seededRandom(`commands:${next}`), patienceMs);
    await round.run(length, first).catch(({ kind = "stuck", message }) => {
      const report = `--part commands --seed ${next} --steps ${length}: ${message}\n    ${round.log.join("\n    ")}`;
      faults.push({ kind, report });
    });
    // A whole run takes minutes.
    console.error(`Seed ${next}: ${faults.length > before ? faults.at(-1).report : "no fault"}`);
    questions.push(...round.questions);
    for (const [name, count] of Object.entries(round.counts)) counts[name] = (counts[name] ?? 0) + count;
    await cleanUp();
  }
  const answered = questions.filter(({ answer }) => answer !== undefined);
  const missed = questions.filter(({ answer }) => answer === undefined);
  const taken = Object.entries(counts).map(([name, count]) => `${name} ${count}`);
  const lines = [
    `${questions.length} questions: ${answered.length} answered, ${missed.length} missed ` +
      `(${missed.filter(({ draft }) => draft).length} with text)`,
    `Steps: ${taken.sort().join(", ")}`,
  ];
  for (const [kind, label] of Object.entries(FAULTS)) {
    const found = faults.filter((fault) => fault.kind === kind);
    lines.push(`${label}: ${found.length}`, ...found.map(({ report }) => `  ${report}`));
  }
  return { lines, passed: faults.length === 0 };
}

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { startPi } from "../support/pi.js";

export const fixture = (name) => fileURLToPath(new URL(`fixtures/${name}.ts`, import.meta.url));

/** pi with fixtures/neighbour.ts: `neighbour(act)` has it act, and `heard(event)` gives what it has logged. */
export async function startWithNeighbour(line, options = {}) {
  const pi = await startPi(line, { ...options, extensions: [fixture("neighbour"), ...(options.extensions ?? [])] });
  const log = join(pi.scratch.root, "heard.jsonl");
  return Object.assign(pi, {
    neighbour: (act) => pi.paste(`neighbour:${act}`),
    heard: (wanted) =>
      (existsSync(log) ? readFileSync(log, "utf8").split("\n").slice(0, -1) : [])
        .map((entry) => JSON.parse(entry))
        .filter(({ event }) => event === wanted)
        .map(({ data }) => data),
  });
}

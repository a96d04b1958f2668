import { join } from "node:path";
import { startPi } from "../support/pi.js";
import { textSoFar } from "../support/text-so-far.js";
import { fixture } from "./fixture.js";

/** pi with fixtures/other-extension.ts: `otherExtension(act)` has it act, and `heard(event)` gives what it has logged. */
export async function startWithOtherExtension(line, options = {}) {
  const pi = await startPi(line, {
    ...options,
    extensions: [fixture("other-extension"), ...(options.extensions ?? [])],
  });
  const log = join(pi.scratch.root, "heard.jsonl");
  return Object.assign(pi, {
    otherExtension: (act) => pi.paste(`other-extension:${act}`),
    heard: (wanted) =>
      textSoFar(log)
        .split("\n")
        .slice(0, -1)
        .map((entry) => JSON.parse(entry))
        .filter(({ event }) => event === wanted)
        .map(({ data }) => data),
  });
}

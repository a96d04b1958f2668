import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = Number(process.env.ASK_TEST_PATIENCE_MS ?? 30_000);

/** Resolves with the first truthy value of `probe`. `what` is a string, or a function called only on failure. */
export async function until(probe, what = `${probe}`, timeout = PATIENCE_MS) {
  // Made here, so that its stack names the line that waits.
  const failure = new Error();
  const deadline = Date.now() + timeout;
  for (let pause = 1; ; pause = Math.min(pause * 2, 20)) {
    const late = Date.now() > deadline;
    const value = await probe();
    if (value) return value;
    if (late) break;
    await sleep(pause);
  }
  failure.message = `Waited ${timeout} ms for ${typeof what === "function" ? what() : what}`;
  throw failure;
}

/** Values that arrive over time, each taken once, in order. `all` keeps the taken ones too. */
export class Arrivals {
  all = [];
  #taken = new Set();
  #what;

  constructor(what) {
    this.#what = what;
  }

  add(value) {
    this.all.push(value);
  }

  /** Those that nobody has taken yet. */
  get waiting() {
    return this.all.filter((_, index) => !this.#taken.has(index));
  }

  async next(matches = () => true, timeout = undefined) {
    const take = () => {
      const index = this.all.findIndex((value, at) => !this.#taken.has(at) && matches(value));
      if (index < 0) return undefined;
      this.#taken.add(index);
      return { value: this.all[index] };
    };
    return (await until(take, this.#what, timeout)).value;
  }
}

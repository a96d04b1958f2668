/** Keeps one result for as long as its inputs stay the same objects. */
export class Latest<T> {
  #kept: { inputs: unknown[]; result: T } | undefined;

  get(inputs: unknown[], compute: () => T): T {
    if (!this.#kept?.inputs.every((input, at) => input === inputs[at])) this.#kept = { inputs, result: compute() };
    return this.#kept.result;
  }
}

import { Latest } from "../../protocol/plain-data.ts";

const memory = new WeakMap<object, Latest<unknown>>();

/**
 * The last value made for `owner`, while its inputs are the same. A key press then costs the same however large the
 * call is, since the diff skips what is identical. Each owner serves one call site.
 */
export function memoize<Value>(owner: object, inputs: unknown[], make: () => Value): Value {
  const latest = memory.get(owner) ?? new Latest();
  memory.set(owner, latest);
  return latest.get(inputs, make) as Value;
}

const memory = new WeakMap<object, { inputs: unknown[]; value: unknown }>();

/**
 * The last value made for `owner`, while its inputs are the same. A key press then costs the same however large the
 * call is, since the diff skips what is identical. Each owner serves one call site.
 */
export function remember<Value>(owner: object, inputs: unknown[], make: () => Value): Value {
  const last = memory.get(owner);
  if (last?.inputs.every((input, index) => input === inputs[index])) return last.value as Value;
  const value = make();
  memory.set(owner, { inputs, value });
  return value;
}

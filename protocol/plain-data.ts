// Views and results are JSON values that are never changed in place. Both ends make and compare them with these.

/** An object of fields: not null, an array or a Map. */
export const isRecord = (value: unknown): value is Record<string, unknown> =>
  Object.prototype.toString.call(value) === "[object Object]";

// These read JSON from outside. A value of another shape counts as empty.
export const fieldsIn = (value: unknown): Record<string, unknown> => (isRecord(value) ? value : {});
export const recordsIn = (value: unknown): Record<string, unknown>[] =>
  Array.isArray(value) ? value.filter(isRecord) : [];
export const stringIn = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

/** The object as JSON would carry it, so that neither a comparison nor a diff sees an undefined field. */
export function defined<const Fields extends object>(fields: Fields): { -readonly [Key in keyof Fields]: Fields[Key] } {
  // Built up, since an object that has had a field deleted is slow for all who read it.
  const kept = {} as Fields;
  for (const key in fields) if (fields[key] !== undefined) kept[key] = fields[key];
  return kept;
}

/** Keeps one result for as long as its inputs stay the same objects. */
export class Latest<T> {
  #kept: { inputs: unknown[]; result: T } | undefined;

  get(inputs: unknown[], compute: () => T): T {
    if (!this.#kept?.inputs.every((input, at) => input === inputs[at])) this.#kept = { inputs, result: compute() };
    return this.#kept.result;
  }
}

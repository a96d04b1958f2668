// What `setup` wants of one value in an agent's settings, whatever the file's syntax.
import { isRecord } from "../../../protocol/plain-data.ts";

/** Undefined stands for a value that is not there. */
export interface Rule {
  /** The value as it should be. Throws if it is of a kind that would be lost. */
  wanted(current: unknown): unknown;
  /** The value without our part. */
  removed(current: unknown): unknown;
  /** Our part, for the report. */
  shown: string;
  isRemoval?: true;
}

export type SettingRule = [path: string[], Rule];

export const exactly = (value: unknown): Rule => ({
  wanted: () => value,
  removed: (current) => (current === value ? undefined : current),
  shown: JSON.stringify(value),
});

export const atLeast = (least: number): Rule => ({
  ...exactly(least),
  wanted: (current) =>
    (typeof current === "number" || typeof current === "bigint") && current >= least ? current : least,
});

/** A value that the user has chosen stays. */
export const unlessSet = (value: unknown): Rule => ({ ...exactly(value), wanted: (current) => current ?? value });

export const notOff: Rule = { ...exactly(true), wanted: (current) => (current === false ? true : current) };

/** For what an earlier `setup` may have added, and this one does not want. */
export const absent = (rule: Rule): Rule => ({ ...rule, wanted: rule.removed, isRemoval: true });

export function listIn(current: unknown = []): unknown[] {
  if (!Array.isArray(current)) throw new Error("must be a list");
  return current;
}

export const including = (...items: string[]): Rule => ({
  wanted: (current) => [...listIn(current), ...items.filter((item) => !listIn(current).includes(item))],
  removed: (current) => (Array.isArray(current) ? current.filter((item) => !items.includes(item)) : current),
  shown: items.join(", "),
});

export const valueAt = (values: unknown, path: string[]): unknown =>
  path.reduce((parent, name) => (isRecord(parent) ? parent[name] : undefined), values);

/** A copy with the value in place. Throws if that would replace something on the way to it. */
export function withValueAt(
  values: Record<string, unknown>,
  [name = "", ...rest]: string[],
  value: unknown,
  passed: string[] = [],
): Record<string, unknown> {
  const { [name]: current = {}, ...others } = values;
  const path = [...passed, name];
  if (rest.length === 0) return value === undefined ? others : { ...values, [name]: value };
  if (!isRecord(current)) throw new Error(`${path.join(".")} must hold named values`);
  return { ...values, [name]: withValueAt(current, rest, value, path) };
}

// Reads a settings file as people write it, against a schema that the build has compiled.
import { readFileSync } from "node:fs";
import { cleanLine, clip } from "../clean-text.ts";
import { decodeText, UNKNOWN_ENCODING } from "../decode-text.ts";
import { isRecord } from "../plain-data.ts";
import { codeOf, messageOf } from "../wire/errors.ts";

/** The JSON Schema of one setting. Its `description` completes "… must be". */
interface Field {
  type: string;
  default?: unknown;
  description: string;
  ignoresCase?: boolean;
  /** It may hold a password, so no warning quotes it. */
  isPrivate?: boolean;
  /** Of a group of settings. */
  properties?: Fields;
}
type Fields = Record<string, Field>;
type Values = Record<string, unknown>;

export interface SettingsFormat<Settings> {
  fields: Record<keyof Settings, Field>;
  /** Any setting may be absent. */
  isValid(settings: unknown): boolean;
}

const SWITCH_WORDS = new Map([
  ...["true", "yes", "on", "1"].map((word) => [word, true] as const),
  ...["false", "no", "off", "0"].map((word) => [word, false] as const),
]);

/** What a person meant by a value, for the schema to judge. */
function meant(value: unknown, { type, ignoresCase }: Field): unknown {
  if (type === "boolean" && typeof value !== "object")
    return SWITCH_WORDS.get(`${value}`.trim().toLowerCase()) ?? value;
  if (typeof value !== "string") return value;
  if (type === "number") return value.trim() === "" ? value : Number(value);
  return ignoresCase ? value.trim().toLowerCase() : value.trim();
}

const quoted = (value: unknown): string => clip(cleanLine(JSON.stringify(value)), 40);

const defaultsOf = (fields: Fields): Values =>
  Object.fromEntries(
    Object.entries(fields).map(([name, field]) => [
      name,
      field.properties ? defaultsOf(field.properties) : field.default,
    ]),
  );

/** The top of the file, or a group of settings in it. */
interface Group {
  fields: Fields;
  isValid(settings: Values): boolean;
  prefix: string;
  isPrivate?: boolean;
  adviceOn?(name: string): string | undefined;
}

/** Puts each sound setting in `settings`, and returns the faults of the others. */
function apply(saved: Values, settings: Values, group: Group): string[] {
  const { fields, isValid, prefix, adviceOn } = group;
  return Object.entries(saved).flatMap(([name, value]) => {
    if (name === "$schema" || value === null) return [];
    const field = Object.hasOwn(fields, name) ? fields[name] : undefined;
    if (!field) {
      const advice = adviceOn?.(name) ?? `there are ${Object.keys(fields).join(", ")}`;
      // An address that stands where a name should is as private as in its own place.
      return [`${name.includes("/") ? "an address" : quoted(prefix + name)} is not a setting (${advice})`];
    }
    const isPrivate = group.isPrivate || field.isPrivate;
    const inner = settings[name];
    if (field.properties && isRecord(value) && isRecord(inner)) {
      const isValidInside = (change: Values): boolean => isValid({ [name]: change });
      const inside = { fields: field.properties, isValid: isValidInside, prefix: `${prefix}${name}.`, isPrivate };
      return apply(value, inner, inside);
    }
    const change = { [name]: meant(value, field) };
    if (!isValid(change))
      return [`${prefix}${name} must be ${field.description}${isPrivate ? "" : `, not ${quoted(value)}`}`];
    Object.assign(settings, change);
    return [];
  });
}

/** `JSON.parse` quotes the text around a fault. */
const withoutExcerpt = (message: string): string => message.replace(/(?:, )?(?:\.\.\.)?".*not valid JSON$/s, "");

/** A faulty setting keeps its default, and the others still apply. `adviceOn` is for a name that is no setting. */
export function readSettingsFile<Settings>(
  path: string,
  format: SettingsFormat<Settings>,
  adviceOn?: Group["adviceOn"],
): { settings: Settings; warning?: string } {
  const fields: Fields = format.fields;
  const settings = defaultsOf(fields) as Settings & Values;
  try {
    const text = decodeText(readFileSync(path));
    if (text === undefined) return { settings, warning: `${path} ${UNKNOWN_ENCODING} The defaults apply.` };
    const saved: unknown = text.trim() === "" ? {} : JSON.parse(text);
    if (!isRecord(saved)) throw new Error("it must hold one object");
    const faults = apply(saved, settings, { fields, isValid: format.isValid, prefix: "", adviceOn });
    if (faults.length === 0) return { settings };
    return { settings, warning: `${path}: ${faults.join("; ")}. Defaults apply there.` };
  } catch (error) {
    if (codeOf(error) === "ENOENT") return { settings };
    const isPrivate = Object.values(fields).some((field) => field.isPrivate);
    const cause = isPrivate ? withoutExcerpt(messageOf(error)) || "it must hold one object" : messageOf(error);
    return { settings, warning: `${path} can't be read as JSON: ${cause}. The defaults apply.` };
  }
}

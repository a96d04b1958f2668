// Reads a settings file as people write it, against a schema that the build has compiled.
import { lstatSync, readFileSync } from "node:fs";
import type * as Jsonc from "jsonc-parser";
import { cleanLine, clip } from "../clean-text.ts";
import { decodeText, UNKNOWN_ENCODING } from "../decode-text.ts";
import { isRecord } from "../plain-data.ts";
import { isMissing } from "../state-folder/stored-file.ts";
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

/** Converts a value to what the person probably meant, before the schema checks it. */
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

/** The first name that an object has twice. The later value would silently replace the earlier one. */
function repeatedName({ type, children = [] }: Jsonc.Node): Jsonc.Node | undefined {
  const names = type === "object" ? children.flatMap((property) => property.children?.[0] ?? []) : [];
  const repeated = names.find(({ value }, at) => names.findIndex((name) => name.value === value) < at);
  return repeated ?? children.map(repeatedName).find(Boolean);
}

/** JSON with comments and trailing commas. Its errors name a line and never quote it, since it may hold a password. */
function parse(text: string): Values {
  // Loaded here, so that only those who have a settings file pay for it.
  const { getNodeValue, parseTree, printParseErrorCode }: typeof Jsonc = require("jsonc-parser");
  const errors: Jsonc.ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const faultAt = ({ offset }: { offset: number }, fault: string): Error =>
    new Error(`${fault} in line ${text.slice(0, offset).split(/\r\n?|\n/).length}`);
  const [error] = errors;
  // Its codes read as `CommaExpected`.
  if (error)
    throw faultAt(
      error,
      printParseErrorCode(error.error)
        .replace(/\B[A-Z]/g, " $&")
        .toLowerCase(),
    );
  if (!tree) return {};
  if (tree.type !== "object") throw new Error("it must hold one object");
  const repeated = repeatedName(tree);
  if (repeated) throw faultAt(repeated, "a name is given a second time");
  return getNodeValue(tree);
}

/** A link that leads nowhere stands for settings that can't be read. */
function isAbsent(path: string): boolean {
  try {
    return !lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    return isMissing(error);
  }
}

/**
 * A faulty setting keeps its default, and the others still apply. `fault` is a sentence that names the file and all
 * that is wrong with it. `adviceOn` is for a name that is no setting.
 */
export function readSettingsFile<Settings>(
  path: string,
  format: SettingsFormat<Settings>,
  adviceOn?: Group["adviceOn"],
): { settings: Settings; fault?: string } {
  const fields: Fields = format.fields;
  const settings = defaultsOf(fields) as Settings & Values;
  if (isAbsent(path)) return { settings };
  try {
    const text = decodeText(readFileSync(path));
    if (text === undefined) return { settings, fault: `${path} ${UNKNOWN_ENCODING}` };
    const faults = apply(parse(text), settings, { fields, isValid: format.isValid, prefix: "", adviceOn });
    return faults.length === 0 ? { settings } : { settings, fault: `${path}: ${faults.join("; ")}.` };
  } catch (error) {
    return { settings, fault: `${path} can't be read${codeOf(error) ? "" : " as JSON"}: ${messageOf(error)}.` };
  }
}

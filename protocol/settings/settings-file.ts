// Reads a settings file as people write it, against a schema that the build has compiled.
import { readFileSync } from "node:fs";
import { cleanLine, clip } from "../clean-text.ts";
import { decodeText, UNKNOWN_ENCODING } from "../decode-text.ts";
import { isRecord } from "../plain-data.ts";
import { codeOf, messageOf } from "../wire/errors.ts";

/** The JSON Schema of one setting. Its `description` completes "… must be". */
interface Field {
  type: string;
  default: unknown;
  description: string;
  ignoresCase?: boolean;
}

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
  return ignoresCase ? value.trim().toLowerCase() : value.trim();
}

const quoted = (value: unknown): string => clip(cleanLine(JSON.stringify(value)), 40);

function entriesIn(text: string): [string, unknown][] {
  const saved: unknown = text.trim() === "" ? {} : JSON.parse(text);
  if (!isRecord(saved)) throw new Error("it must hold one object");
  return Object.entries(saved).filter(([name, value]) => name !== "$schema" && value !== null);
}

/** A faulty setting keeps its default, and the others still apply. `adviceOn` is for a name that is no setting. */
export function readSettingsFile<Settings>(
  path: string,
  { fields, isValid }: SettingsFormat<Settings>,
  adviceOn: (name: string) => string | undefined = () => undefined,
): { settings: Settings; warning?: string } {
  const known = new Map<string, Field>(Object.entries(fields));
  const settings = Object.fromEntries([...known].map(([name, field]) => [name, field.default])) as Settings & object;

  /** Returns the fault, if it can't be applied. */
  function apply([name, value]: [string, unknown]): string[] {
    const field = known.get(name);
    if (!field) {
      return [`${quoted(name)} is not a setting (${adviceOn(name) ?? `there are ${[...known.keys()].join(", ")}`})`];
    }
    const change = { [name]: meant(value, field) };
    if (!isValid(change)) return [`${name} must be ${field.description}, not ${quoted(value)}`];
    Object.assign(settings, change);
    return [];
  }

  try {
    const text = decodeText(readFileSync(path));
    if (text === undefined) return { settings, warning: `${path} ${UNKNOWN_ENCODING} The defaults apply.` };
    const faults = entriesIn(text).flatMap(apply);
    if (faults.length === 0) return { settings };
    return { settings, warning: `${path}: ${faults.join("; ")}. Defaults apply there.` };
  } catch (error) {
    if (codeOf(error) === "ENOENT") return { settings };
    return { settings, warning: `${path} can't be read as JSON: ${messageOf(error)}. The defaults apply.` };
  }
}

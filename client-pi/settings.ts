import { readFileSync } from "node:fs";
import { decodeText, UNKNOWN_ENCODING } from "../client/decode-text.ts";
import { TOOL } from "../protocol/call/tool.ts";
import { cleanLine, clip } from "../protocol/clean-text.ts";
import { messageOf } from "../protocol/wire/errors.ts";

const DEFAULTS = {
  toolName: TOOL.name,
  bell: true,
  timeouts: true,
  guidance: true,
  collapseKey: "ctrl+\\",
  panel: true,
  notePrompts: true,
};
export type Settings = typeof DEFAULTS;

interface Reader<Value> {
  expects: string;
  read(value: unknown): Value | undefined;
}

const SWITCH: Reader<boolean> = {
  expects: "true or false",
  read(value) {
    const word = typeof value === "object" ? "" : String(value).trim().toLowerCase();
    if (["true", "yes", "on", "1"].includes(word)) return true;
    return ["false", "no", "off", "0"].includes(word) ? false : undefined;
  },
};

const matching = (pattern: RegExp, text: unknown): string | undefined =>
  typeof text === "string" && pattern.test(text.trim()) ? text.trim() : undefined;

/** A key that types nothing, since it must work in pi's editor too. */
const CHORD =
  /^(?:(?:shift\+)?(?:(?:ctrl|alt|super)\+(?:shift\+)?)+(?:[!-~]|space|up|down|left|right|home|end)|f(?:[1-9]|1[0-2]))$/i;

/** What terminals send for Enter, Tab, Backspace and Esc, and pi's keys to quit. */
const TAKEN = /^ctrl\+[cdhijm[]$/;

function readChord(value: unknown): string | undefined {
  const chord = matching(CHORD, value)?.toLowerCase();
  return chord && !TAKEN.test(chord) ? chord : undefined;
}

const READERS: { [Name in keyof Settings]: Reader<Settings[Name]> } = {
  toolName: { expects: "up to 64 letters, digits, _ or -", read: (value) => matching(/^[\w-]{1,64}$/, value) },
  bell: SWITCH,
  timeouts: SWITCH,
  guidance: SWITCH,
  collapseKey: { expects: 'a free key such as "alt+q" or "f2"', read: readChord },
  panel: SWITCH,
  notePrompts: SWITCH,
};

const quoted = (value: unknown): string => clip(cleanLine(JSON.stringify(value)), 40);

/** A faulty setting keeps its default. The others still apply. */
function parseSettings(text: string): { settings: Settings; faults: string[] } {
  const saved: unknown = text.trim() === "" ? {} : JSON.parse(text);
  if (typeof saved !== "object" || saved === null || Array.isArray(saved)) throw new Error("it must hold one object");
  const settings = { ...DEFAULTS };
  const faults: string[] = [];
  for (const [name, value] of Object.entries(saved)) {
    if (name === "$schema" || value === null) continue;
    const reader = Object.hasOwn(READERS, name) ? READERS[name as keyof Settings] : undefined;
    const read = reader?.read(value);
    if (read !== undefined) Object.assign(settings, { [name]: read });
    else if (reader) faults.push(`${name} must be ${reader.expects}, not ${quoted(value)}`);
    else if (/^auto/i.test(name)) faults.push(`${quoted(name)} is not a setting (use /ask-user auto on)`);
    else faults.push(`${quoted(name)} is not a setting (there are ${Object.keys(READERS).join(", ")})`);
  }
  return { settings, faults };
}

export function loadSettings(path: string): { settings: Settings; warning?: string } {
  try {
    const text = decodeText(readFileSync(path));
    if (text === undefined) return { settings: DEFAULTS, warning: `${path} ${UNKNOWN_ENCODING} The defaults apply.` };
    const { settings, faults } = parseSettings(text);
    return faults.length > 0
      ? { settings, warning: `${path}: ${faults.join("; ")}. Defaults apply there.` }
      : { settings };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return { settings: DEFAULTS };
    return { settings: DEFAULTS, warning: `${path} can't be read as JSON: ${messageOf(error)}. The defaults apply.` };
  }
}

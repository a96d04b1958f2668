import { bareLabel } from "../../protocol/call/labels.ts";
import { cleanLine } from "../../protocol/clean-text.ts";
import { plainLine } from "../../protocol/rich-text/plain-text.ts";

const SEPARATOR = /[,;\n，、；､]/g;

/** Full-width letters, digits and punctuation become their ASCII twins. */
const narrowed = (text: string): string =>
  text.replace(/[！-～]/g, (wide) => String.fromCharCode(wide.charCodeAt(0) - 0xfee0));

const spaced = (text: string): string => narrowed(text).replace(SEPARATOR, ",").replace(/\s+/g, " ").trim();

/** `1 3`, `1-3`, `2.`: all of it must be numbers of options, so that `2 replicas` and `8080` stay text. */
function numbered(part: string, count: number): number[] | undefined {
  const indices = new Set<number>();
  const words = spaced(part).replace(/ ?[-–—~〜ー−] ?/g, "-");
  for (const word of words.split(" ")) {
    const [, from, to = from] = /^(\d+)(?:-(\d+))?[.)。]?$/.exec(word) ?? [];
    const [first, last] = [Number(from), Number(to)];
    if (!(first >= 1 && first <= last && last <= count)) return undefined;
    for (let number = first; number <= last; number++) indices.add(number - 1);
  }
  return [...indices];
}

/** As written, then as a screen without styles shows it, and as one with styles does, where code has no backticks. */
function formsOf(label: string): string[] {
  const written = [...new Set([label, bareLabel(label)])];
  const plain = written.map((form) => plainLine(form));
  return [...new Set([...written, ...plain, ...plain.map((form) => form.replaceAll("`", ""))])];
}

/** The option of each key. A key that two options share names neither. */
function byKey(keysOfEach: string[][]): Map<string, number | undefined> {
  const options = new Map<string, number | undefined>();
  keysOfEach.forEach((keys, index) => {
    for (const key of new Set(keys)) if (key) options.set(key, options.has(key) ? undefined : index);
  });
  return options;
}

/** Finds the option that a text names. Markup and letter case decide only between labels that differ in nothing else. */
function labelFinder(labels: string[]): (text: string) => number | undefined {
  const keyOf = (text: string): string => spaced(text).replace(/ ?, ?/g, ",");
  const forms = labels.map((label) => formsOf(cleanLine(label)).map(keyOf));
  const written = byKey(forms.map((keys) => keys.slice(0, 1)));
  const shown = byKey(forms);
  const anyCase = byKey(forms.map((keys) => keys.map((key) => key.toLowerCase())));
  return (text) => {
    const key = keyOf(text);
    return written.get(key) ?? shown.get(key) ?? anyCase.get(key.toLowerCase());
  };
}

// Anything longer is a paste, not a list of choices.
const MAX_PARTS = 150;
const MAX_CHARACTERS = 4000;

type TypedChoices = { indices: number[]; custom?: string };

const withCustom = (indices: number[], text: string): TypedChoices =>
  text.replace(SEPARATOR, "").trim() ? { indices, custom: text.trim() } : { indices };

/**
 * Reads a multi-select's answer from a text box: numbers from 1, ranges and labels, between commas. What matches
 * nothing is `custom`, as typed. `indices` start at 0 and ascend.
 */
export function readTypedChoices(text: string, labels: string[]): TypedChoices {
  const findLabel = labelFinder(labels);
  const parts = text.split(SEPARATOR);
  if (parts.length > MAX_PARTS || text.length > MAX_CHARACTERS) return withCustom([], text);
  const separators = text.match(SEPARATOR) ?? [];
  const partCounts = new Set(labels.map((label) => label.split(SEPARATOR).length));
  const spans = [...partCounts].filter((span) => span > 1 && span <= parts.length).sort((a, b) => b - a);

  function named(texts: string[]): number[] | undefined {
    const indices = texts.map(findLabel);
    return indices.every((index) => index !== undefined) ? indices : undefined;
  }

  function choiceAt(at: number): { indices: number[]; span: number } | undefined {
    const part = parts[at] ?? "";
    const numbers = numbered(part, labels.length);
    for (const span of spans) {
      const spanned = parts.slice(at, at + span);
      if (numbers && spanned.every((each) => numbered(each, labels.length))) continue;
      const indices = spanned.length === span && named([spanned.join(",")]);
      if (indices) return { indices, span };
    }
    // The comma in `2,500 rows` separates nothing.
    const next = separators[at] === "," && /\d$/.test(part) ? (parts[at + 1] ?? "") : "";
    if (/^\d{3}(?!\d)/.test(next) && !numbered(next, labels.length) && !named([next])) return undefined;
    const indices = numbers ?? named([part]) ?? named(spaced(part).split(" "));
    return indices && { indices, span: 1 };
  }

  const picked = new Set<number>();
  let custom = "";
  let joint = "";
  for (let at = 0; at < parts.length; ) {
    const choice = choiceAt(at);
    for (const index of choice?.indices ?? []) picked.add(index);
    if (!choice && (custom || parts[at]?.trim())) {
      custom += joint + parts[at];
      joint = separators[at] ?? "";
    }
    at += choice?.span ?? 1;
  }
  const indices = [...picked].sort((a, b) => a - b);
  return withCustom(indices, indices.length > 0 ? custom : text);
}

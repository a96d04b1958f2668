import { areNumbered, labelFinder } from "../../protocol/call/naming.ts";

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

// Anything longer is a paste, not a list of choices.
const MAX_PARTS = 150;
const MAX_CHARACTERS = 4000;

type TypedChoices = { indices: number[]; custom?: string };

const withCustom = (indices: number[], text: string): TypedChoices =>
  text.replace(SEPARATOR, "").trim() ? { indices, custom: text.trim() } : { indices };

/**
 * Reads a multi-select's answer from a text box: labels between commas, and numbers and ranges if the rows have
 * numbers. What matches nothing is `custom`, as typed. `indices` start at 0 and ascend.
 */
export function readTypedChoices(text: string, labels: string[]): TypedChoices {
  const find = labelFinder(labels);
  const findLabel = (name: string): number | undefined => find(spaced(name));
  const rows = areNumbered(labels) ? labels.length : 0;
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
    const numbers = numbered(part, rows);
    for (const span of spans) {
      const spanned = parts.slice(at, at + span);
      if (numbers && spanned.every((each) => numbered(each, rows))) continue;
      const indices = spanned.length === span && named([spanned.join(",")]);
      if (indices) return { indices, span };
    }
    // The comma in `2,500 rows` separates nothing.
    const next = separators[at] === "," && /\d$/.test(part) ? (parts[at + 1] ?? "") : "";
    if (/^\d{3}(?!\d)/.test(next) && !numbered(next, rows) && !named([next])) return undefined;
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

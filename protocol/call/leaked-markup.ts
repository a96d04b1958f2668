// Many models write a call as tags. When one is mistyped, the fields after it arrive inside the string before it:
// `Commit it?</question>\n<parameter name="choices">["Commit","Cancel"]`.
import { CODE_SPAN, masked } from "./code-spans.ts";
import { isAbsent, isContainer, type Members, parsed } from "./garbled-shapes.ts";
import { folded, OUTER_NAMES, SPELLINGS } from "./spellings.ts";

const NAMESPACE = /(?:\w{1,20}:|｜\w{1,20}｜)?/.source;
const GAP = /(?:\s|\\n)*/.source;
const NAME = /([\w-]{1,40})/.source;
const CLOSING = `</${NAMESPACE}${NAME}>`;
const OPENINGS = [
  `<${NAMESPACE}parameter(?: name)?=["']?${NAME}["']?(?: [^<>]{1,40})?>`,
  `<arg_key>${NAME}</arg_key>${GAP}<arg_value>`,
  `<${NAME}>`,
];
const TAG = new RegExp(`(?:${[CLOSING, ...OPENINGS].join("|")})${GAP}`, "g");

/** The tags of the notations themselves, folded. */
const CALL_TAGS = new Set(["parameter", "argvalue", "invoke", "function", "functioncalls", "toolcall", "toolcalls"]);
const LISTS = new Set([...SPELLINGS.options, ...SPELLINGS.questions].map(folded));

/** Tags in a row that end one value, and either open the next or end the text. */
interface Boundary {
  start: number;
  end: number;
  /** As written. */
  closed: string[];
  opened?: string;
}

function boundariesIn(text: string): Boundary[] {
  const boundaries: Boundary[] = [];
  let closings: Boundary | undefined;
  for (const { 0: tag, 1: closed, 2: parameter, 3: key, 4: element, index } of text.matchAll(TAG)) {
    const row: Boundary = closings?.end === index ? closings : { start: index, end: index, closed: [] };
    const name = folded(closed ?? parameter ?? key ?? element ?? "");
    row.end += tag.length;
    closings = undefined;
    if (closed !== undefined) {
      if (!CALL_TAGS.has(name) && !OUTER_NAMES.has(name) && name !== boundaries.at(-1)?.opened) continue;
      row.closed.push(closed);
      closings = row;
    } else if (element === undefined || (row.closed.length > 0 && OUTER_NAMES.has(name))) {
      boundaries.push({ ...row, opened: name });
    }
  }
  return closings?.end === text.length ? [...boundaries, closings] : boundaries;
}

/** Tells a leak from a text about XML, whose tags come in pairs, stand among words or name no field of a call. */
function isLeak(prose: string, { start, end, closed, opened }: Boundary, names: string[]): boolean {
  const [first] = closed;
  const before = prose.slice(0, start);
  const followsWord = /\S(?<!\\n) $/.test(before.slice(-3));
  if (first === undefined) return LISTS.has(opened ?? "") && prose[end] === "[" && !followsWord;
  if (new RegExp(`<${NAMESPACE}${first}[\\s=>]`).test(before)) return false;
  if (names.some((name) => OUTER_NAMES.has(name))) return true;
  const endsCall = closed.some((name) => name === "question" || (opened === undefined && CALL_TAGS.has(folded(name))));
  return endsCall && !followsWord;
}

/** The text that was meant, and the fields that ran into it. */
function leakIn(text: string): { meant: string; fields: [name: string, value: string][] } | undefined {
  if (!text.includes("<")) return undefined;
  const prose = text.replace(CODE_SPAN, masked);
  const boundaries = boundariesIn(prose);
  const fields = boundaries.flatMap(({ end, opened }, at): [string, string][] =>
    opened === undefined ? [] : [[opened, text.slice(end, boundaries[at + 1]?.start).trimEnd()]],
  );
  const [first] = boundaries;
  const names = fields.map(([name]) => name);
  // Whole JSON leaked nothing itself. Its strings are looked at once it is parsed.
  if (!first || !isLeak(prose, first, names) || isContainer(parsed(text))) return undefined;
  return { meant: text.slice(0, first.start).trimEnd(), fields };
}

/**
 * Removes leaked markup from a text that was joined from several, so that reading the call again does not change the
 * text.
 */
export const withoutLeak = (text: string): string => leakIn(text)?.meant ?? text;

const holdsNothing = (value: unknown): boolean => isAbsent(value) || (Array.isArray(value) && value.length === 0);

/** The fields of a call or question, with leaked fields taken out of the strings. A properly sent field wins. */
export function withLeakedMembers(members: Members): Members {
  const mended = new Map(members);
  const leaked: [string, string][][] = [];
  for (const [name, member] of members) {
    const { value } = member;
    const leak = OUTER_NAMES.has(name) && typeof value === "string" && leakIn(value);
    if (!leak) continue;
    mended.set(name, { ...member, value: leak.meant });
    leaked.push(leak.fields);
  }
  for (const [name, value] of leaked.flat()) {
    const sent = mended.get(name);
    if (holdsNothing(sent?.value) && !sent?.below) mended.set(name, { value });
  }
  return mended;
}

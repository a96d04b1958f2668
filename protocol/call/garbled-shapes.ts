// Objects and lists, however they were garbled: as JSON strings, as flattened keys, or one item for a list.
import { LIMITS } from "../constants.ts";
import type { Problems } from "./problems.ts";
import { FOLDED, folded } from "./spellings.ts";

/** A value, and where the model wrote it. */
export interface Found {
  value: unknown;
  path: string;
  /** What flattened keys add below the value: `options[0].label` gives `options` the pair `[0].label`. */
  below?: [key: string, value: unknown][];
}

export const isAbsent = (value: unknown): boolean =>
  value === undefined || value === null || (typeof value === "string" && value.trim() === "");

export const isContainer = (value: unknown): value is object => typeof value === "object" && value !== null;

const JSON_START = /^(?:```[a-z]*\s*)?(?:\{\s*(?:["'\\}]|\w+\s*:|$)|\[\s*(?:[[{"'\\\]]|-?\d+\s*(?:,|\]$)|$)|"\s*[[{])/i;

/** Tells `["a"` from `[db] Which one?`. */
const looksLikeJson = (value: unknown): value is string => typeof value === "string" && JSON_START.test(value.trim());

/** Parses a string that is meant as JSON, even twice encoded or fenced. Undefined when it is broken. */
export function parsed(value: unknown): unknown {
  if (!looksLikeJson(value)) return value;
  try {
    return parsed(JSON.parse(value.trim().replace(/^```[a-z]*|```$/gi, "")));
  } catch {
    return undefined;
  }
}

/** Like `parsed`, but broken JSON is added to the problems. */
export function decoded(found: Found, problems: Problems): Found | undefined {
  const value = parsed(found.value);
  if (value !== undefined || found.value === undefined) return { ...found, value };
  problems.add(found.path, "This string is broken or cut-off JSON.", "Send the array or object itself, not a string.");
  return undefined;
}

const FIRST_SEGMENT = /^(?:\[["']?([\w-]+)["']?\]|\.?([\w -]+))(?=$|[.[])/;

/** By folded name. */
export type Members = Map<string, Omit<Found, "path">>;

/** Flattened keys are unfolded one level at a time, and only where the reader looks. */
export function membersOf({ value, below = [] }: Found): Members {
  const members: Members = new Map();
  const own = Array.isArray(value) ? value.slice(0, LIMITS.options) : value;
  if (isContainer(own)) for (const key of Object.keys(own)) addMember(members, key, Reflect.get(own, key));
  for (const [key, child] of below) addMember(members, key, child);
  return members;
}

function addMember(members: Members, key: string, child: unknown): void {
  if (child === undefined || child === null) return;
  const known = FOLDED.get(key);
  const match = known === undefined ? FIRST_SEGMENT.exec(key) : undefined;
  if (match === null) return;
  const name = known ?? folded(match?.[1] ?? match?.[2] ?? "");
  const member = members.get(name) ?? { value: undefined };
  members.set(name, member);
  if (!match || match[0] === key) member.value ??= child;
  else {
    member.below ??= [];
    member.below.push([key.slice(match[0].length), child]);
  }
}

export interface Item extends Found {
  /**
   * The index as the model counted it. It differs from the item's position if a null or a gap comes before the item.
   */
  index: number;
}

/** The items of a list, at most `limit` of them. */
export function itemsOf(list: Found, noun: string, limit: number, problems: Problems): Item[] {
  const { value, path, below } = list;
  if (isAbsent(value) && !below) return [];
  const tooMany = (cause: string): void => problems.add(path, cause, `Send at most ${limit} ${noun}.`);
  const isLong = Array.isArray(value) && value.length > limit;
  if (isLong) tooMany(`There are ${value.length} ${noun}.`);

  // The usual list, which has no keys to unfold.
  if (Array.isArray(value) && !below && !isLong) {
    const items = value.map((item, index): Item => ({ value: item, index, path: `${path}[${index}]` }));
    return items.filter((item) => item.value !== undefined && item.value !== null);
  }

  const members = [...membersOf(list)];
  const numbered = members.filter(([name]) => /^\d+$/.test(name));
  const isOneItem = numbered.length === 0 && (members.length > 0 || !isContainer(value));
  if (isOneItem) return [{ ...list, path: `${path}[0]`, index: 0 }];

  const items = numbered
    .map(([name, member]): Item => ({ ...member, index: Number(name), path: `${path}[${Number(name)}]` }))
    .sort((a, b) => a.index - b.index);
  const kept = items.filter(({ index }) => index <= limit).slice(0, limit);
  if (!isLong && kept.length < items.length) tooMany(`Index ${items.at(-1)?.index} is past the limit.`);
  return kept;
}

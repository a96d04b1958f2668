// How keys are named to the person: in the hints, in notices, and in the list of them all.
import type { View } from "../../../protocol/schemas/view.ts";
import {
  collapseKeysOf,
  type HostKeys,
  KEYS,
  type Key,
  type KeyConditions,
  keyIdsOf,
  liveActions,
  liveKeys,
  shortcutsOf,
  typingOpensEditor,
} from "./keys.ts";

const KEY_NAMES: Record<string, string> = {
  up: "↑",
  down: "↓",
  left: "←",
  right: "→",
  escape: "Esc",
  pageUp: "PgUp",
  pageDown: "PgDn",
};

/** `ctrl+x` as `Ctrl+X`. */
function keyName(id: string): string {
  if (id.length === 1) return id === " " ? "Space" : id;
  return id.replace(/\w+/g, (part) => KEY_NAMES[part] ?? part.replace(/^./, (first) => first.toUpperCase()));
}

const namesOf = (row: Key, characters: Iterable<string> = row.typed ?? ""): string[] =>
  row.isReliable?.() === false ? [] : [...keyIdsOf(row).slice(0, 1), ...characters].map(keyName);

/** The view's notice, with the keys that this user has for the actions that it names. */
export function noticeIn({ notice, noticeParts }: View): string | undefined {
  const texts = noticeParts?.map((part) => {
    if (typeof part === "string") return part;
    const key = KEYS.find(({ action }) => action === part.action);
    return key && namesOf(key)[0];
  });
  return texts?.every((text) => text !== undefined) ? texts.join("") : notice;
}

export interface Hint {
  keys: string;
  word: string;
  rank: number;
}

const TYPING_WORDS = { answer: "to answer", message: undefined, filter: "to filter", nothing: undefined };

/** A Yes or No that takes nothing else. */
export const isBareChoice = ({ typing, kind }: View): boolean => typing?.becomes === "nothing" && kind === "single";
const BARE_ACTIONS: Key["action"][] = [
  "move",
  "confirm",
  "save",
  "leave",
  "decline",
  "back",
  "offerDecline",
  "scroll",
  "list",
];

/** What typing does at this list. */
function typingHints(view: View): Hint[] {
  const { typing, editor, kind, actions } = view;
  if (typingOpensEditor(view)) return [{ keys: "Type", word: "your answer", rank: 0 }];
  if (!typing || editor || kind === "text" || !actions.decline) return [];
  const word = TYPING_WORDS[typing.becomes];
  return [
    ...(typing.isYesOrNo ? [{ keys: "y/n", word: "pick", rank: 1.2 }] : []),
    ...(word ? [{ keys: "Type", word: typing.isYesOrNo ? "your own" : word, rank: 3.85 }] : []),
  ];
}

export const collapseKeyNames = (collapseKey: string): string => collapseKeysOf(collapseKey).map(keyName).join("/");

const hideHints = ({ collapseKey }: HostKeys): Hint[] =>
  collapseKey ? [{ keys: collapseKeyNames(collapseKey), word: "hide", rank: -1 }] : [];

/** A read-only wait is answered in its agent's terminal. `g` leads there from the list, so it has no row in `KEYS`. */
const readOnlyHints = ({ readOnly, editor }: View, { lists }: HostKeys): Hint[] =>
  readOnly && lists === "always" && !editor ? [{ keys: "Esc g", word: "go to terminal", rank: 1 }] : [];

/** Keys that do the same share one hint. */
export function hintsFor(view: View, keyConditions: KeyConditions): Hint[] {
  const live = liveActions(view, keyConditions);
  const typingStarts = typingOpensEditor(view);
  const hints = new Map<string, Hint>();
  const named = new Set<string>();
  for (const row of liveKeys(live, view.editor !== undefined)) {
    if (typingStarts && ((row.action === "confirm" && live.confirm === live.select) || (row.typed && !row.binding)))
      continue;
    if (row.isSpare && !typingStarts && !view.editor) continue;
    if (row.action === "filter" && view.typing?.becomes === "filter") continue;
    if (isBareChoice(view) && !BARE_ACTIONS.includes(row.action)) continue;
    const [name, word] = [namesOf(row, shortcutsOf(row, view))[0], live[row.action]];
    if (row.rank === undefined || !name || !word || named.has(name) || (row.isSpare && hints.has(word))) continue;
    named.add(name);
    const partner = hints.get(word)?.keys;
    const keys = partner ? `${partner}/${name}`.replace("↑/↓", "↑↓") : name;
    hints.set(word, { keys, word, rank: typeof row.rank === "number" ? row.rank : row.rank(view, keyConditions) });
  }
  return [...typingHints(view), ...readOnlyHints(view, keyConditions), ...hints.values(), ...hideHints(keyConditions)];
}

const namesFor = (wanted: Key["action"]): string[] =>
  KEYS.filter(({ action }) => action === wanted).flatMap((row) => namesOf(row));

export const completionHints = (keyConditions: KeyConditions): Hint[] => [
  { keys: "↑↓", word: "move", rank: 3 },
  { keys: ["Tab", ...namesFor("confirm")].join("/"), word: "complete", rank: 1 },
  { keys: namesFor("leave").join("/"), word: "close", rank: 2 },
  ...hideHints(keyConditions),
];

export function helpHints(keyConditions: KeyConditions): Hint[] {
  return [
    ...(keyConditions.canScroll ? [{ keys: "J/K", word: "scroll", rank: 2 }] : []),
    { keys: [...namesFor("leave"), "H"].join("/"), word: "back", rank: 1 },
    ...hideHints(keyConditions),
  ];
}

export const waitingHints = (can: Partial<Record<"open" | "go" | "dismiss" | "back", boolean>>): Hint[] => [
  { keys: "↑↓", word: "move", rank: 2 },
  ...(can.open ? [{ keys: namesFor("confirm").join("/"), word: "open", rank: 1 }] : []),
  ...(can.go ? [{ keys: "g", word: "go to terminal", rank: 1.5 }] : []),
  ...(can.dismiss ? [{ keys: "Ctrl+X", word: "dismiss", rank: 1.7 }] : []),
  ...(can.back ? [{ keys: [...namesFor("leave"), "w"].join("/"), word: "back", rank: 3 }] : []),
];

/** For a list at which `g` has been typed. */
export const goHints = (): Hint[] => [
  { keys: namesFor("confirm").join("/"), word: "go to its terminal", rank: 1 },
  { keys: namesFor("leave").join("/"), word: "cancel", rank: 2 },
];

const PLACES = ["In a list", "In an editor", "Anywhere"] as const;
const [LIST, EDITOR, ANYWHERE] = PLACES;
type Meaning = [place: (typeof PLACES)[number], meaning: string];

const BACK: Meaning = [LIST, "back, then decline"];

/** Keys with one meaning share a line. */
const MEANINGS: Record<Key["action"], Meaning> = {
  move: [LIST, "move"],
  select: [LIST, "select, toggle or edit"],
  confirm: [LIST, "confirm and go on"],
  turn: [LIST, "switch question"],
  scroll: [LIST, "scroll the text"],
  note: [LIST, "note on this option"],
  explain: [LIST, "explain it (in pi)"],
  filter: [LIST, "filter the options"],
  message: [LIST, "note to the assistant"],
  clear: [LIST, "take the answer back"],
  stopExplaining: BACK,
  clearFilter: BACK,
  unzoom: BACK,
  decline: BACK,
  back: BACK,
  offerDecline: [LIST, "decline"],
  save: [EDITOR, "save"],
  breakLine: [EDITOR, "new line"],
  leave: [EDITOR, "back, keep draft"],
  zoom: [ANYWHERE, "zoom"],
  list: [ANYWHERE, "list who waits"],
  later: [ANYWHERE, "answer later"],
  editOutside: [ANYWHERE, "use your own editor"],
  attach: [ANYWHERE, "paste an image"],
  detach: [ANYWHERE, "remove the last image"],
  help: [ANYWHERE, "these keys"],
};

function meaningOf({ action, command, only }: Key, { lists }: HostKeys): Meaning {
  if (MEANINGS[action] === BACK && lists === "always") return [LIST, "back, then to the list"];
  if (command.kind === "page") return [LIST, "move by a page"];
  if (command.kind === "focus") return [LIST, "move to that row"];
  if (command.kind === "turn" && !command.wrap) return [LIST, "switch, to the ends"];
  return only === "editor" ? [EDITOR, "scroll the text"] : MEANINGS[action];
}

export interface HelpSection {
  title: string;
  entries: { keys: string; meaning: string }[];
}

export function helpSections(hostKeys: HostKeys, view: View): HelpSection[] {
  const { canZoom, lists, collapseKey } = hostKeys;
  const { omit = [], typing } = view;
  const isListed = ({ action }: Key): boolean =>
    (canZoom || action !== "zoom") &&
    (lists !== undefined || action !== "list") &&
    (lists === "always" || action !== "offerDecline") &&
    !omit.includes(action === "detach" ? "attach" : action);
  const all: [Meaning, string[]][] = [
    [[LIST, "pick Yes or No"], typing?.isYesOrNo ? ["y", "n"] : []],
    [[LIST, omit.includes("custom") ? "an option's name" : "a name, or your answer"], ["Type"]],
    ...KEYS.filter(isListed).map((row): [Meaning, string[]] => [
      meaningOf(row, hostKeys),
      namesOf(row, shortcutsOf(row, view)),
    ]),
    [[EDITOR, "complete a file"], ["@"]],
    [[ANYWHERE, "hide, and show again"], collapseKey ? collapseKeysOf(collapseKey).map(keyName) : []],
  ];
  return PLACES.map((title) => {
    const names = new Map<string, string[]>();
    for (const [[place, meaning], more] of all) {
      if (place === title && more.length > 0) names.set(meaning, [...(names.get(meaning) ?? []), ...more]);
    }
    const listed = (keys: string[]): string => [...new Set(keys)].join(" ").replace(/^1 .* 9$/, "1-9");
    return { title, entries: [...names].map(([meaning, keys]) => ({ keys: listed(keys), meaning })) };
  });
}

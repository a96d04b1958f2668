import { getKeybindings, type Keybinding, type KeyId, matchesKey } from "@mariozechner/pi-tui";
import type { Intent } from "../../../protocol/schemas/intent.ts";
import type { Actions, View } from "../../../protocol/schemas/view.ts";
import { availableActions } from "../../../protocol/view.ts";
import { typedBy } from "./keystrokes.ts";

/** What a key does: an intent for the sidecar, or something that needs the panel's own state. */
export type Command =
  Exclude<Intent, { kind: "save" }> | { kind: "save" | "breakLine" } | { kind: "page" | "scroll"; by: 1 | -1 };

/** The view's actions, and those that the sidecar knows nothing of. */
type Live = Actions & { scroll?: string; breakLine?: string };

interface Key {
  action: keyof Live;
  command: Command;
  /** One of pi's bindings, which the user may have changed. */
  binding?: Keybinding;
  key?: KeyId;
  /** Characters. An open editor keeps these for itself. */
  typed?: string;
  only?: "list" | "editor";
  /** Gives the key a hint, with the word of its action. The lowest ranks stay when the line is short. */
  rank?: number;
}

const move = (by: number): Command => ({ kind: "move", by, wrap: true });
const turn = (by: number, wrap: boolean): Command => ({ kind: "turn", by, wrap });
const sends = <Kind extends Command["kind"]>(kind: Kind): { action: Kind; command: { kind: Kind } } => ({
  action: kind,
  command: { kind },
});

/** In the order of their hints. Of two live rows for one key, the first wins. */
const KEYS: Key[] = [
  { action: "move", command: move(-1), binding: "tui.select.up", typed: "k", rank: 5 },
  { action: "move", command: move(1), binding: "tui.select.down", typed: "j", rank: 5 },
  { action: "move", command: { kind: "page", by: -1 }, binding: "tui.select.pageUp" },
  { action: "move", command: { kind: "page", by: 1 }, binding: "tui.select.pageDown" },
  ...[..."123456789"].map((typed, row): Key => ({ action: "move", command: { kind: "focus", row }, typed })),
  { ...sends("select"), typed: " ", rank: 4 },
  { ...sends("confirm"), binding: "tui.select.confirm", only: "list", rank: 1 },
  // Before `save`, because most terminals send Ctrl+J as a kind of Enter.
  { ...sends("breakLine"), key: "ctrl+j" },
  { ...sends("save"), binding: "tui.input.submit", rank: 1 },
  { ...sends("breakLine"), binding: "tui.input.newLine", rank: 4 },
  { action: "turn", command: turn(1, true), key: "tab", rank: 8 },
  { action: "turn", command: turn(-1, true), key: "shift+tab" },
  { action: "turn", command: turn(1, false), key: "right", only: "list" },
  { action: "turn", command: turn(-1, false), key: "left", only: "list" },
  { action: "scroll", command: { kind: "scroll", by: 1 }, typed: "J", rank: 3 },
  { action: "scroll", command: { kind: "scroll", by: -1 }, typed: "K", rank: 3 },
  { action: "scroll", command: { kind: "scroll", by: 1 }, binding: "tui.editor.pageDown", only: "editor", rank: 3 },
  { action: "scroll", command: { kind: "scroll", by: -1 }, binding: "tui.editor.pageUp", only: "editor" },
  { ...sends("note"), typed: "na", rank: 6 },
  { ...sends("explain"), typed: "?", rank: 7 },
  { ...sends("filter"), typed: "/", rank: 10 },
  { ...sends("message"), typed: "m", rank: 9 },
  { ...sends("clear"), key: "backspace", only: "list", rank: 12 },
  { ...sends("leave"), binding: "tui.select.cancel", rank: 2 },
  { ...sends("stopExplaining"), binding: "tui.select.cancel", rank: 2 },
  { ...sends("clearFilter"), binding: "tui.select.cancel", rank: 2 },
  { ...sends("decline"), binding: "tui.select.cancel", rank: 2 },
];
const COLLAPSE_RANK = 11;

const LIST_CHARACTERS = KEYS.flatMap(({ action, typed = "" }) =>
  ["move", "select"].includes(action) ? [...typed] : [],
);

/** Whether this could be up to `most` keys that move or select in a list. Any digit could be meant for a row. */
export const couldWorkList = (text: string, most: number): boolean =>
  text.length <= most && [...text].every((character) => /\d/.test(character) || LIST_CHARACTERS.includes(character));

/** On the empty row for the user's own answer, a character starts that answer. */
export function typingOpensEditor(view: View): boolean {
  const row = view.rows[view.cursor];
  return row?.kind === "custom" && !row.text && availableActions(view, row).select !== undefined;
}

export function liveActions(view: View, canScroll: boolean): Live {
  const actions = availableActions(view, view.rows[view.cursor]);
  if (view.editor?.field === "filter") return actions;
  return { ...actions, scroll: canScroll ? "scroll" : undefined, breakLine: view.editor && "new line" };
}

const worksIn = (editing: boolean, { only, binding, key }: Key): boolean =>
  editing ? only !== "list" && (binding ?? key) !== undefined : only !== "editor";

const liveKeys = (live: Live, editing: boolean): Key[] =>
  KEYS.filter((row) => live[row.action] !== undefined && worksIn(editing, row));

export function commandFor(data: string, live: Live, editing: boolean): Command | undefined {
  // NFKC turns what an IME types, such as full-width digits, into the key's own character.
  const character = typedBy(data)?.normalize("NFKC");
  if (editing && character !== undefined && !getKeybindings().matches(data, "tui.input.submit")) return undefined;
  const isPressed = ({ binding, key, typed }: Key): boolean =>
    (binding !== undefined && getKeybindings().matches(data, binding)) ||
    (key !== undefined && matchesKey(data, key)) ||
    (character?.length === 1 && typed?.includes(character) === true);
  return liveKeys(live, editing).find(isPressed)?.command;
}

const KEY_NAMES: Record<string, string> = { up: "↑", down: "↓", escape: "Esc", pageUp: "PgUp", pageDown: "PgDn" };

/** `ctrl+x` as `Ctrl+X`. */
export const keyName = (id: string): string =>
  id.length === 1 ? id : id.replace(/\w+/g, (part) => KEY_NAMES[part] ?? part.replace(/^./, (c) => c.toUpperCase()));

function nameOf({ binding, key, typed }: Key): string | undefined {
  const id = (binding && getKeybindings().getKeys(binding)[0]) ?? key ?? typed?.[0];
  return id === " " ? "Space" : id && keyName(id);
}

/** The view's notice, with the keys that this user has for the actions that it names. */
export function noticeIn({ notice, noticeParts }: View): string | undefined {
  const texts = noticeParts?.map((part) => {
    if (typeof part === "string") return part;
    const key = KEYS.find(({ action }) => action === part.action);
    return key && nameOf(key);
  });
  return texts?.every((text) => text !== undefined) ? texts.join("") : notice;
}

export interface Hint {
  keys: string;
  word: string;
  rank: number;
}

const TYPING_HINT: Hint = { keys: "Type", word: "your answer", rank: 0 };

/** Keys that do the same share one hint. */
export function hintsFor(view: View, canScroll: boolean, collapseKey: string | undefined): Hint[] {
  const live = liveActions(view, canScroll);
  const typingStarts = typingOpensEditor(view);
  const hints = new Map<string, Hint>(typingStarts ? [["typing", TYPING_HINT]] : []);
  const named = new Set<string>();
  for (const row of liveKeys(live, view.editor !== undefined)) {
    if (typingStarts && (row.action === "confirm" || (row.typed && !row.binding))) continue;
    const [name, word] = [nameOf(row), live[row.action]];
    if (row.rank === undefined || !name || !word || named.has(name)) continue;
    named.add(name);
    const partner = hints.get(word)?.keys;
    const keys = partner ? `${partner}/${name}`.replace("↑/↓", "↑↓") : name;
    hints.set(word, { keys, word, rank: row.rank });
  }
  if (collapseKey) hints.set("hide", { keys: keyName(collapseKey), word: "hide", rank: COLLAPSE_RANK });
  return [...hints.values()];
}

// Every key of the panel, and what it does.
import { getKeybindings, isKittyProtocolActive, type Keybinding, type KeyId, matchesKey } from "@mariozechner/pi-tui";
import type { Intent } from "../../../protocol/schemas/intent.ts";
import type { Actions, View } from "../../../protocol/schemas/view.ts";
import { availableActions } from "../../../protocol/view.ts";
import { typedBy } from "./keystrokes.ts";

/** The actions that the sidecar knows nothing of. */
type OwnAction = "breakLine" | "editOutside" | "zoom" | "help" | "list";

/** What a key does: an intent for the sidecar, or something that needs the panel's own state. */
export type Command =
  | Exclude<Intent, { kind: "save" | "detach" }>
  | { kind: OwnAction | "save" | "attach" | "detach" }
  | { kind: "page" | "scroll"; by: 1 | -1 };

type Live = Actions & Partial<Record<OwnAction | "scroll" | "unzoom" | "back" | "offerDecline", string>>;

/** What the host adds. */
export interface HostKeys {
  /** If this is absent, the panel can't be collapsed. */
  collapseKey?: string;
  canZoom?: boolean;
  /** When there is a list of what waits to go to. */
  lists?: "always" | "withOthers";
}

export interface KeyConditions extends HostKeys {
  canScroll: boolean;
  isZoomed: boolean;
}

export interface Key {
  action: keyof Live;
  command: Command;
  /** One of pi's bindings, which the user may have changed. Where the host does not define it, `key` stands in. */
  binding?: Keybinding;
  key?: KeyId;
  /** Characters. An open editor keeps these for itself. */
  typed?: string;
  only?: "list" | "editor";
  /** Gives the key a hint, with the word of its action. The lowest ranks stay when the line is short. */
  rank?: number | ((view: View, keyConditions: KeyConditions) => number);
  /** The key gets a hint only where typing is text, and only if no earlier key of its action has a hint. */
  isSpare?: boolean;
  /** False where the terminal may send something else for this key. No hint and no list of keys names it there. */
  isReliable?(): boolean;
}

/** By default, most of a Mac's terminals type a character for Option and a letter. iTerm2 is also known through ssh. */
const sendsAlt = (): boolean => process.platform !== "darwin" && process.env.LC_TERMINAL !== "iTerm2";

const move = (by: number): Command => ({ kind: "move", by, wrap: true });
const turn = (by: number, wrap: boolean): Command => ({ kind: "turn", by, wrap });
const does = <Kind extends Command["kind"]>(kind: Kind): { action: Kind; command: { kind: Kind } } => ({
  action: kind,
  command: { kind },
});
const zoomRank: Key["rank"] = (_, { canScroll, isZoomed }) => (canScroll || isZoomed ? 3.5 : 13);

const listRank: Key["rank"] = ({ waiting }) => (waiting > 0 ? 1.9 : 14);

/** In the order of their hints. Of two live rows for one key, the first wins. */
export const KEYS: Key[] = [
  { action: "move", command: move(-1), binding: "tui.select.up", typed: "k", rank: 5 },
  { action: "move", command: move(1), binding: "tui.select.down", typed: "j", rank: 5 },
  { action: "move", command: { kind: "page", by: -1 }, binding: "tui.select.pageUp" },
  { action: "move", command: { kind: "page", by: 1 }, binding: "tui.select.pageDown" },
  ...[..."123456789"].map((typed, row): Key => ({ action: "move", command: { kind: "focus", row }, typed })),
  { ...does("select"), typed: " ", rank: ({ kind }) => (kind === "multi" ? 1.5 : kind === "single" ? 6.5 : 4) },
  { ...does("confirm"), binding: "tui.select.confirm", only: "list", rank: 1 },
  // Before `save`, because most terminals send Ctrl+J as a kind of Enter.
  { ...does("breakLine"), key: "ctrl+j" },
  { ...does("save"), binding: "tui.input.submit", rank: 1 },
  // Without kitty's protocol, many terminals send Shift+Enter as Enter, which may submit.
  { ...does("breakLine"), binding: "tui.input.newLine", rank: 4, isReliable: isKittyProtocolActive },
  { ...does("breakLine"), key: "ctrl+j", rank: 4, isSpare: true },
  { action: "turn", command: turn(1, true), key: "tab", rank: ({ editor }) => (editor ? 3 : 3.8) },
  { action: "turn", command: turn(-1, true), key: "shift+tab" },
  { action: "turn", command: turn(1, false), key: "right", only: "list" },
  { action: "turn", command: turn(-1, false), key: "left", only: "list" },
  { action: "scroll", command: { kind: "scroll", by: 1 }, typed: "J", rank: 3 },
  { action: "scroll", command: { kind: "scroll", by: -1 }, typed: "K", rank: 3 },
  { action: "scroll", command: { kind: "scroll", by: 1 }, binding: "tui.editor.pageDown", only: "editor", rank: 3 },
  { action: "scroll", command: { kind: "scroll", by: -1 }, binding: "tui.editor.pageUp", only: "editor" },
  { ...does("zoom"), typed: "z", rank: zoomRank },
  { ...does("zoom"), key: "alt+z", rank: 13, isSpare: true, isReliable: sendsAlt },
  { ...does("zoom"), key: "f5", rank: 13, isSpare: true },
  { ...does("list"), typed: "w", rank: listRank },
  { ...does("list"), key: "alt+w", rank: listRank, isSpare: true, isReliable: sendsAlt },
  { ...does("list"), key: "f3", rank: listRank, isSpare: true },
  // A plain `l` works too. Otherwise, after a missed Shift, the Enter that follows would choose a row.
  { ...does("later"), typed: "Ll", rank: 3.9 },
  { ...does("later"), key: "alt+l", rank: 4.2, isSpare: true, isReliable: sendsAlt },
  { ...does("later"), key: "f4", rank: 4.2, isSpare: true },
  { ...does("note"), typed: "na", rank: 6 },
  { ...does("explain"), typed: "?", rank: 7 },
  { ...does("filter"), typed: "/", rank: 10 },
  { ...does("message"), typed: "m", rank: 9 },
  { ...does("editOutside"), binding: "app.editor.external" as Keybinding, key: "ctrl+g", rank: 4.5, isSpare: true },
  { ...does("attach"), binding: "app.clipboard.pasteImage" as Keybinding, key: "ctrl+v", rank: 6, isSpare: true },
  { ...does("detach"), key: "ctrl+x", rank: 2.2 },
  { ...does("clear"), key: "backspace", only: "list", rank: 12 },
  { ...does("leave"), binding: "tui.select.cancel", rank: 2 },
  { ...does("stopExplaining"), binding: "tui.select.cancel", rank: 2 },
  { ...does("clearFilter"), binding: "tui.select.cancel", rank: 2 },
  // Esc is how people leave whatever fills the screen, and that must not decline.
  { action: "unzoom", command: { kind: "zoom" }, binding: "tui.select.cancel", rank: 2 },
  // In the inbox it is how people leave a row that they have opened.
  { action: "back", command: { kind: "list" }, binding: "tui.select.cancel", rank: 2 },
  { ...does("decline"), binding: "tui.select.cancel", rank: 2 },
  { action: "offerDecline", command: { kind: "decline", offered: true }, typed: "D", rank: 4.4 },
  // The list of keys leads to every other key, so its hint outranks the hint for Esc.
  { ...does("help"), typed: "H", rank: 1.8 },
  { ...does("help"), key: "f1", rank: 2.5, isSpare: true },
];

/** For keyboards on which the usual key can't be pressed. */
const SPARE_COLLAPSE_KEY = "f2";

export const collapseKeysOf = (collapseKey: string): string[] => [...new Set([SPARE_COLLAPSE_KEY, collapseKey])];

export const isCollapseKey = (data: string, collapseKey: string): boolean =>
  matchesKey(data, collapseKey as KeyId) || matchesKey(data, SPARE_COLLAPSE_KEY);

/** Enter on a lone question or in Review may send the questionnaire. */
export const isLastStep = ({ tabs, page }: View): boolean => page === tabs.length - 1;

/** On an empty row that asks for the user's own words, a character starts them. */
export function typingOpensEditor(view: View): boolean {
  const row = view.rows[view.cursor];
  const asksForWords = row?.kind === "custom" ? !row.text : row?.wantsNote === true;
  return asksForWords && editorOpener(view) !== undefined;
}

/** The intent that opens the editor for what the person would write at the cursor. */
export function editorOpener(view: View): Intent | undefined {
  const row = view.rows[view.cursor];
  const { select, note } = availableActions(view, row);
  if (row && ["custom", "chat", "message"].includes(row.kind)) return select ? { kind: "select" } : undefined;
  return note ? { kind: "note" } : undefined;
}

export function liveActions(view: View, { canScroll, canZoom, isZoomed, lists }: KeyConditions): Live {
  const { editor } = view;
  const actions = availableActions(view, view.rows[view.cursor]);
  if (editor?.field === "filter") return actions;
  const { decline } = actions;
  return {
    ...actions,
    ...(decline && lists === "always" && { decline: undefined, back: "list", offerDecline: decline }),
    scroll: canScroll ? "scroll" : undefined,
    breakLine: editor && "new line",
    editOutside: (editor ? !editor.secret : editorOpener(view)) ? "editor" : undefined,
    zoom: canZoom ? (isZoomed ? "unzoom" : "zoom") : undefined,
    unzoom: isZoomed ? "unzoom" : undefined,
    list: lists === "always" || (lists && view.waiting > 0) ? "who waits" : undefined,
    help: "keys",
  };
}

/** While the keys are listed, those that would move scroll, and those that would decide only close the list. */
export const LIVE_IN_HELP: Live = { move: "", scroll: "", select: "", confirm: "", leave: "", help: "" };

export const LIVE_IN_WAITING: Live = { move: "", confirm: "", leave: "", list: "" };

const worksIn = (editing: boolean, { only, binding, key }: Key): boolean =>
  editing ? only !== "list" && (binding ?? key) !== undefined : only !== "editor";

/** The key's characters, without those that are answers in this view. */
export const shortcutsOf = ({ typed = "" }: Key, { typing }: View): string[] =>
  [...typed].filter((character) => isShortcutIn(typing, character));

/** `j` and `k` always move. */
export const isShortcutIn = (typing: View["typing"], character: string): boolean =>
  /^[jk]$/.test(character) || !typing?.answerKeys.includes(character.normalize("NFKC").toLowerCase());

export const liveKeys = (live: Live, editing: boolean): Key[] =>
  KEYS.filter((row) => live[row.action] !== undefined && worksIn(editing, row));

/** The keys that this user has for a row, apart from its characters. */
export function keyIdsOf({ binding, key }: Key): KeyId[] {
  const keybindings = getKeybindings();
  return binding && keybindings.getDefinition(binding) ? keybindings.getKeys(binding) : key ? [key] : [];
}

export function commandFor(data: string, live: Live, editing: boolean): Command | undefined {
  // NFKC turns what an IME types, such as full-width digits, into the key's own character.
  const character = typedBy(data)?.normalize("NFKC");
  if (editing && character !== undefined && !getKeybindings().matches(data, "tui.input.submit")) return undefined;
  const isPressed = (row: Key): boolean =>
    keyIdsOf(row).some((id) => matchesKey(data, id)) ||
    (character?.length === 1 && row.typed?.includes(character) === true);
  return liveKeys(live, editing).find(isPressed)?.command;
}

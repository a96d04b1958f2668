// The sidecar's dialogs, for a host that can only offer a list of strings and an empty text box.
import { cleanLine, clip, paragraphs } from "../protocol/clean-text.ts";
import { withoutLastTime } from "../protocol/result/waiting-words.ts";
import type { InputDialog, InputReply, SelectDialog, SelectReply } from "../protocol/schemas/dialog.ts";

const CLEAR = "-";
/** A label of this length is whole on any row. */
const SHORT = 30;
/** A longer list may scroll, so that the text above it has room. */
const LIST_ROWS = 9;

/** A dialog that is dismissed resolves with nothing. */
export interface PlainUi {
  /** Who replies, for the error about a reply that makes no sense. */
  name: string;
  select(title: string, options: string[]): Promise<unknown>;
  input(title: string, placeholder: string | undefined): Promise<unknown>;
  /** Whether a dialog with these lines fits the screen. */
  fits(text: string): boolean;
  /** Puts text where it can be scrolled to, for as long as the dialog is open. */
  showAbove(text: string): void;
}

/**
 * A terminal cuts a tall dialog off, options and all. So `whole` is shown apart, and the dialog keeps what it has room
 * for of `brief`, beside `rows` rows of options or of the box.
 */
function shortHeading(ui: PlainUi, title: string, whole: string, brief: string[], rows: number): string {
  if (!whole) return title;
  ui.showAbove(whole);
  const below = "\n-".repeat(rows);
  const add = (kept: string, part: string): string => (ui.fits(`${kept}\n${part}${below}`) ? `${kept}\n${part}` : kept);
  return brief.reduce(add, `${title} (more above)`);
}

const inFull = ({ label, description, preview }: SelectDialog["items"][number]): string =>
  [label, ...[description, preview].flatMap((text) => text?.replace(/^/gm, "   ") ?? [])].join("\n");

function listHeading(ui: PlainUi, dialog: SelectDialog, options: string[]): string {
  const { title, body, brief = [], items } = dialog;
  const whole = paragraphs(title, body, ...items.map(({ label, preview }) => preview && `${label}:\n${preview}`));
  if (ui.fits([whole, ...options.map((option) => `→ ${option}`)].join("\n"))) return whole;
  if (dialog.lastTime) return listHeading(ui, withoutLastTime(dialog), options);
  // Only options have a number. The other rows repeat the body, or open the text that they show.
  const detailed = items.filter(
    ({ number, label, description, preview }) => number && (description || preview || label.length > SHORT),
  );
  const rows = Math.min(items.length, LIST_ROWS);
  return shortHeading(ui, title, paragraphs(body, detailed.map(inFull).join("\n")), brief, rows);
}

export async function select(ui: PlainUi, dialog: SelectDialog): Promise<SelectReply> {
  const options = dialog.items.map(({ label, description }) =>
    description ? `${label} — ${cleanLine(description)}` : label,
  );
  const picked = await ui.select(listHeading(ui, dialog, options), options);
  if (picked === undefined) return null;
  const index = options.indexOf(picked as string);
  if (index < 0) throw new Error(`${ui.name} replied ${JSON.stringify(picked)}, which is none of the options.`);
  return { indices: [index] };
}

const keeping = (value: string): string => `Now: ${value}\nLeave it empty to keep that, or type ${CLEAR} to clear it.`;

function boxHeading(ui: PlainUi, dialog: InputDialog): string {
  const { title, body, brief = [], placeholder, value } = dialog;
  // pi's own box drops the placeholder.
  const example = placeholder && `For example: ${placeholder}`;
  const rest = paragraphs(body, example, value && keeping(value));
  if (ui.fits(`${paragraphs(title, rest)}\n>`)) return paragraphs(title, rest);
  if (dialog.lastTime) return boxHeading(ui, withoutLastTime(dialog));
  const now = value && keeping(clip(cleanLine(value), 2 * SHORT));
  const parts = [now, ...brief, example].flatMap((part) => part || []);
  return shortHeading(ui, title, rest, parts, 1);
}

/** The box can't start with text in it, so an empty reply keeps what was there. */
export async function input(ui: PlainUi, dialog: InputDialog): Promise<InputReply> {
  const { placeholder, value } = dialog;
  const text = await ui.input(boxHeading(ui, dialog), placeholder);
  if (text === undefined) return null;
  if (typeof text !== "string") throw new Error(`${ui.name} replied ${JSON.stringify(text)}, which is not text.`);
  if (!value) return { text };
  return { text: text.trim() === CLEAR ? "" : text.trim() === "" ? value : text };
}

// A dialog's buttons, and what a tap on each means. Pure.
import { clip } from "../../../protocol/clean-text.ts";
import type { InputReply, SelectDialog, SelectReply } from "../../../protocol/schemas/dialog.ts";
import { digest } from "../../../protocol/state-folder/folders.ts";
import type { Button } from "../bot-api.ts";
import type { ChatDialog } from "./dialog-link.ts";

/** Telegram takes 100 buttons, but a phone has no room for more than this beside their question. */
export const PAGE_ITEMS = 20;
const BUTTON_CHARACTERS = 60;
/** Two buttons share a row if neither is longer. */
const HALF_ROW_CHARACTERS = 16;

type Item = SelectDialog["items"][number];

export type Buttons = Button[][];

/** The buttons of a text box, which has no items. */
const BOX_LABELS = { keep: "Keep this text", clear: "Remove this text", back: "Back" };

const ACTIONS = ["pick", "check", "uncheck", "page", "show", "keep", "clear", "back"] as const;

/** All that a button carries, in under 64 bytes. */
export interface ButtonData {
  action: (typeof ACTIONS)[number];
  /** Stands for the questionnaire's id. */
  tag: string;
  step?: string;
  /** Of an item. For `page`, of the first item on that page. */
  index?: number;
}

export const tagOf = (id: string): string => digest(id).slice(0, 16);

export const buttonFor = (label: string, { action, tag, step = "", index = 0 }: ButtonData): Button => ({
  text: clip(label, BUTTON_CHARACTERS),
  data: [action, tag, step, index].join(":"),
});

export function pressIn(data: string): ButtonData | undefined {
  const [name, tag = "", step, index] = data.split(":");
  const action = ACTIONS.find((known) => known === name);
  return action && { action, tag, step, index: Number(index) };
}

export const isOption = ({ number }: Item): boolean => number !== undefined;

/** A model may give an option this label too. */
export const isSubmit = (item: Item): boolean => item.label === "Submit" && !isOption(item);

/** A multi-select's buttons change while its text stays, so what depends on the checks must be on a button. */
export const hasDescriptionOnButton = ({ items, typing }: SelectDialog, item: Item): boolean =>
  typing?.toggles === true && !isOption(item) && item !== items[typing.ownAnswer ?? -1];

function inRows(buttons: Button[]): Buttons {
  const rows: Buttons = [];
  for (const button of buttons) {
    const last = rows.at(-1);
    const isShared = last?.length === 1 && [...last, button].every(({ text }) => text.length <= HALF_ROW_CHARACTERS);
    if (isShared) last.push(button);
    else rows.push([button]);
  }
  return rows;
}

/** Of many items, it has the page with the item at `index`. */
export function buttonsOf(id: string, dialog: ChatDialog, index = 0): Buttons {
  const place = { tag: tagOf(id), step: dialog.step };
  if (!("items" in dialog)) {
    const actions = dialog.value ? (["keep", "clear", "back"] as const) : (["back"] as const);
    return inRows(actions.map((action) => buttonFor(BOX_LABELS[action], { action, ...place })));
  }
  const { items, typing } = dialog;
  const buttons = items.map((item, index) => {
    const { label, description, selected } = item;
    if (typing?.toggles && isOption(item))
      return buttonFor(label, { action: selected ? "uncheck" : "check", ...place, index });
    const more = description && hasDescriptionOnButton(dialog, item) ? ` · ${description}` : "";
    return buttonFor(`${selected ? "✓ " : ""}${label}${more}`, { action: "pick", ...place, index });
  });
  // Options come first, and so does Submit. Each has a row to itself, and the items after them are on every page.
  const ownRows = items.filter((item) => isOption(item) || isSubmit(item)).length;
  const paged = items.length - ownRows > 2 * PAGE_ITEMS ? items.length : ownRows;
  const start = index < paged ? index - (index % PAGE_ITEMS) : 0;
  const range = (from: number): string => `${from + 1}–${Math.min(from + PAGE_ITEMS, paged)} of ${paged}`;
  const turns = [start - PAGE_ITEMS, start + PAGE_ITEMS]
    .filter((from) => from >= 0 && from < paged)
    .map((from) =>
      buttonFor(from < start ? `‹ ${range(from)}` : `${range(from)} ›`, { action: "page", ...place, index: from }),
    );
  const page = buttons.slice(start, Math.min(start + PAGE_ITEMS, paged)).map((button) => [button]);
  return [...page, ...(turns.length > 0 ? [turns] : []), ...inRows(buttons.slice(paged))];
}

export type DialogReply = SelectReply | InputReply;

/** Undefined if the press leaves the dialog as it is, as the second tap on one box does. */
export function replyTo(dialog: ChatDialog, { action, index = 0 }: ButtonData): DialogReply | undefined {
  if (!("items" in dialog)) return action === "back" ? null : { text: (action === "keep" && dialog.value) || "" };
  const item = dialog.items[index];
  const changes = action === "pick" || action === (item?.selected ? "uncheck" : "check");
  return item && changes ? { indices: [index] } : undefined;
}

/** What the person chose by this press, in words. */
export function choiceIn(dialog: ChatDialog, { action, index = 0 }: ButtonData): string {
  if (!("items" in dialog)) return BOX_LABELS[action === "keep" || action === "clear" ? action : "back"];
  const { label = "" } = dialog.items[index] ?? {};
  const checked = dialog.items.filter((item) => dialog.typing?.toggles && item.selected);
  const labels = checked.map((item) => item.label.replace("[x] ", ""));
  return label === "Done" && labels.length > 0 ? labels.join(", ") : label;
}

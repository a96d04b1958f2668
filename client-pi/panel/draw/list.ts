import type { View } from "../../../protocol/schemas/view.ts";
import type { FieldLines } from "../input/text-field.ts";
import { spaces } from "./columns.ts";
import { aroundCursor } from "./field.ts";
import type { Page } from "./page.ts";
import { FOOTER_FROM, withArrows } from "./pane.ts";
import { indentOf } from "./row.ts";
import { type Line, lineOf } from "./zones.ts";

/** One line of the list. A dense row is drawn only when it is in view. */
interface Slot {
  index: number;
  text?: string;
}

function slotsOf(view: View, page: Page, field: string[] | undefined): Slot[] {
  return view.rows.flatMap((row, index): Slot[] => {
    const focused = index === view.cursor;
    const isEdited = field !== undefined && row.id === view.editor?.row;
    // The editor takes the place of the text that it edits.
    const hidden = view.editor?.field === "note" ? "note" : view.editor?.field === "explain" ? undefined : "text";
    const shown = isEdited && hidden ? { ...row, [hidden]: undefined } : row;
    if (!page.isRoomy && !isEdited) return [{ index }];
    return [...page.rowLines(shown, focused), ...(isEdited ? field : [])].map((text) => ({ index, text }));
  });
}

export const listHeight = (view: View, page: Page, field: FieldLines | undefined): number =>
  page.isRoomy ? slotsOf(view, page, field?.lines).length : view.rows.length + (field?.lines.length ?? 0);

/** The rows, scrolled no further than it takes to keep the cursor in view. */
export class List {
  isCut = false;
  rowsInView = 1;
  #top = 0;

  draw(view: View, page: Page, field: FieldLines | undefined, height: number): Line[] {
    const { theme } = page.style;
    this.isCut = listHeight(view, page, field) > height;
    const hasFooter = this.isCut && height >= FOOTER_FROM;
    const room = hasFooter ? height - 1 : height;
    const slots = slotsOf(view, page, field && aroundCursor(field, Math.max(1, room - 1)));

    const active = field ? view.rows.findIndex((row) => row.id === view.editor?.row) : view.cursor;
    const first = slots.findIndex(({ index }) => index === active);
    const end = slots.findLastIndex(({ index }) => index === active) + 1;
    // Of a row taller than the list, the editor at its end or else its start.
    const top = field
      ? Math.max(end - room, Math.min(this.#top, first))
      : Math.min(first, Math.max(this.#top, end - room));
    this.#top = Math.max(0, Math.min(top, slots.length - room));

    const visible = slots.slice(this.#top, this.#top + room);
    const [above, last] = [visible[0]?.index ?? 0, visible.at(-1)?.index ?? 0];
    const below = view.rows.length - 1 - last;
    this.rowsInView = last - above + 1;
    const rows = visible.flatMap(({ index }) => view.rows[index] ?? []);
    let texts = rows.map((row, at) => visible[at]?.text ?? page.rowLines(row, row === view.rows[view.cursor]).join(""));
    if (!hasFooter) texts = withArrows(texts, page.listWidth, above > 0, below > 0, theme);
    const lines = rows.map(({ id }, at) => lineOf(texts[at] ?? "", { kind: "row", id }));
    if (!hasFooter) return lines;
    const counts = [below > 0 && `↓ ${below} more`, above > 0 && `↑ ${above} more`].filter(Boolean);
    return [...lines, { text: spaces(indentOf(page.style)) + theme.fg("dim", counts.join(" · ")) }];
  }
}

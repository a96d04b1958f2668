import type { Editor, Row, View } from "../../../protocol/schemas/view.ts";
import type { FieldLines } from "../input/text-field.ts";
import { spaces } from "./columns.ts";
import { aroundCursor } from "./field.ts";
import { type Line, lineOf } from "./mouse-zones.ts";
import type { PageDrawing } from "./page.ts";
import { FOOTER_FROM, withArrows } from "./pane.ts";
import { indentOf } from "./row.ts";

/** One line of the list. A dense row has no text until it is in view. */
interface Slot {
  row: Row;
  index: number;
  text?: string;
}

/** The editor takes the place of the text that it edits. */
function whileEdited(row: Row, { field }: Editor): Row {
  if (field === "explain") return row;
  return field === "note" ? { ...row, note: undefined } : { ...row, text: undefined };
}

function slotsOf({ rows, cursor, editor }: View, { arrangement }: PageDrawing, field: string[] | undefined): Slot[] {
  return rows.flatMap((row, index): Slot[] => {
    const isEdited = field && editor && row.id === editor.row;
    if (arrangement.measures.rows === "dense" && !isEdited) return [{ row, index }];
    const lines = arrangement.lines(isEdited ? whileEdited(row, editor) : row, index === cursor).slice(0, Infinity);
    return [...lines, ...(isEdited ? field : [])].map((text) => ({ row, index, text }));
  });
}

export const listHeight = (view: View, page: PageDrawing, field: FieldLines | undefined): number =>
  page.arrangement.measures.rows === "roomy"
    ? slotsOf(view, page, field?.lines).length
    : view.rows.length + (field?.lines.length ?? 0);

/** The rows, scrolled no further than it takes to keep the cursor in view. */
export class List {
  isCut = false;
  rowsInView = 1;
  #top = 0;

  draw(view: View, page: PageDrawing, field: FieldLines | undefined, height: number): Line[] {
    const { arrangement, style } = page;
    this.isCut = listHeight(view, page, field) > height;
    const hasFooter = this.isCut && height >= FOOTER_FROM;
    const room = hasFooter ? height - 1 : height;
    const slots = slotsOf(view, page, field && aroundCursor(field, Math.max(1, room - 1)));

    const isActive = ({ row, index }: Slot): boolean => (field ? row.id === view.editor?.row : index === view.cursor);
    const [startAtTop, endAtBottom] = [slots.findIndex(isActive), slots.findLastIndex(isActive) + 1 - room];
    // Of a row taller than the list, the editor at its end stays in view, or else its start.
    const top = field
      ? Math.max(endAtBottom, Math.min(this.#top, startAtTop))
      : Math.min(startAtTop, Math.max(this.#top, endAtBottom));
    this.#top = Math.max(0, Math.min(top, slots.length - room));

    const visible = slots.slice(this.#top, this.#top + room);
    const above = visible[0]?.index ?? 0;
    const below = view.rows.length - 1 - (visible.at(-1)?.index ?? 0);
    this.rowsInView = view.rows.length - above - below;
    let texts = visible.flatMap(
      ({ row, index, text }) => text ?? arrangement.lines(row, index === view.cursor).slice(0, 1),
    );
    if (!hasFooter) texts = withArrows(texts, arrangement.measures.listWidth, above > 0, below > 0, style.theme);
    const lines = visible.map(({ row }, at) => lineOf(texts[at] ?? "", { kind: "row", id: row.id }));
    if (!hasFooter) return lines;
    const counts = [below > 0 && `↓ ${below} more`, above > 0 && `↑ ${above} more`].filter(Boolean);
    return [...lines, { text: spaces(indentOf(style)) + style.theme.fg("dim", counts.join(" · ")) }];
  }
}

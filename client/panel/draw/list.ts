import type { Editor, Row, View } from "../../../protocol/schemas/view.ts";
import type { FieldLines } from "../writing/text-field.ts";
import { spaces } from "./columns.ts";
import { aroundCursor } from "./field.ts";
import { type Line, lineOf } from "./mouse-zones.ts";
import type { PageDrawing } from "./page.ts";
import { withArrows } from "./pane.ts";
import { boxRow, indentOf, isTextBox } from "./row.ts";
import { BORDER_LINES } from "./text-box.ts";

/** From this height, the rows that are out of view are counted on a line of their own. */
const FOOTER_FROM = 7;

/** One line of the list. A dense row has no text until it is in view. */
interface Slot {
  row: Row;
  index: number;
  text?: string;
}

export const editsInBox = ({ kind, editor }: View): boolean => kind === "text" && editor?.field === "custom";

/** The editor takes the place of the text that it edits. */
function whileEdited(row: Row, { field, phrase, earlier }: Editor): Row {
  if (field === "explain" || (phrase && !earlier)) return row;
  return field === "note" ? { ...row, note: undefined } : { ...row, text: undefined };
}

function slotsOf(
  view: View,
  { arrangement, style }: PageDrawing,
  field: string[] | undefined,
  hasBorders = true,
): Slot[] {
  const { rows, cursor, editor } = view;
  return rows.flatMap((row, index): Slot[] => {
    const slots = (lines: string[]): Slot[] => lines.map((text) => ({ row, index, text }));
    const linesOf = (shown: Row, inBox?: string[]): string[] => {
      const focused = index === cursor;
      const { lines } = isTextBox(shown, style)
        ? boxRow(shown, style, arrangement.measures, { focused, hasBorders, field: inBox })
        : { lines: arrangement.lines(shown, focused) };
      return lines.slice(0, Infinity);
    };
    if (!field || row.id !== editor?.row) return arrangement.hasOneLineRows ? [{ row, index }] : slots(linesOf(row));
    if (!editsInBox(view)) return slots([...linesOf(whileEdited(row, editor)), ...field]);
    return slots(linesOf({ ...row, note: undefined, warning: undefined }, field));
  });
}

export const listHeight = (view: View, page: PageDrawing, field: FieldLines | undefined): number =>
  page.arrangement.hasOneLineRows
    ? view.rows.length + (field?.lines.length ?? 0)
    : slotsOf(view, page, field?.lines).length;

/** The rows, scrolled no further than it takes to keep the cursor in view. */
export class List {
  isCut = false;
  rowsInView = 1;
  #top = 0;

  draw(view: View, page: PageDrawing, field: FieldLines | undefined, height: number): Line[] {
    const { arrangement, style } = page;
    const { theme } = style.themes;
    const hasBorders = height > BORDER_LINES;
    this.isCut = listHeight(view, page, field) > height;
    const hasFooter = this.isCut && height >= FOOTER_FROM && view.kind !== "text";
    const room = hasFooter ? height - 1 : height;
    const fieldRoom = room - (hasBorders && editsInBox(view) ? BORDER_LINES : 1);
    const slots = slotsOf(view, page, field && aroundCursor(field, Math.max(1, fieldRoom)), hasBorders);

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
    if (!hasFooter) texts = withArrows(texts, arrangement.measures.listWidth, above > 0, below > 0, theme);
    const lines = visible.map(({ row }, at) => lineOf(texts[at] ?? "", { kind: "row", id: row.id }));
    if (!hasFooter) return lines;
    const counts = [below > 0 && `↓ ${below} more`, above > 0 && `↑ ${above} more`].filter(Boolean);
    return [...lines, { text: spaces(indentOf(style)) + theme.fg("dim", counts.join(" · ")) }];
  }
}

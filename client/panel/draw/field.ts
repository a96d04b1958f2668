import type { Editor } from "../../../protocol/schemas/view.ts";
import type { FieldLines } from "../input/text-field.ts";
import type { PanelTheme } from "../theme.ts";
import { shortened, spaces } from "./columns.ts";

const SIGNS: Record<Editor["field"], string> = { custom: "›", note: "✎", message: "✎", explain: "?", filter: "/" };
/** With less room than this, the text gets the indent too. */
const MIN_INDENTED_WIDTH = 12;

export type DrawField = (width: number) => FieldLines & { isEmpty: boolean };

/** The open editor behind its sign. While it is empty it says what it is for. */
export function fieldLines(
  editor: Editor,
  draw: DrawField,
  indent: number,
  width: number,
  theme: PanelTheme,
): FieldLines {
  const sign = `${spaces(indent)}${SIGNS[editor.field]} `;
  const lead = width - sign.length < MIN_INDENTED_WIDTH ? "" : sign;
  const { lines, cursorLine, isEmpty } = draw(width - lead.length);
  const placeholder = isEmpty ? theme.fg("dim", shortened(editor.label, width - lead.length - 1)) : "";
  return {
    lines: lines.map((line, at) =>
      at === 0 ? theme.fg("accent", lead) + line + placeholder : spaces(lead.length) + line,
    ),
    cursorLine,
  };
}

export function aroundCursor({ lines, cursorLine }: FieldLines, height: number): string[] {
  const top = Math.max(0, Math.min(cursorLine - Math.floor(height / 2), lines.length - height));
  return lines.slice(top, top + height);
}

import type { Editor } from "../../../protocol/schemas/view.ts";
import type { PanelTheme } from "../theme.ts";
import type { FieldLines } from "../writing/text-field.ts";
import { shortened, spaces, wrapped } from "./columns.ts";

const SIGNS: Record<Editor["field"], string> = { custom: "›", note: "✎", message: "✎", explain: "?", filter: "/" };
/** With less room than this, the text gets the indent too. */
const MIN_INDENTED_WIDTH = 12;

export type DrawField = (width: number) => FieldLines & { isEmpty: boolean };

/** The open editor behind its sign, or bare without an `indent`. While it is empty it says what it is for. */
export function fieldLines(
  editor: Editor,
  draw: DrawField,
  indent: number | undefined,
  width: number,
  theme: PanelTheme,
): FieldLines {
  const sign = indent === undefined ? "" : `${spaces(indent)}${SIGNS[editor.phrase ? "custom" : editor.field]} `;
  const lead = width - sign.length < MIN_INDENTED_WIDTH ? "" : sign;
  const { lines: typed, cursorLine, isEmpty, ...rest } = draw(width - lead.length);
  const earlier = editor.earlier
    ? [...wrapped(editor.earlier, width - lead.length, (line) => theme.fg("muted", line))]
    : [];
  const lines = [...earlier, ...typed];
  const placeholder = isEmpty
    ? theme.fg("dim", shortened(editor.placeholder ?? editor.label, width - lead.length - 1))
    : "";
  return {
    lines: lines.map((line, at) =>
      at === 0 ? theme.fg("accent", lead) + line + placeholder : spaces(lead.length) + line,
    ),
    cursorLine: earlier.length + cursorLine,
    ...rest,
  };
}

export function aroundCursor({ lines, cursorLine }: FieldLines, height: number): string[] {
  const top = Math.max(0, Math.min(cursorLine - Math.floor(height / 2), lines.length - height));
  return lines.slice(top, top + height);
}

// All there is to say about a row that its place in the list does not.
import type { Explanation, Row } from "../../../protocol/schemas/view.ts";
import type { Themes } from "../theme.ts";
import { asideLines } from "./asides.ts";
import { type Style, wrapped } from "./columns.ts";
import { richText } from "./rich-text.ts";
import type { DrawnRow } from "./row.ts";

const REASON_LEAD = "★ Recommended:";

function* explanationLines({ status, request, text }: Explanation, width: number, themes: Themes): Generator<string> {
  const { theme } = themes;
  const heading = `? ${request || "The trade-offs"}${status === "streaming" ? " …" : ""}`;
  yield* wrapped(heading, width, (line) => theme.fg("accent", line));
  if (status === "failed") yield* wrapped(`✗ ${text}`, width, (line) => theme.fg("error", line));
  else if (text) yield* richText(text, width, themes);
}

export function reasonLines(reason: string, width: number, themes: Themes): Iterable<string> {
  const style: Style = (text) => themes.theme.fg("warning", text);
  // A fence or a table is recognised only at the start of a line.
  const startsBlock = /^\s*(?:```|~~~|\|)/.test(reason);
  return richText(`${REASON_LEAD}${startsBlock ? "\n" : " "}${reason}`, width, themes, style);
}

export function* cutLines(row: Row, cut: DrawnRow["cut"], width: number, themes: Themes): Generator<string> {
  if (cut.label) yield* richText(row.label, width, themes, (text) => themes.theme.bold(text));
  for (const aside of cut.asides) yield* asideLines(aside, width, themes);
}

interface Subject {
  row: Row;
  reason: string | undefined;
  cut: DrawnRow["cut"] | undefined;
}

export function* detailLines(
  { row, reason, cut }: Subject,
  width: number,
  isSpaced: boolean,
  themes: Themes,
): Generator<string> {
  const sections = [
    // Ahead even of the reason, since the user has just asked for it.
    row.explanation && explanationLines(row.explanation, width, themes),
    row.recommended && reason && reasonLines(reason, width, themes),
    cut && cutLines(row, cut, width, themes),
    row.preview && richText(row.preview, width, themes),
  ];
  let isFirst = true;
  for (const section of sections) {
    let needsGap = isSpaced && !isFirst;
    for (const line of section || []) {
      if (needsGap) yield "";
      needsGap = isFirst = false;
      yield line;
    }
  }
}

import type { Explanation, Row } from "../../../protocol/schemas/view.ts";
import type { Themes } from "../theme.ts";
import { wrapped } from "./columns.ts";
import { richText } from "./rich-text.ts";
import { asideLines, type DenseRow } from "./row.ts";

export const hasDetail = (row: Row, reason: string | undefined): boolean =>
  Boolean(row.preview || row.explanation || (row.recommended && reason));

function* explanationLines({ status, request, text }: Explanation, width: number, themes: Themes): Generator<string> {
  const { theme } = themes;
  const heading = `? ${request || "The trade-offs"}${status === "streaming" ? " …" : ""}`;
  yield* wrapped(heading, width, (line) => theme.fg("accent", line));
  if (status === "failed") yield* wrapped(`✗ ${text}`, width, (line) => theme.fg("error", line));
  else if (text) yield* richText(text, width, themes);
}

function* cutLines(row: Row, cut: DenseRow["cut"], width: number, { theme }: Themes): Generator<string> {
  if (cut.label) yield* wrapped(row.label, width, (line) => theme.bold(line));
  for (const aside of cut.asides) yield* asideLines(aside, width, theme);
}

interface Subject {
  row: Row;
  reason: string | undefined;
  cut: DenseRow["cut"] | undefined;
}

/** All there is to say about a row that its place in the list does not. */
export function* detailLines(
  { row, reason, cut }: Subject,
  width: number,
  isSpaced: boolean,
  themes: Themes,
): Generator<string> {
  const { theme } = themes;
  const sections = [
    // First, since the user has just asked for it.
    row.explanation && explanationLines(row.explanation, width, themes),
    cut && cutLines(row, cut, width, themes),
    row.preview && richText(row.preview, width, themes),
    row.recommended && reason && wrapped(`★ Recommended: ${reason}`, width, (line) => theme.fg("warning", line)),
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

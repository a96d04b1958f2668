// Only the panel knows how much of an approval's input has been on the screen.
import { optionNamedBy } from "../../../protocol/call/naming.ts";
import type { Intent } from "../../../protocol/schemas/intent.ts";
import type { View } from "../../../protocol/schemas/view.ts";

const ALLOW = 0;

export const UNREAD = "There is more below. PgDn scrolls to it, and Enter again allows all of it unread.";

/** Whether this intent would allow an approval. The cursor may not yet have followed the text of a `save`. */
export function wouldAllow({ waitKind, readOnly, rows, cursor, editor }: View, intent: Intent): boolean {
  if (waitKind !== "approval" || readOnly) return false;
  const text = intent.kind === "save" && editor?.phrase ? intent.text.trim() : undefined;
  const labels = rows.flatMap(({ kind, label }) => (kind === "option" ? label : []));
  if (text) return optionNamedBy(text, labels) === ALLOW;
  return (intent.kind === "confirm" || text === "") && cursor === ALLOW;
}

// The list as the person sees it. A row keeps its place, so that none comes under a finger that aimed at another.
import { inTurn } from "../../protocol/result/waiting-words.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import type { Closing, Waiting } from "../../protocol/schemas/waiting.ts";

/** With a `closing`, it has gone and only holds its place. */
export type PlacedRow = Waiting & { closing?: Closing };

export const stillWaiting = (rows: PlacedRow[]): PlacedRow[] => rows.filter(({ closing }) => !closing);

/** `isWhole` is for a connection's first list, which says nothing of what has gone since the last one. */
export function withChanges(
  rows: PlacedRow[],
  { items, gone }: Params<"waiting/changed">,
  isWhole: boolean,
): PlacedRow[] {
  const changed = new Map(items.map((item) => [item.id, item]));
  const closings = new Map(gone.map(({ id, ...closing }) => [id, closing]));
  const kept = rows.map((row) => {
    const closing = closings.get(row.id) ?? row.closing ?? (isWhole ? {} : undefined);
    return changed.get(row.id) ?? (closing === row.closing ? row : { ...row, closing });
  });
  const known = new Set(rows.map(({ id }) => id));
  return [...kept, ...items.filter(({ id }) => !known.has(id)).sort(inTurn)];
}

/** For a moment when no finger is over the list. */
export const tidied = (rows: PlacedRow[]): PlacedRow[] => stillWaiting(rows).sort(inTurn);

/** Those at the end hold the place of no other. */
export const withoutGoneAtEnd = (rows: PlacedRow[]): PlacedRow[] =>
  rows.slice(0, rows.findLastIndex(({ closing }) => !closing) + 1);

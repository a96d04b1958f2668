// What the list calls missed: the journal's entries, and text that never got out of this browser.
import type { SlotText } from "../../protocol/schemas/answers.ts";
import type { Missed, PastQuestionnaire } from "../../protocol/schemas/journal.ts";
import { type storedLogs, textsOfLog } from "../link/stored-logs.ts";
import type { PageState } from "../state/page-state.ts";

const TYPED_TOO_LATE = {
  why: "The question ended before this text reached it.",
  howToGoOn: "Copy what you still need.",
};

export interface MissedEntry extends Omit<Missed, "cause">, Partial<Pick<PastQuestionnaire, "asker" | "details">> {
  id: string;
  question: string;
  /** By the server's clock. */
  endedAt: number;
  texts: SlotText[];
  /** Some of the texts are nowhere but in this browser. */
  isStoredHere: boolean;
}

/** Newest first. */
export function missedEntries({ past, link, waiting }: PageState, logs: ReturnType<typeof storedLogs>): MissedEntry[] {
  const stranded = logs.filter((log) => textsOfLog(log).length > 0);
  const ids = new Set([...past.missed.items, ...stranded].flatMap(({ id }) => id ?? []));
  for (const { id } of waiting) ids.delete(id);
  const entries = [...ids].map((id): MissedEntry => {
    const found = [...past.missed.items, ...past.recent].find((each) => each.id === id);
    const own = stranded.filter((log) => log.id === id);
    return {
      ...(found?.missed ?? TYPED_TOO_LATE),
      ...{ id, asker: found?.asker, details: found?.details },
      question: found?.details.questions[0]?.question ?? own[0]?.question ?? "",
      endedAt: found?.endedAt ?? (own[0]?.savedAt ?? 0) + link.clockOffset,
      texts: [...(found?.unsent ?? []), ...own.flatMap(textsOfLog)],
      isStoredHere: own.length > 0,
    };
  });
  return entries.sort((a, b) => b.endedAt - a.endedAt);
}

// What the journal holds, for a host to show.

import type { JournalItem } from "../../protocol/schemas/journal.ts";
import type { Result } from "../../protocol/schemas/methods.ts";
import { isOpenIn } from "../../protocol/state-folder/is-running.ts";
import { journalFiles } from "../../protocol/state-folder/pruning.ts";
import { callLabel } from "../questionnaire/wording.ts";
import { readEntryAt } from "./files.ts";
import type { Entry } from "./format.ts";

type Status = Extract<JournalItem, { kind: "questionnaire" }>["status"];

function statusOf({ ending, acknowledged, openIn, sidecarStart }: Entry, savedAt: number): Status {
  if (ending) return ending === "interrupted" || acknowledged ? "ended" : "undelivered";
  return isOpenIn(openIn, savedAt, sidecarStart) ? "open" : "unanswered";
}

/** Undefined for a file that was deleted just now. */
async function itemOf({ path, savedAt }: { path: string; savedAt: number }): Promise<JournalItem | undefined> {
  const reading = await readEntryAt(path);
  if (reading.kind === "missing") return undefined;
  if (reading.kind !== "found") return { kind: "unreadable", savedAt, path, cause: reading.cause };
  const { call, origin, ending } = reading.stored;
  const status = statusOf(reading.stored, savedAt);
  return { kind: "questionnaire", savedAt, origin, question: callLabel(call), status, ending };
}

export async function listJournal(limit: number): Promise<Result<"journal/list">> {
  const saved = (await journalFiles()).filter(({ isQuestionnaire }) => isQuestionnaire);
  const items: JournalItem[] = [];
  // One at a time, since each may hold a megabyte.
  for (const file of saved.slice(0, limit)) {
    const item = await itemOf(file);
    if (item) items.push(item);
  }
  return { total: saved.length, items };
}

// Finds the questionnaires that have ended. Only their `details` are searched, and those hold no draft and no secret.

import { basename } from "node:path";
import { allTexts, customRow, pagesOf, type Sheet } from "../../protocol/answers/sheet.ts";
import { MASK } from "../../protocol/constants.ts";
import { defined } from "../../protocol/plain-data.ts";
import type { PastQuestionnaire } from "../../protocol/schemas/journal.ts";
import type { Params, Result } from "../../protocol/schemas/methods.ts";
import { isOpenIn } from "../../protocol/state-folder/is-running.ts";
import { journalFiles } from "../../protocol/state-folder/pruning.ts";
import { detailsOf, unsentBy } from "../questionnaire/details.ts";
import { lacksSecret } from "../questionnaire/secrets.ts";
import { readEntryAt } from "./files.ts";
import type { Entry } from "./format.ts";
import { standingEnding } from "./stored-entry.ts";

/** A secret is stored as an answer that must be given again. Here a submitted secret reads as one that was given. */
function withMasks(sheet: Sheet): Sheet {
  const replies = pagesOf(sheet).map(({ question, reply }) =>
    reply.secretLost ? { ...reply, custom: MASK, selected: [...reply.selected, customRow(question)] } : reply,
  );
  return { ...sheet, answers: { ...sheet.answers, replies } };
}

/** An older entry has only the time of its file for that of its ending. */
function pastOf(entry: Entry, savedAt: number, endings = false): PastQuestionnaire | undefined {
  const { call, origin, shownAs } = entry;
  const isWithdrawn = endings && !isOpenIn(entry.openIn, savedAt) && allTexts(entry).length > 0;
  const standing = standingEnding(entry) ?? (isWithdrawn ? { ...entry, ending: "interrupted" as const } : undefined);
  if (!standing?.ending) return undefined;
  const { answers, ending, askedAt, endedAt = savedAt, answeredOn } = standing;
  const ended = { ...standing, call };
  const details = defined({
    ...detailsOf(lacksSecret(ended) ? { ...ended, ...withMasks(ended) } : ended, ending),
    answeredOn,
    origin,
  });
  const more = endings && {
    endedAt: Math.round(endedAt),
    unsent: ending === "interrupted" ? allTexts(ended) : unsentBy(ended, ending),
    applied: answers.applied,
  };
  return defined({ askedAt: Math.round(askedAt), asker: shownAs ?? origin, details, ...more });
}

/** Through upper case, so that ß meets SS. A sigma at a word's end is lowered to a letter of its own. */
const folded = (text: string): string => text.toUpperCase().toLowerCase().replaceAll("ς", "σ").normalize();

function holdsAll({ asker, details: { title, questions, answers, message } }: PastQuestionnaire, words: string[]) {
  if (words.length === 0) return true;
  const asked = questions.map(({ question }) => question);
  const said = answers.flatMap(({ options, custom, customNote }) => [
    ...options.flatMap(({ label, note }) => [label, note]),
    custom,
    customNote,
  ]);
  const text = folded([asker?.name, asker?.cwd, title, ...asked, ...said, message].join("\n"));
  return words.every((word) => text.includes(word));
}

/** Of a name that is in the former folder too, the newer file. */
async function entryFiles(): Promise<Map<string, { path: string; savedAt: number }>> {
  const oldestFirst = (await journalFiles()).filter(({ path }) => path.endsWith(".json")).reverse();
  return new Map(oldestFirst.map((file) => [basename(file.path, ".json"), file]));
}

export async function searchJournal(params: Params<"journal/search">): Promise<Result<"journal/search">> {
  const wanted = params.words.map(folded);
  const found: PastQuestionnaire[] = [];
  // One at a time, which leaves Node's other threads to the saves that somebody awaits.
  for (const [id, { path, savedAt }] of await entryFiles()) {
    const reading = (params.id ?? id) === id ? await readEntryAt(path) : undefined;
    const past = reading?.kind === "found" ? pastOf(reading.stored, savedAt, params.endings) : undefined;
    if (past && holdsAll(past, wanted)) found.push({ id, ...past });
  }
  found.sort((a, b) => (b.endedAt ?? b.askedAt) - (a.endedAt ?? a.askedAt));
  return { total: found.length, items: found.slice(0, params.limit) };
}

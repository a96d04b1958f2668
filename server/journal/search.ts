// Finds the questionnaires that have ended or were missed. No secret is in the journal, so none is found.

import { basename, sep } from "node:path";
import { customRow, pagesOf, type Sheet } from "../../protocol/answers/sheet.ts";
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
import { isUntaken, missedCause, missedOf, missedTexts } from "./missed.ts";
import { standingEnding } from "./stored-entry.ts";

type Search = Params<"journal/search">;

/** A secret is stored as an answer that must be given again. Here a submitted secret reads as one that was given. */
function withMasks(sheet: Sheet): Sheet {
  const replies = pagesOf(sheet).map(({ question, reply }) =>
    reply.secretLost ? { ...reply, custom: MASK, selected: [...reply.selected, customRow(question)] } : reply,
  );
  return { ...sheet, answers: { ...sheet.answers, replies } };
}

/** An entry from an older release has no `endedAt`, so the time of its file stands in. */
function pastOf(entry: Entry, savedAt: number, search: Search): PastQuestionnaire | undefined {
  const { call, origin, shownAs } = entry;
  const endings = search.endings || search.missed;
  const [isOpen, isHeld] = [entry.openIn, entry.deliversIn].map((pid) => isOpenIn(pid, savedAt, entry.sidecarStart));
  const awaited = isHeld && isUntaken(entry);
  const missed = isOpen || (isHeld && entry.ending !== "timedOut") ? undefined : missedOf(entry);
  if (search.missed === !missed) return undefined;
  // A screen that showed it still gets the text of one that was dismissed.
  const isWithdrawn = endings && (missed || (search.id && !isOpen && missedTexts(entry).length > 0));
  const standing = isWithdrawn && !entry.ending ? { ...entry, ending: "interrupted" as const } : standingEnding(entry);
  if (!standing?.ending) return undefined;
  const { answers, ending, askedAt, endedAt = savedAt, answeredOn } = standing;
  const ended = { ...standing, call };
  const details = defined({
    ...detailsOf(lacksSecret(ended) ? { ...ended, ...withMasks(ended) } : ended, ending),
    answeredOn,
    origin,
  });
  const isNotTaken = (isUntaken(entry) && !awaited) || undefined;
  const more = endings && {
    endedAt: Math.round(endedAt),
    unsent: missed || isNotTaken || ending === "interrupted" ? missedTexts(entry) : unsentBy(ended, ending),
    applied: answers.applied,
    awaited: awaited || undefined,
    missed,
  };
  return defined({ askedAt: Math.round(askedAt), asker: shownAs ?? origin, details, isNotTaken, ...more });
}

/** Windows ignores case, and VS Code writes the drive's letter in lower case where a shell does not. */
function comparable(folder: string): string {
  const closed = folder.endsWith(sep) || folder === "" ? folder : folder + sep;
  return process.platform === "win32" ? closed.toLowerCase() : closed;
}

function isWithin(entry: Entry, savedAt: number, { folder, since = 0 }: Search): boolean {
  const { cwd = "" } = entry.shownAs ?? entry.origin ?? {};
  const isInFolder = folder === undefined || comparable(cwd).startsWith(comparable(folder));
  return isInFolder && Math.max(entry.askedAt, entry.endedAt ?? savedAt) >= since;
}

/** Through upper case, so that ß meets SS. A sigma at a word's end is lowered to a letter of its own. */
const folded = (text: string): string => text.toUpperCase().toLowerCase().replaceAll("ς", "σ").normalize();

function holdsAll({ asker, details, unsent = [] }: PastQuestionnaire, words: string[]): boolean {
  if (words.length === 0) return true;
  const { title, questions, answers, message } = details;
  const asked = questions.map(({ question }) => question);
  const said = answers.flatMap(({ options, custom, customNote }) => [
    ...options.flatMap(({ label, note }) => [label, note]),
    custom,
    customNote,
  ]);
  const text = folded(
    [asker?.name, asker?.cwd, title, ...asked, ...said, message, ...unsent.map(({ text }) => text)].join("\n"),
  );
  return words.every((word) => text.includes(word));
}

/** The journal's files by id. If the former folder has the same id too, the newer file wins. */
async function entryFiles(): Promise<Map<string, { path: string; savedAt: number }>> {
  const oldestFirst = (await journalFiles()).filter(({ path }) => path.endsWith(".json")).reverse();
  return new Map(oldestFirst.map((file) => [basename(file.path, ".json"), file]));
}

/**
 * The save times of entries that are known not to be missed. An inbox searches for missed entries after every ending,
 * and these need not be read again.
 */
let settled = new Map<string, number>();

export async function searchJournal(
  params: Search,
  mayFind: (entry: Entry) => boolean = () => true,
): Promise<Result<"journal/search">> {
  const wanted = params.words.map(folded);
  const found: PastQuestionnaire[] = [];
  const files = await entryFiles();
  settled = new Map([...settled].filter(([id, savedAt]) => files.get(id)?.savedAt === savedAt));
  // One at a time, which leaves Node's other threads to the saves that somebody awaits.
  for (const [id, { path, savedAt }] of files) {
    if ((params.id ?? id) !== id || (params.missed && settled.get(id) === savedAt)) continue;
    const reading = await readEntryAt(path);
    if (reading.kind !== "found") continue;
    const { stored } = reading;
    if (!missedCause(stored) && stored.openIn === undefined) settled.set(id, savedAt);
    const isWanted = mayFind(stored) && isWithin(stored, savedAt, params);
    const past = isWanted ? pastOf(stored, savedAt, params) : undefined;
    if (past && holdsAll(past, wanted)) found.push({ id, ...past });
  }
  found.sort((a, b) => (b.endedAt ?? b.askedAt) - (a.endedAt ?? a.askedAt));
  return { total: found.length, items: found.slice(0, params.limit) };
}

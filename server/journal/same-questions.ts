// Finds the entries in which the same questions were asked before, through an index, so that no ask reads the journal.
import { mkdirSync, writeFileSync } from "node:fs";
import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { answerOf } from "../../protocol/answers/sending.ts";
import { isAnswered, pagesOf } from "../../protocol/answers/sheet.ts";
import { cleanLine, clip } from "../../protocol/clean-text.ts";
import { choicesIn } from "../../protocol/result/summary.ts";
import { plainLabel } from "../../protocol/rich-text/plain-text.ts";
import type { Call, Origin, Question } from "../../protocol/schemas/call.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import type { LastTime } from "../../protocol/schemas/view.ts";
import { digest, indexDirectory } from "../../protocol/state-folder/folders.ts";
import { isOpenIn } from "../../protocol/state-folder/is-running.ts";
import { PRIVATE_FILE, PRIVATE_FOLDER } from "../../protocol/state-folder/stored-file.ts";
import type { Entry } from "./format.ts";
import { holdsDrafts, isReplaceable } from "./missed.ts";
import { standingEnding } from "./stored-entry.ts";

/** The most entries that are read for one topic. */
const ENTRIES_READ = 8;
const ANSWER_CHARACTERS = 200;

/** A name in the index. Its number is the time of an answer, or the process whose drafts the entry holds. */
interface Lead {
  topic: string;
  id: string;
  number: number;
}

export interface Recalled {
  /** By question. */
  lastTimes: (LastTime | undefined)[];
  /** The id of the entry whose place this call takes. */
  replaces?: string;
}

interface Reader {
  /** Resolves with nothing for an entry that is gone, or that can't be read. */
  entry(id: string): Promise<Entry | undefined>;
  isOpen(id: string): boolean;
}

const answerTopic = ({ question }: Question, folder: string | undefined): string =>
  digest(JSON.stringify([folder, question]));

export function sameOf(call: Call, { name, cwd }: Origin, { findsDrafts, start }: Params<"ask">): Entry["same"] {
  const { title, description, questions } = call;
  const asked = [name, cwd, findsDrafts?.scope, title, description, questions, start];
  return findsDrafts && { topic: digest(JSON.stringify(asked)), pid: findsDrafts.pid };
}

const pathOf = ({ topic, id, number }: Lead): string => join(indexDirectory(), `${topic}.${id}.${number}`);

function leadsTo(id: string, entry: Entry): { wanted: Lead[]; unwanted: Lead[] } {
  const { same, ending, endedAt = 0, shownAs } = entry;
  const answered = ending === "submitted" ? pagesOf(entry).filter(({ reply }) => isAnswered(reply)) : [];
  const answers = answered.map(({ question }) => ({ topic: answerTopic(question, shownAs?.cwd), id, number: endedAt }));
  const drafts = same ? [{ topic: same.topic, id, number: same.pid }] : [];
  return same && isReplaceable(entry)
    ? { wanted: [...answers, ...drafts], unwanted: [] }
    : { wanted: answers, unwanted: drafts };
}

export async function updateIndex(id: string, entry: Entry): Promise<void> {
  const { wanted, unwanted } = leadsTo(id, entry);
  if (wanted.length > 0) await mkdir(indexDirectory(), PRIVATE_FOLDER);
  for (const lead of wanted) await writeFile(pathOf(lead), "", PRIVATE_FILE);
  for (const lead of unwanted) await rm(pathOf(lead), { force: true });
}

export function updateIndexAtExit(id: string, entry: Entry): void {
  for (const lead of leadsTo(id, entry).wanted) {
    mkdirSync(indexDirectory(), PRIVATE_FOLDER);
    writeFileSync(pathOf(lead), "", PRIVATE_FILE);
  }
}

/** An answer that named an option which is no longer offered belongs to another question in the same words. */
function lastTimeIn(entry: Entry, asked: Question): LastTime | undefined {
  const ended = standingEnding(entry);
  if (ended?.ending !== "submitted" || asked.secret) return undefined;
  const pages = pagesOf({ call: entry.call, answers: ended.answers });
  const page = pages.find(({ question, reply }) => question.question === asked.question && isAnswered(reply));
  if (!page || page.question.secret) return undefined;
  const answer = answerOf(page);
  if (!answer.options.every(({ label }) => asked.options.some((option) => option.label === label))) return undefined;
  // With no numbers, since the options may be in another order now.
  const words = [...answer.options.map(({ label }) => plainLabel(label)), answer.custom ?? []].flat().join(", ");
  return { answer: clip(cleanLine(words || choicesIn(answer)), ANSWER_CHARACTERS), at: ended.endedAt ?? ended.askedAt };
}

async function lastTimeOf(question: Question, leads: Lead[], reader: Reader): Promise<LastTime | undefined> {
  for (const { id } of leads.sort((a, b) => b.number - a.number).slice(0, ENTRIES_READ)) {
    const entry = await reader.entry(id);
    const lastTime = entry && lastTimeIn(entry, question);
    if (lastTime) return lastTime;
  }
  return undefined;
}

/**
 * Picks the missed entry to replace: this process's own, else one with drafts, else the newest. The entry of another
 * process is left alone while that process runs.
 */
async function replacedBy(pid: number, leads: Lead[], reader: Reader): Promise<string | undefined> {
  const closed = leads.filter(({ id }) => !reader.isOpen(id));
  const own = closed.filter(({ number }) => number === pid);
  for (const group of [own, closed.filter(({ number }) => number !== pid)]) {
    const found: { id: string; entry: Entry }[] = [];
    for (const { id, number } of group.slice(0, ENTRIES_READ)) {
      const entry = await reader.entry(id);
      const isFree = entry && (number === pid || !isOpenIn(number, entry.endedAt ?? entry.askedAt));
      if (isFree && isReplaceable(entry)) found.push({ id, entry });
    }
    found.sort((a, b) => b.entry.askedAt - a.entry.askedAt);
    const best = found.find(({ entry }) => holdsDrafts(entry)) ?? found[0];
    if (best) return best.id;
  }
  return undefined;
}

export async function recall(
  call: Call,
  folder: string | undefined,
  same: Entry["same"],
  reader: Reader,
): Promise<Recalled> {
  const names = await readdir(indexDirectory()).catch(() => []);
  const leadsOf = (topic: string): Lead[] =>
    names
      .filter((name) => name.startsWith(topic))
      .map((name) => name.split("."))
      .map(([, id = "", number]) => ({ topic, id, number: Number(number) }));
  const entries = new Map<string, Promise<Entry | undefined>>();
  const entry = (id: string): Promise<Entry | undefined> => {
    const reading = entries.get(id) ?? reader.entry(id);
    entries.set(id, reading);
    return reading;
  };
  const once = { ...reader, entry };
  const [replaces, ...lastTimes] = await Promise.all([
    same && replacedBy(same.pid, leadsOf(same.topic), once),
    ...call.questions.map((question) =>
      folder === undefined ? undefined : lastTimeOf(question, leadsOf(answerTopic(question, folder)), once),
    ),
  ]);
  return { lastTimes, replaces };
}

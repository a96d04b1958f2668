import { SharedLink } from "../../client/inbox/shared-link.ts";
import { sharedAnnouncement } from "../../client/sidecar/shared-process.ts";
import { Sidecar } from "../../client/sidecar/sidecar.ts";
import { LIMITS } from "../../protocol/constants.ts";
import type { PastQuestionnaire } from "../../protocol/schemas/journal.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import { codeOf } from "../../protocol/wire/errors.ts";
import { complain, reportFailure } from "../exit.ts";
import { STARTER } from "../own-sidecar.ts";
import { markdownOf } from "./markdown.ts";
import { readSince } from "./since.ts";

interface HistoryFlags {
  missed?: boolean;
  here?: boolean;
  since?: string;
  dismiss?: string[];
  json?: boolean;
}

type Journal = Pick<Sidecar, "searchJournal" | "dismiss">;
type Search = Params<"journal/search">;

const EVERYTHING: Search = { words: [], limit: Number.MAX_SAFE_INTEGER };
const WHERE_IDS_ARE = "`ask-sidecar history --missed` shows the ids.";

/** Characters that `JSON.stringify` leaves unescaped, and that a terminal would act on. */
const UNESCAPED = /[\x7f-\x9f\p{Bidi_Control}\u2028\u2029]/gu;

const jsonOf = (items: PastQuestionnaire[]): string =>
  JSON.stringify(items).replace(UNESCAPED, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`);

async function withJournal<Outcome>(work: (journal: Journal) => Promise<Outcome>): Promise<Outcome> {
  const own = new Sidecar({ ...STARTER, presenter: { presents: "nothing" } });
  // Dismiss through the shared sidecar if it runs, because only that sidecar tells the open inboxes.
  async function dismiss(ids: string[]): Promise<void> {
    const shared = (await sharedAnnouncement()) && new SharedLink(STARTER, { warn: complain });
    await (shared ?? own).dismiss(ids).finally(() => shared?.close());
  }
  try {
    return await work({ searchJournal: (params) => own.searchJournal(params), dismiss });
  } finally {
    await own.stop();
  }
}

/** Each start of an id must name one missed question, so that a mistake dismisses nothing. */
function namedBy(start: string, missed: PastQuestionnaire[]): PastQuestionnaire {
  const [only, ...others] = missed.filter(({ id }) => start !== "" && id?.startsWith(start.toLowerCase()));
  if (!only) throw new Error(`No missed question has the id “${start}”. ${WHERE_IDS_ARE}`);
  if (others.length > 0) throw new Error(`Several ids start with “${start}”, so give more of it. ${WHERE_IDS_ARE}`);
  return only;
}

/** Resolves with the questions that it dismissed. */
async function dismissNamed(journal: Journal, starts: string[], search: Search): Promise<PastQuestionnaire[]> {
  const missed = async (filters: Search): Promise<PastQuestionnaire[]> =>
    (await journal.searchJournal({ ...filters, missed: true })).items;
  const [every, matching] = [await missed(EVERYTHING), starts.includes("all") ? await missed(search) : []];
  const named = starts.flatMap((start) => (start === "all" ? matching : namedBy(start, every)));
  const byId = new Map(named.map((item) => [item.id ?? "", item]));
  const ids = [...byId.keys()];
  while (ids.length > 0) await journal.dismiss(ids.splice(0, LIMITS.dismissals));
  return [...byId.values()];
}

function nothingFound(words: string[], { missed, dismiss, here, since }: HistoryFlags): string {
  const isNarrowed = here || since !== undefined;
  if (missed || dismiss) return isNarrowed || words.length > 0 ? "No missed question matches." : "Nothing was missed.";
  if (isNarrowed) return "No past question matches.";
  return words.length > 0 ? "No past question or answer has all of those words." : "No past questions are saved.";
}

function textOf(items: PastQuestionnaire[], { missed, dismiss, json }: HistoryFlags): string {
  if (json) return jsonOf(items.map(({ id, applied: _, ...item }) => (missed || dismiss ? { id, ...item } : item)));
  if (!dismiss || items.length === 0) return items.map(markdownOf).join("\n\n");
  return `Dismissed ${items.length} missed question${items.length === 1 ? "" : "s"}.`;
}

export async function runHistory(words: string[], flags: HistoryFlags): Promise<void> {
  const { missed, dismiss, here } = flags;
  const since = flags.since === undefined ? undefined : readSince(flags.since, Date.now());
  const search = { ...EVERYTHING, words, missed, since, folder: here ? process.cwd() : undefined };
  const items = await withJournal(async (journal) =>
    dismiss ? dismissNamed(journal, dismiss, search) : (await journal.searchJournal(search)).items,
  );
  // A reader such as `head` leaves once it has enough.
  process.stdout.on("error", (error) => codeOf(error) === "EPIPE" || reportFailure(error));
  const text = textOf(items, flags);
  if (text) process.stdout.write(`${text}\n`);
  if (items.length > 0) return;
  const isAnyMissed =
    !missed &&
    !dismiss &&
    (await withJournal((journal) => journal.searchJournal({ ...search, missed: true }))).total > 0;
  complain(
    nothingFound(words, flags) + (isAnyMissed ? " Add --missed for the questions that you did not get to answer." : ""),
  );
}

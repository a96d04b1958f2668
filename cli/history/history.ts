import { SharedLink } from "../../client/inbox/shared-link.ts";
import { sharedAnnouncement } from "../../client/sidecar/shared-process.ts";
import { Sidecar } from "../../client/sidecar/sidecar.ts";
import type { PastQuestionnaire } from "../../protocol/schemas/journal.ts";
import { codeOf } from "../../protocol/wire/errors.ts";
import { complain, reportFailure } from "../exit.ts";
import { STARTER } from "../own-sidecar.ts";
import { markdownOf } from "./markdown.ts";

/** JSON leaves these as they are, and a terminal would act on them. */
const UNESCAPED = /[\x7f-\x9f\p{Bidi_Control}\u2028\u2029]/gu;

const jsonOf = (items: PastQuestionnaire[]): string =>
  JSON.stringify(items).replace(UNESCAPED, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`);

async function withJournal<Outcome>(
  work: (journal: Pick<Sidecar, "searchJournal" | "dismiss">) => Promise<Outcome>,
): Promise<Outcome> {
  const own = new Sidecar({ ...STARTER, presenter: { presents: "nothing" } });
  // The shared sidecar tells the open inboxes, and one of this command's own would not.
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

async function search(words: string[]): Promise<PastQuestionnaire[]> {
  const { items } = await withJournal((journal) => journal.searchJournal({ words, limit: Number.MAX_SAFE_INTEGER }));
  return items.map(({ id: _, ...item }) => item);
}

export async function runHistory(words: string[], { json }: { json?: boolean }): Promise<void> {
  const items = await search(words);
  // A reader such as `head` leaves once it has enough.
  process.stdout.on("error", (error) => codeOf(error) === "EPIPE" || reportFailure(error));
  if (json) process.stdout.write(`${jsonOf(items)}\n`);
  else if (items.length > 0) process.stdout.write(`${items.map(markdownOf).join("\n\n")}\n`);
  if (items.length > 0) return;
  complain(words.length > 0 ? "No past question or answer has all of those words." : "No past questions are saved.");
}

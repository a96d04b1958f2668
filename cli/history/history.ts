import { Sidecar } from "../../client/sidecar/sidecar.ts";
import type { PastQuestionnaire } from "../../protocol/schemas/journal.ts";
import { codeOf } from "../../protocol/wire/errors.ts";
import { complain, reportFailure } from "../exit.ts";
import { CLIENT, SIDECAR_SCRIPT } from "../own-sidecar.ts";
import { markdownOf } from "./markdown.ts";

/** JSON leaves these as they are, and a terminal would act on them. */
const UNESCAPED = /[\x7f-\x9f\p{Bidi_Control}\u2028\u2029]/gu;

const jsonOf = (items: PastQuestionnaire[]): string =>
  JSON.stringify(items).replace(UNESCAPED, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`);

async function search(words: string[]): Promise<PastQuestionnaire[]> {
  const sidecar = new Sidecar({ script: SIDECAR_SCRIPT, client: CLIENT, presenter: { presents: "nothing" } });
  try {
    const { items } = await sidecar.searchJournal({ words, limit: Number.MAX_SAFE_INTEGER });
    return items.map(({ id: _, ...item }) => item);
  } finally {
    await sidecar.stop();
  }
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

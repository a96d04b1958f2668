// Finds the questionnaires that have ended.
import { basename } from "node:path";
import { defined } from "../../protocol/plain-data.ts";
import type { PastQuestionnaire } from "../../protocol/schemas/journal.ts";
import type { Params, Result } from "../../protocol/schemas/methods.ts";
import { journalFiles } from "../../protocol/state-folder/pruning.ts";
import { detailsOf } from "../questionnaire/details.ts";
import { readEntryAt } from "./files.ts";
import type { Entry } from "./format.ts";

function pastOf({ call, state, askedAt, origin, shownAs, answeredOn }: Entry): PastQuestionnaire | undefined {
  if (!state.ending) return undefined;
  const details = defined({ ...detailsOf({ call, state }, state.ending), answeredOn, origin });
  return defined({ askedAt, asker: shownAs ?? origin, details });
}

function textOf({ asker, details: { title, questions, answers, message } }: PastQuestionnaire): string {
  const asked = questions.map(({ question }) => question);
  const said = answers.flatMap(({ options, custom, customNote }) => [
    ...options.flatMap(({ label, note }) => [label, note]),
    custom,
    customNote,
  ]);
  return [asker?.name, asker?.cwd, title, ...asked, ...said, message].join("\n").toLowerCase();
}

export async function searchJournal({ words, limit }: Params<"journal/search">): Promise<Result<"journal/search">> {
  const found: PastQuestionnaire[] = [];
  const seen = new Set<string>();
  for (const { path } of await journalFiles()) {
    if (!path.endsWith(".json") || seen.has(basename(path))) continue;
    seen.add(basename(path));
    const reading = await readEntryAt(path);
    const past = reading.kind === "found" ? pastOf(reading.stored) : undefined;
    if (past && words.every((word) => textOf(past).includes(word.toLowerCase()))) found.push(past);
  }
  return { total: found.length, items: found.sort((a, b) => b.askedAt - a.askedAt).slice(0, limit) };
}

// Finds the questionnaires that have ended. Only their `details` are searched, and those hold no draft and no secret.
import { basename } from "node:path";
import { MASK } from "../../protocol/constants.ts";
import { defined } from "../../protocol/plain-data.ts";
import type { PastQuestionnaire } from "../../protocol/schemas/journal.ts";
import type { Params, Result } from "../../protocol/schemas/methods.ts";
import { journalFiles } from "../../protocol/state-folder/pruning.ts";
import { detailsOf } from "../questionnaire/details.ts";
import { lacksSecret } from "../questionnaire/secrets.ts";
import { customRow, pagesOf, type Questionnaire, update } from "../questionnaire/state.ts";
import { readEntryAt } from "./files.ts";
import type { Entry } from "./format.ts";
import { standingEnding } from "./stored-entry.ts";

/** A secret is stored as an answer that must be given again. Here a submitted secret reads as one that was given. */
function withMasks(questionnaire: Questionnaire): Questionnaire {
  if (!lacksSecret(questionnaire.state)) return questionnaire;
  const replies = pagesOf(questionnaire).map(({ question, reply }) =>
    reply.secretLost ? { ...reply, custom: MASK, selected: [...reply.selected, customRow(question)] } : reply,
  );
  return update(questionnaire, { replies });
}

function pastOf(entry: Entry): PastQuestionnaire | undefined {
  const { call, origin, shownAs } = entry;
  const { state, askedAt = 0, answeredOn } = standingEnding(entry) ?? {};
  if (!state?.ending) return undefined;
  const details = defined({ ...detailsOf(withMasks({ call, state }), state.ending), answeredOn, origin });
  return defined({ askedAt: Math.round(askedAt), asker: shownAs ?? origin, details });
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
async function entryPaths(): Promise<Iterable<string>> {
  const oldestFirst = (await journalFiles()).map(({ path }) => path).reverse();
  return new Map(oldestFirst.filter((path) => path.endsWith(".json")).map((path) => [basename(path), path])).values();
}

export async function searchJournal({ words, limit }: Params<"journal/search">): Promise<Result<"journal/search">> {
  const wanted = words.map(folded);
  const found: PastQuestionnaire[] = [];
  // One at a time, which leaves Node's other threads to the saves that somebody awaits.
  for (const path of await entryPaths()) {
    const reading = await readEntryAt(path);
    const past = reading.kind === "found" ? pastOf(reading.stored) : undefined;
    if (past && holdsAll(past, wanted)) found.push({ id: basename(path, ".json"), ...past });
  }
  return { total: found.length, items: found.sort((a, b) => b.askedAt - a.askedAt).slice(0, limit) };
}

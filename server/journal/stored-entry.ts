import { visit } from "../questionnaire/navigation.ts";
import { HOST, seenFrom } from "../questionnaire/places.ts";
import { holdsSecret, withoutSecrets } from "../questionnaire/secrets.ts";
import type { Entry } from "./format.ts";

/** An entry as the journal keeps it, on disk and in memory. */
export function storedEntry(entry: Entry): Entry {
  // A screen whose place is gone replays no keys.
  const safe = Object.entries(entry.places).filter(([screen]) => !holdsSecret(seenFrom(entry, screen)));
  if (safe.length === Object.keys(entry.places).length) return entry;
  const answers = withoutSecrets(entry);
  const host = { ...seenFrom(entry, HOST), answers };
  const lost = answers.replies.findIndex(({ secretLost }) => secretLost);
  const { place } = lost < 0 ? host : visit(host, lost);
  // A host's replayed keys would go on as if the secret were there. It replays none on a sequence that is lower than
  // any its view can have opened with.
  const restarted = { ...place, typed: "", notice: undefined, sequence: -Date.now() };
  return {
    ...entry,
    answers,
    places: { [HOST]: restarted, ...Object.fromEntries(safe) },
    ...(lost >= 0 && { wentTo: undefined }),
  };
}

/** The ending that counts for the asker. A reopened questionnaire replaces it only by ending, and not by a decline. */
export function standingEnding(entry: Entry): Entry["earlier"] {
  const { askedAt, endedAt, answeredOn, answers, chat, ending, earlier } = entry;
  if (!ending || (earlier && ending === "declined")) return earlier;
  return { askedAt, endedAt, answeredOn, answers, chat, ending };
}

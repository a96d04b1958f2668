import { hasSecret } from "../../protocol/call/queries.ts";
import { imageCount } from "../questionnaire/images.ts";
import { seenFrom } from "../questionnaire/places.ts";
import { holdsSecret, withoutSecrets } from "../questionnaire/secrets.ts";
import type { Entry } from "./format.ts";

/**
 * A release that knows only version 1 would leave images out of the result, and show and store a secret. So just those
 * entries are of version 2, which such a release sets aside.
 */
const versionFor = ({ call, state }: Entry): Entry["version"] => (imageCount(state) > 0 || hasSecret(call) ? 2 : 1);

/** An entry as the journal keeps it, on disk and in memory. */
export function storedEntry(entry: Entry): Entry {
  // A screen whose place is gone replays no keys.
  const places = Object.entries(entry.places ?? {}).filter(([screen]) => !holdsSecret(seenFrom(entry, screen)));
  const stored = {
    ...entry,
    version: versionFor(entry),
    places: places.length > 0 ? Object.fromEntries(places) : undefined,
  };
  if (!holdsSecret(entry)) return stored;
  // A host's replayed keys would go on as if the secret were there. It replays none on a sequence that is lower than
  // any its view can have opened with.
  return { ...stored, state: withoutSecrets(entry).state, sequence: -Date.now() };
}

/** The ending that the asker goes by. A reopening replaces it only once it has ended, and not if it was declined. */
export function standingEnding({ askedAt, answeredOn, state, earlier }: Entry): Entry["earlier"] {
  if (!state.ending || (earlier && state.ending === "declined")) return earlier;
  return { askedAt, answeredOn, state };
}

// Other users can usually read pi's session file. So a script's answers are masked there, and whole only in memory.
import { MASK } from "../../protocol/constants.ts";
import type { Answer, Details } from "../../protocol/schemas/details.ts";

/** pi keeps an entry's data as it was given, and JSON leaves a symbol out. `Symbol.for` outlasts a `/reload`. */
const WHOLE = Symbol.for("pi-ask-sidecar.whole-details");

export interface RecordData {
  details: Details;
  [WHOLE]?: Details;
}

function masked({ tab, kind, source }: Answer): Answer {
  const bare = { tab, source, options: [] };
  const isBlank = kind === "unanswered" || kind === "skipped";
  return isBlank ? { ...bare, kind } : { ...bare, kind: "custom", custom: MASK, secret: true };
}

export function recordOf(details: Details): RecordData {
  if (details.readByModel !== false) return { details };
  const { answers, message, images: _images, actions: _actions, ...rest } = details;
  return { details: { ...rest, answers: answers.map(masked), message: message && MASK }, [WHOLE]: details };
}

/** With the answers, unless pi has read the record from its file. */
export const detailsOfRecord = (data: Partial<RecordData> | undefined): unknown => data?.[WHOLE] ?? data?.details;

import { imageCount } from "../questionnaire/images.ts";
import type { Entry } from "./format.ts";

/**
 * An entry as the journal keeps it. A release that knows only version 1 would leave its images out of the result, and
 * show and store a secret. So just those entries are of version 2, which such a release sets aside.
 */
export function storedEntry(entry: Entry): Entry {
  const needsVersion2 = imageCount(entry.state) > 0 || entry.call.questions.some(({ secret }) => secret);
  return { ...entry, version: needsVersion2 ? 2 : 1 };
}

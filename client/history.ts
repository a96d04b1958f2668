// Past results in words, for a host's list of them.
import { clip } from "../protocol/clean-text.ts";
import { isUnanswered } from "../protocol/result/outline.ts";
import { askerIn, summarise, tagsOf } from "../protocol/result/summary.ts";
import type { Details } from "../protocol/schemas/details.ts";

const LINE_CHARACTERS = 240;

interface PastResult {
  timestamp: string;
  details: Details;
}

function headlineOf({ timestamp, details }: PastResult): string {
  const time = new Date(timestamp).toLocaleString("sv", { dateStyle: "short", timeStyle: "short" });
  const asker = askerIn({ name: details.origin?.name });
  return `${time} ${tagsOf(details)}${asker ? ` ${asker} asked:` : ""}`;
}

/** The answers on one line, or the questions where there are none. */
export function saidIn(details: Details): string {
  const said = summarise(details, isUnanswered(details) ? "questions" : "answers").map(({ text }) => text.trim());
  return clip(said.join(" · "), LINE_CHARACTERS);
}

/** Newest first, with a numbered `line` for each. */
export const historyOf = (results: PastResult[]): { line: string; headline: string; details: Details }[] =>
  [...results].reverse().map((result, index) => {
    const { details } = result;
    const headline = headlineOf(result);
    return { line: clip(`${index + 1}. ${headline} ${saidIn(details)}`, LINE_CHARACTERS), headline, details };
  });

// The table that `doctor` and `setup` print.
import { cleanLine } from "../protocol/clean-text.ts";

export interface Finding {
  text: string;
  isFault?: true;
}
export type NamedFinding = [name: string, Finding];

/** A finding's text has no full stop at its end. Leaves out the sentences that are absent. */
export const asFindingText = (sentences: (string | false | undefined)[]): string =>
  sentences.flatMap((each) => (each ? each.replace(/\.$/, "") : [])).join(". ");

export function findingLines(findings: NamedFinding[]): string[] {
  const width = Math.max(...findings.map(([name]) => name.length));
  return findings.map(([name, { text, isFault }]) => `${name.padEnd(width)}  ${isFault ? "✗ " : ""}${cleanLine(text)}`);
}

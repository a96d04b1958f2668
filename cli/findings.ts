// The table that `doctor` and `setup` print.
import { cleanLine } from "../protocol/clean-text.ts";

export interface Finding {
  text: string;
  isFault?: true;
}
export type NamedFinding = [name: string, Finding];

export function findingLines(findings: NamedFinding[]): string[] {
  const width = Math.max(...findings.map(([name]) => name.length));
  return findings.map(([name, { text, isFault }]) => `${name.padEnd(width)}  ${isFault ? "✗ " : ""}${cleanLine(text)}`);
}

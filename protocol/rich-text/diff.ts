// A diff that has no fence. Nothing in it is markup, since a backtick or star there is part of the change.
import { spansOf } from "./spans.ts";

const HEADER = /^(?:@@ -\d|\+\+\+ \S)/;
const STARTS_DIFF = /^(?:[-+ ]|@@|diff -)/;
const CHANGE_OR_CONTEXT = /^[-+ ]/;
/** An added or removed line. A rule, the edge of a box and an option such as `--force` do not match. */
const CHANGE = /^[-+](?![-+=])/;
const ITEM = /^(?:[-+] \S| )/;

const hasSign = (lines: string[], sign: "-" | "+"): boolean =>
  lines.some((line) => line.startsWith(sign) && CHANGE.test(line));

function hasBoldOrLink(line: string): boolean {
  for (const { kind } of spansOf(line)) if (kind === "bold" || kind === "link") return true;
  return false;
}

/**
 * A list of pros and cons has both signs too. Markup tells it from a diff, and a list without markup looks fine as a
 * diff.
 */
const isProsAndCons = (lines: string[]): boolean => lines.every((line) => ITEM.test(line)) && lines.some(hasBoldOrLink);

/** Where the diff is among lines with no blank one between them. A blank line does not end a diff that came before. */
export function diffAmong(
  lines: string[],
  { isAfterDiff, isSketch }: { isAfterDiff: boolean; isSketch: boolean },
): [from: number, to: number] | undefined {
  if (lines.some((line) => HEADER.test(line))) return [lines.findIndex((line) => STARTS_DIFF.test(line)), lines.length];
  const from = lines.findIndex((line) => CHANGE_OR_CONTEXT.test(line));
  const to = lines.findLastIndex((line) => CHANGE_OR_CONTEXT.test(line)) + 1;
  const body = lines.slice(from, to);
  if (from < 0 || isSketch || !body.every((line) => CHANGE_OR_CONTEXT.test(line))) return undefined;
  const isDashedList = body.every((line) => ITEM.test(line)) && hasSign(body, "-") && !hasSign(body, "+");
  const isDiff = (isAfterDiff && from === 0 && !isDashedList) || (hasSign(body, "-") && hasSign(body, "+"));
  return isDiff && !isProsAndCons(body) ? [from, to] : undefined;
}

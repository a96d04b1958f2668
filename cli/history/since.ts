// The value of `--since`.
import { MINUTE_MS } from "../../protocol/result/waiting-words.ts";

const UNITS: [name: RegExp, minutes: number][] = [
  [/^(s|secs?|seconds?)$/, 1 / 60],
  [/^(m|mins?|minutes?)$/, 1],
  [/^(h|hrs?|hours?)$/, 60],
  [/^(d|days?)$/, 24 * 60],
  [/^(w|weeks?)$/, 7 * 24 * 60],
];
const DAYS_BACK = ["today", "yesterday"];
const AGE = /^(\d+(?:\.\d+)?) *([a-z]+)(?: +ago)?$/;
const ISO = /^(\d{4}-\d\d-\d\d)(?:[t ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(z|[+-]\d\d:?\d\d)?)?$/;

function timeIn(text: string, now: number): number {
  const today = new Date(now);
  const daysBack = DAYS_BACK.indexOf(text);
  if (daysBack >= 0) return new Date(today.getFullYear(), today.getMonth(), today.getDate() - daysBack).getTime();
  const [, amount, unit = ""] = AGE.exec(text) ?? [];
  const minutes = UNITS.find(([name]) => name.test(unit))?.[1];
  if (minutes) return now - Number(amount) * minutes * MINUTE_MS;
  const [, day = "", time = "00:00", zone = ""] = ISO.exec(text) ?? [];
  // `Date` would read February 30 as a day in March.
  const isDay = day !== "" && new Date(day).toJSON()?.startsWith(day);
  // With a time and no zone, `Date` reads it as local.
  return isDay ? Date.parse(`${day}T${time}${zone.toUpperCase()}`) : Number.NaN;
}

/** In milliseconds since 1970. */
export function readSince(value: string, now: number): number {
  const time = timeIn(value.trim().toLowerCase(), now);
  if (Number.isFinite(time)) return time;
  throw new Error(
    `--since can't read “${value}”. Give an age such as 90m, 2h, 3d or 1w, the word today or yesterday, ` +
      "a date such as 2026-12-30, or a time such as 2026-12-30T14:00.",
  );
}

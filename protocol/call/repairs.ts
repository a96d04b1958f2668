// The repairs that may change a call's text, and the way to do without them.
import { isRecord } from "../plain-data.ts";
import type { Members } from "./garbled-shapes.ts";
import { withLeakedMembers, withoutLeak } from "./leaked-markup.ts";
import { withLineBreaks } from "./line-breaks.ts";

export interface Repairs {
  withLeakedMembers(members: Members): Members;
  withoutLeak(text: string): string;
  withLineBreaks(text: string): string;
}

const unchanged = <Value>(value: Value): Value => value;

export const ALL_REPAIRS: Repairs = { withLeakedMembers, withoutLeak, withLineBreaks };
const NO_REPAIRS: Repairs = { withLeakedMembers: unchanged, withoutLeak: unchanged, withLineBreaks: unchanged };

/** A program that has already parsed a model's call says `asWritten`. It stands in the call so that every reader sees it. */
export const repairsFor = (raw: unknown): Repairs =>
  isRecord(raw) && raw.asWritten === true ? NO_REPAIRS : ALL_REPAIRS;

// What the extension stores in pi's session, and reading it back. Each format has a version.
import type { ExtensionAPI, ExtensionContext, SessionEntry } from "@mariozechner/pi-coding-agent";
import type { Origin } from "../../protocol/schemas/call.ts";
import type { Details } from "../../protocol/schemas/details.ts";
import { isDetails } from "../../protocol/validators.generated.js";
import { detailsOfRecord, type RecordData } from "./masked-record.ts";

/** A message to the model with answers that no tool call is waiting for. Its `details` are the result's. */
export const ANSWERS_MESSAGE = "ask-user-answers";

export interface Opened {
  key: string;
  call: unknown;
  reopen?: boolean;
  origin?: Origin;
}

interface Entries {
  /** `session` keeps a fork, which copies entries, from inheriting the mode. */
  "ask-user-mode": { auto: boolean; session: string };
  /** A result that the model is not given. */
  "ask-user-record": RecordData;
  /** A questionnaire that no tool call holds, so that it can be found after a crash. */
  "ask-user-opened": Opened;
  /** The user aborted the turn that asked this, so it is not brought back. */
  "ask-user-aborted": { key: string };
  /** The call with this key asked again what was pending, so its result has the key in `joins`. */
  "ask-user-joined": { key: string; joins: string };
}

export function append<Type extends keyof Entries>(pi: ExtensionAPI, type: Type, data: Entries[Type]): void {
  pi.appendEntry(type, { version: 1, ...data });
}

export function dataOf<Type extends keyof Entries>(
  entry: SessionEntry,
  type: Type,
): Partial<Entries[Type]> | undefined {
  if (entry.type !== "custom" || entry.customType !== type) return undefined;
  const data = entry.data as (Entries[Type] & { version?: unknown }) | null | undefined;
  return data?.version === 1 ? data : undefined;
}

/** The result that an entry holds, wherever it is kept. Another extension's details don't pass. */
export function detailsIn(entry: SessionEntry): Details | undefined {
  let stored: unknown = detailsOfRecord(dataOf(entry, "ask-user-record"));
  if (entry.type === "message" && entry.message.role === "toolResult") stored = entry.message.details;
  if (entry.type === "custom_message" && entry.customType === ANSWERS_MESSAGE) stored = entry.details;
  return isDetails(stored) ? stored : undefined;
}

/** The same, if the model was given it. A record is only for the user. */
export const toldIn = (entry: SessionEntry): Details | undefined =>
  entry.type === "custom" ? undefined : detailsIn(entry);

export const storedResults = ({ sessionManager }: ExtensionContext): { timestamp: string; details: Details }[] =>
  sessionManager.getBranch().flatMap((entry) => {
    const details = detailsIn(entry);
    return details ? [{ timestamp: entry.timestamp, details }] : [];
  });

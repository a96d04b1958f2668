// What the extension stores in pi's session, and reading it back. Each format has a version.
import type { ExtensionAPI, ExtensionContext, SessionEntry } from "@mariozechner/pi-coding-agent";
import { MASK } from "../../protocol/constants.ts";
import { asSeenOn } from "../../protocol/result/outline.ts";
import type { Origin } from "../../protocol/schemas/call.ts";
import type { Answer, Details } from "../../protocol/schemas/details.ts";
import { isDetails } from "../../protocol/validators.generated.js";

/** A message to the model with answers that no tool call is waiting for. Its `details` are the result's. */
export const ANSWERS_MESSAGE = "ask-user-answers";
export const SCREEN_NAME = "pi";
/** pi keeps an entry's data as it was given, and JSON leaves a symbol out. `Symbol.for` outlasts a `/reload`. */
const WHOLE = Symbol.for("pi-ask-sidecar.whole-details");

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
  "ask-user-record": { details: Details; [WHOLE]?: Details };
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

function masked({ tab, kind, source }: Answer): Answer {
  const bare = { tab, source, options: [] };
  const isBlank = kind === "unanswered" || kind === "skipped";
  return isBlank ? { ...bare, kind } : { ...bare, kind: "custom", custom: MASK, secret: true };
}

/** Other users can usually read pi's session file. So a script's answers are masked there, and whole only in memory. */
export function recordOf(details: Details): Entries["ask-user-record"] {
  if (details.readByModel !== false) return { details };
  const { answers, message, images: _images, actions: _actions, ...rest } = details;
  return { details: { ...rest, answers: answers.map(masked), message: message && MASK }, [WHOLE]: details };
}

/** The result that an entry holds, wherever it is kept. Another extension's details don't pass. */
export function detailsIn(entry: SessionEntry): Details | undefined {
  const record = dataOf(entry, "ask-user-record");
  let stored: unknown = record?.[WHOLE] ?? record?.details;
  if (entry.type === "message" && entry.message.role === "toolResult") stored = entry.message.details;
  if (entry.type === "custom_message" && entry.customType === ANSWERS_MESSAGE) stored = entry.details;
  return isDetails(stored) ? stored : undefined;
}

/** The results on this branch. `isTold` if the model was given one, since a record is only for the user. */
export const storedResults = ({ sessionManager }: ExtensionContext) =>
  sessionManager.getBranch().flatMap((entry, index) => {
    const details = detailsIn(entry);
    return details ? [{ entry, index, details, isTold: entry.type !== "custom" }] : [];
  });

/** pi's transcript says where a question was answered only if that was elsewhere. */
export const asSeenInPi = (details: Details): Details => asSeenOn(SCREEN_NAME, details);

export function isAutoOn({ sessionManager }: ExtensionContext): boolean {
  const mode = sessionManager
    .getBranch()
    .flatMap((entry) => dataOf(entry, "ask-user-mode") ?? [])
    .at(-1);
  return mode?.auto === true && mode.session === sessionManager.getSessionId();
}

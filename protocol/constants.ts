// The build puts package.json's version here. It is absent where tests load the source.
declare const PACKAGE_VERSION: string | undefined;

export const VERSION = typeof PACKAGE_VERSION === "string" ? PACKAGE_VERSION : "unbuilt";
export const PROTOCOL_VERSION = 1;

/** Whether release `a` came after release `b`. */
export function isNewer(a: string, b: string): boolean {
  const others = b.split(".");
  const differences = a.split(".").map((part, at) => Number.parseInt(part, 10) - Number.parseInt(others[at] ?? "", 10));
  return (differences.find((difference) => difference !== 0) ?? 0) > 0;
}

/**
 * What a sidecar of this release can do. Our programs use no sidecar that lacks any of it, so add a name whenever they
 * come to rely on something new.
 */
export const FEATURES = [
  "images",
  "secrets",
  "screens",
  "history",
  "later",
  "omit",
  "draftsOnly",
  "edits",
  "missed",
  "agentWaits",
  "phone",
];

/** How long an asker, and its place on the screen, wait for a sidecar that vanished to be started again. */
export const RETRY_MS = 3000;

/** How long a screen keeps such a question. An asker retries for RETRY_MS, and only then moves. */
export const COMES_BACK_MS = RETRY_MS + 1000;

/** How long the shared sidecar keeps a question with no screen left and the service off. */
export const UNWATCHED_MINUTES = 30;

/** The journal keeps a questionnaire this long after its last change. */
export const JOURNAL_KEPT_MS = 14 * 24 * 60 * 60 * 1000;

/** A client with no person at it dismisses a question by itself, in a fraction of this. */
export const TIME_TO_READ_MS = 1000;

/** Shown in place of a secret. Its length is fixed, so that it reveals nothing. */
export const MASK = "••••••••";

/** An asker that has no name, and whose result no model reads. */
export const SCRIPT_NAME = "A script";

const MIB = 1024 * 1024;

export const LIMITS = {
  questions: 20,
  /** In all the questions of a call. */
  options: 2000,
  reasonCharacters: 500,
  callBytes: MIB,
  pasteBytes: MIB,
  imageBytes: 10 * MIB,
  /** In one questionnaire. */
  images: 8,
  backgroundBytes: 16 * 1024,
  /** Of a plan, or of an approval's input. */
  waitCharacters: 100_000,
  waitParts: 200,
  frameBytes: 4 * MIB,
  /** Output that a peer has not read. Past this it is cut off. */
  backlogBytes: 32 * MIB,
  waitingCalls: 256,
  /** In one `journal/dismiss`. */
  dismissals: 1000,
  /** Attached to one sidecar. */
  screens: 64,
  /** Past this the trace is renamed to `FILE.old`, and starts again. */
  traceBytes: 8 * MIB,
} as const;

// How the hooks of one question reach each other. Each is a process of its own, and Claude gives the hook that asks no
// id of the call. So that hook keeps a file, its marker, and any hook may add a line of JSON to it.
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { digest, stateDirectory } from "../../../protocol/state-folder/folders.ts";
import { isRunning } from "../../../protocol/state-folder/is-running.ts";
import { PRIVATE_FILE, PRIVATE_FOLDER } from "../../../protocol/state-folder/stored-file.ts";
import type { ClaudeCall } from "./claude-input.ts";

/**
 * A marker's name: the digests of the conversation and of the questions, the hook's start time, its pid, and Claude's
 * pid.
 */
const FILE_NAME = /^[0-9a-f]{32}-[0-9a-f]{32}-(\d+)-(\d+)-(\d+)$/;
const STARTED_AT = Math.round(performance.timeOrigin);

export interface Marker {
  /** The file's name, which is also the key of the hook's ask. */
  name: string;
  startedAt: number;
  hookPid: number;
  claudePid: number;
}

export interface MarkerNotes {
  folder?: string;
  /** The hook has printed answers with this digest. Claude may ignore them. */
  reply?: { digest: string; at: number };
  /** Claude has moved on, so the hook withdraws its question. */
  isOver?: true;
}

const markersDirectory = (): string => join(stateDirectory(), "hooks");

export const pathOf = ({ name }: Marker): string => join(markersDirectory(), name);

/** The start of the name of every marker for this call. */
export function prefixOf({ conversation, questions }: ClaudeCall): string {
  const words = questions.map(({ question, options }) => [question, options.map(({ label }) => label)]);
  return `${digest(conversation)}-${digest(JSON.stringify(words))}`;
}

export function ownMarker(call: ClaudeCall): Marker {
  const claudePid = Number(process.env.CLAUDE_PID) || process.ppid;
  const name = `${prefixOf(call)}-${STARTED_AT}-${process.pid}-${claudePid}`;
  return { name, startedAt: STARTED_AT, hookPid: process.pid, claudePid };
}

export function addNotes(marker: Marker, notes: MarkerNotes): void {
  mkdirSync(markersDirectory(), PRIVATE_FOLDER);
  appendFileSync(pathOf(marker), `${JSON.stringify(notes)}\n`, PRIVATE_FILE);
}

/** Undefined once the marker is gone. */
export function notesIn(marker: Marker): MarkerNotes | undefined {
  try {
    const lines = readFileSync(pathOf(marker), "utf8").split("\n").slice(0, -1);
    return Object.assign({}, ...lines.map((line) => JSON.parse(line)));
  } catch {
    return undefined;
  }
}

/** Returns whether this process removed it. Of two that try at once, only one does. */
export function removeMarker(marker: Marker): boolean {
  try {
    unlinkSync(pathOf(marker));
    return true;
  } catch {
    return false;
  }
}

/**
 * The markers of hooks that started before this process, newest first. A later hook has a later question, even in the
 * same words.
 */
export function earlierMarkers(prefix: string): Marker[] {
  const folder = markersDirectory();
  return (existsSync(folder) ? readdirSync(folder) : [])
    .flatMap((name) => {
      const [startedAt, hookPid, claudePid] = FILE_NAME.exec(name)?.slice(1).map(Number) ?? [];
      return startedAt && hookPid && claudePid ? { name, startedAt, hookPid, claudePid } : [];
    })
    .filter(({ name, startedAt }) => name.startsWith(prefix) && startedAt < STARTED_AT)
    .sort((a, b) => b.startedAt - a.startedAt);
}

export function withdraw(marker: Marker): void {
  if (isRunning(marker.hookPid)) addNotes(marker, { isOver: true });
}

/**
 * Withdraws all that a conversation has left open. A marker outlasts its hook for as long as its Claude runs, because
 * the hook that follows an answer may start later than this one.
 */
export function endTurn(conversation: string): void {
  for (const marker of earlierMarkers("")) {
    if (!isRunning(marker.claudePid)) removeMarker(marker);
    else if (marker.name.startsWith(digest(conversation))) withdraw(marker);
  }
}

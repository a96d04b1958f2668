// How a later hook reaches one that waits. That one keeps an empty file, and withdraws its question when the file goes.
import { existsSync, mkdirSync, readdirSync, rmSync, watch, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { digest, stateDirectory } from "../../../protocol/state-folder/folders.ts";
import { isRunning } from "../../../protocol/state-folder/is-running.ts";
import { PRIVATE_FILE, PRIVATE_FOLDER } from "../../../protocol/state-folder/stored-file.ts";
import type { ClaudeCall } from "./claude-input.ts";

/** Claude's dialog can be answered before the hook that asks has got as far as its marker. */
const PATIENCE_MS = 5000;
const LOOK_AGAIN_MS = 50;
/** The digests of the conversation and of the questions, when the hook started, and its process id. */
const FILE_NAME = /^([0-9a-f]{32}-[0-9a-f]{32})-(\d+)-(\d+)$/;
const STARTED_AT = Math.round(performance.timeOrigin);

interface Marker {
  path: string;
  call: string;
  startedAt: number;
  isWaiting: boolean;
}

const markersDirectory = (): string => join(stateDirectory(), "hooks");

/** Claude gives the hook that asks no id of the call, so it goes by its words. */
function nameOf({ conversation, questions }: ClaudeCall): string {
  const words = questions.map(({ question, options }) => [question, options.map(({ label }) => label)]);
  return `${digest(conversation)}-${digest(JSON.stringify(words))}`;
}

const remove = ({ path }: Pick<Marker, "path">): void => rmSync(path, { force: true });

/** Returns what removes it. */
export function keepMarker(call: ClaudeCall, onGone: () => void): () => void {
  const path = join(markersDirectory(), `${nameOf(call)}-${STARTED_AT}-${process.pid}`);
  mkdirSync(markersDirectory(), PRIVATE_FOLDER);
  // Watched first, so that no removal is missed.
  watch(markersDirectory(), { persistent: false }, () => existsSync(path) || onGone()).on("error", onGone);
  writeFileSync(path, "", PRIVATE_FILE);
  return () => remove({ path });
}

function readMarkers(): Marker[] {
  const folder = markersDirectory();
  return (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) => {
    const [, call, startedAt, pid] = FILE_NAME.exec(name) ?? [];
    if (!call) return [];
    return { path: join(folder, name), call, startedAt: Number(startedAt), isWaiting: isRunning(Number(pid)) };
  });
}

/** A hook that started after this one has a later question, even in the same words. */
const earlierOf = (markers: Marker[], prefix: string): Marker[] =>
  markers.filter(({ call, startedAt }) => call.startsWith(prefix) && startedAt < STARTED_AT);

/** Withdraws the call that Claude has an answer to. */
export async function withdrawCall(call: ClaudeCall): Promise<void> {
  const name = nameOf(call);
  do {
    const found = earlierOf(readMarkers(), name);
    // One message may hold the same call twice. A hook that answered leaves its marker, so that its twin stays.
    const answered = found.find(({ isWaiting }) => !isWaiting);
    for (const marker of answered ? [answered] : found) remove(marker);
    if (found.length > 0) return;
    await sleep(LOOK_AGAIN_MS);
  } while (performance.now() < PATIENCE_MS);
}

/** Withdraws all that a conversation has left open, and removes what any killed hook left behind. */
export function withdrawAll(conversation: string): void {
  const markers = readMarkers();
  const left = [...earlierOf(markers, digest(conversation)), ...markers.filter(({ isWaiting }) => !isWaiting)];
  for (const marker of left) remove(marker);
}

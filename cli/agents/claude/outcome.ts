// What became of a question in Claude. The hook that asked can't see that, so a later process tells the sidecar.
import { setTimeout as sleep } from "node:timers/promises";
import { type SocketAsker, sharedAsker } from "../../../client/sidecar/socket-asker.ts";
import type { Origin } from "../../../protocol/schemas/call.ts";
import { isRunning } from "../../../protocol/state-folder/is-running.ts";
import { STARTER } from "../../own-sidecar.ts";
import { AGENT_TITLES } from "../titles.ts";
import type { ClaudeAnswers } from "./claude-input.ts";
import { earlierMarkers, type Marker, type MarkerNotes, notesIn, prefixOf, removeMarker, withdraw } from "./markers.ts";

/**
 * How long to wait for the asking hook. The person can answer Claude's dialog before that hook has written its marker.
 */
const PATIENCE_MS = 5000;
const LOOK_AGAIN_MS = 50;
/** A quitting Claude is gone within this time. The sidecar waits longer before it lists a question as missed. */
const CLAUDE_EXIT_MS = 2500;

const hookAsker = (): SocketAsker => sharedAsker(STARTER);

export const askOf = ({ name }: Marker, { folder }: MarkerNotes = {}): { key: string; origin: Origin } => ({
  key: `claude/${name}`,
  origin: { name: AGENT_TITLES.claude, cwd: folder },
});

async function waitUntil(isDone: () => boolean): Promise<void> {
  for (const deadline = Date.now() + PATIENCE_MS; !isDone() && Date.now() < deadline; ) await sleep(LOOK_AGAIN_MS);
}

/** Withdraws a question that Claude's dialog has ended, also if its hook was killed. */
async function endedInClaude(marker: Marker, { byPerson }: { byPerson: boolean }): Promise<void> {
  const ask = askOf(marker, notesIn(marker));
  withdraw(marker);
  // Wait for the hook to exit. While it runs, its ask may not have reached the sidecar yet.
  await waitUntil(() => !isRunning(marker.hookPid));
  removeMarker(marker);
  if (byPerson) await hookAsker().acknowledge({ ...ask, cancelled: true });
}

/** Acknowledges the reply that holds exactly the answers which Claude took, and returns when it was printed. */
async function acknowledgeReply(markers: Marker[], answersDigest: string): Promise<number | undefined> {
  for (const marker of markers) {
    const notes = notesIn(marker);
    if (notes?.reply?.digest !== answersDigest || !removeMarker(marker)) continue;
    await hookAsker().acknowledge(askOf(marker, notes));
    return notes.reply.at;
  }
  return undefined;
}

/** Runs once Claude has answers to this call, whether from one of our hooks or from its own dialog. */
export async function afterAnswers(call: ClaudeAnswers): Promise<void> {
  const prefix = prefixOf(call);
  await waitUntil(() => earlierMarkers(prefix).length > 0);
  const markers = earlierMarkers(prefix);
  const repliedAt = (await acknowledgeReply(markers, call.answersDigest)) ?? 0;
  // One message may hold the same call twice, so a hook that was already waiting at the reply has a call of its own.
  const isTwin = (marker: Marker): boolean =>
    marker.startedAt < repliedAt && (isRunning(marker.hookPid) || notesIn(marker)?.reply !== undefined);
  const ended = markers.filter((marker) => !isTwin(marker) && notesIn(marker));
  await Promise.all(ended.map((marker) => endedInClaude(marker, { byPerson: !call.timedOut })));
}

/** Claude sends its hook the same signal for Esc as when it is itself ended. Only after Esc does Claude live on. */
export async function afterSignal(markerName: string): Promise<void> {
  await sleep(CLAUDE_EXIT_MS);
  const markers = earlierMarkers(markerName).filter(({ name }) => name === markerName);
  for (const marker of markers) await endedInClaude(marker, { byPerson: isRunning(marker.claudePid) });
}

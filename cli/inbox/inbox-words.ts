// What the inbox in a terminal, `web` and the service say when they open and close.
import { listWaiting } from "../../client/inbox/list-waiting.ts";
import { isServiceOn } from "../../protocol/background/service-state.ts";
import { UNWATCHED_MINUTES } from "../../protocol/constants.ts";
import { loadSharedSettings } from "../../protocol/settings/shared.ts";
import { lineOf } from "../list.ts";
import { CLIENT } from "../own-sidecar.ts";

/** `place` is "here" or "there". */
export const whatAppears = (place: string): string =>
  loadSharedSettings().settings.share
    ? `What pi, scripts and the agents that you have set up wait for appears ${place}.`
    : `Sharing is off, so only headless agents' questions appear ${place}.`;

/** The lines that list what still waits after this screen closes. Empty if nothing waits. */
export async function whatStillWaits(): Promise<string[]> {
  const { items, headless } = await listWaiting(CLIENT).catch(() => ({ items: [], headless: [] }));
  if (items.length === 0) return [];
  const limit =
    `An asker that shows no dialog of its own gives up after ${UNWATCHED_MINUTES} minutes with no inbox open. To keep ` +
    "it waiting, run `ask-sidecar service start`.";
  // Only an agent's own dialog is read-only, or of another kind than a question.
  const mayGiveUp = headless.some(({ kind = "question", readOnly }) => kind === "question" && !readOnly);
  return [
    items.length === 1 ? "1 question still waits:" : `${items.length} questions still wait:`,
    ...items.map(lineOf),
    "Answer in `ask-sidecar inbox` or `ask-sidecar web`.",
    ...(mayGiveUp && !isServiceOn() ? [limit] : []),
  ];
}

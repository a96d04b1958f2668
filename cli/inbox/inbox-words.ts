// What the inbox in a terminal, `web` and the service say when they open and close.
import { listWaiting } from "../../client/inbox/list-waiting.ts";
import { isServiceOn } from "../../protocol/background/service-state.ts";
import { UNWATCHED_MINUTES } from "../../protocol/constants.ts";
import { loadSharedSettings } from "../../protocol/settings/shared.ts";
import { lineOf } from "../list.ts";
import { CLIENT } from "../own-sidecar.ts";

export const whoseQuestions = (): string =>
  `${loadSharedSettings().settings.share ? "Every agent's" : "Sharing is off, so only headless agents'"} questions`;

/** The lines that list what still waits after this screen closes. Empty if nothing waits. */
export async function whatStillWaits(): Promise<string[]> {
  const { items, headless } = await listWaiting(CLIENT).catch(() => ({ items: [], headless: [] }));
  if (items.length === 0) return [];
  const limit =
    `A headless asker gives up after ${UNWATCHED_MINUTES} minutes with no inbox open. To keep it waiting, run ` +
    "`ask-sidecar service start`.";
  return [
    items.length === 1 ? "1 question still waits:" : `${items.length} questions still wait:`,
    ...items.map(lineOf),
    "Answer in `ask-sidecar inbox` or `ask-sidecar web`.",
    ...(headless.length > 0 && !isServiceOn() ? [limit] : []),
  ];
}

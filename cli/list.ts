import { listWaiting } from "../client/inbox/list-waiting.ts";
import { cleanLine } from "../protocol/clean-text.ts";
import { askerIn } from "../protocol/result/summary.ts";
import { ageOf, factsOf, runOf } from "../protocol/result/waiting-words.ts";
import type { Waiting } from "../protocol/schemas/waiting.ts";
import { loadSharedSettings } from "../protocol/settings/shared.ts";
import { withTilde } from "../protocol/state-folder/folders.ts";
import { complain } from "./exit.ts";
import { CLIENT } from "./own-sidecar.ts";

export function lineOf(item: Waiting, index: number, listed: Waiting[]): string {
  const { asker, folder, question } = item;
  const status = [runOf(item, listed), ageOf(item, Date.now()), ...factsOf(item)].filter(Boolean);
  const who = askerIn({ name: asker, cwd: folder && withTilde(folder) });
  return `${index + 1}. ${who}: ${cleanLine(question)} [${status.join(", ")}]`;
}

/** Prints one line on stdout for each questionnaire and nothing else, so that `wc -l` counts them. */
export async function runList({ json }: { json?: boolean }): Promise<void> {
  const { items: all, headless, faults } = await listWaiting(CLIENT);
  const { settings, warning } = loadSharedSettings();
  // With `share` off, a headless asker's question still shows in the inboxes, but not in a status bar.
  const items = settings.share ? all : all.filter((item) => !headless.includes(item));
  for (const fault of [warning ?? [], faults].flat()) complain(fault);
  if (!json && items.length === 0 && process.stdout.isTTY) process.stderr.write("No question waits.\n");
  const entries = items.map(({ notification: _, secret: _secret, ...entry }) => entry);
  // A reader such as `head` may leave early.
  process.stdout
    .on("error", () => {})
    .write(json ? `${JSON.stringify(entries)}\n` : items.map((item, at) => `${lineOf(item, at, items)}\n`).join(""));
}

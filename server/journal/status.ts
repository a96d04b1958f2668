import { uptime } from "node:os";
import { isRunning } from "../is-running.ts";
import type { Entry } from "./format.ts";

/** How a saved questionnaire stands, in words for `ask-sidecar doctor`. */
export function statusOf({ state: { ending }, acknowledged, openIn }: Entry, savedAt: number): string {
  if (ending) return ending === "interrupted" || acknowledged ? ending : `${ending}, not delivered`;
  // After a reboot, the id is another process's.
  const isOfThisBoot = savedAt > Date.now() - uptime() * 1000;
  return openIn !== undefined && isOfThisBoot && isRunning(openIn) ? "open" : "not answered";
}

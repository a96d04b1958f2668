import { clip } from "../clean-text.ts";
import { LIMITS } from "../constants.ts";
import type { AgentWait } from "../schemas/agent-wait.ts";
import { longestRunOfBackticks } from "./exact-text.ts";

/** A longer run would need a fence that is too long to be read as one. */
const MOST_BACKTICKS = 1000;

/** Cuts an input that is too long for a screen. What was cut can only be read. */
export function withinLimits(wait: AgentWait): AgentWait {
  const most = LIMITS.waitCharacters;
  if (wait.kind === "plan" && wait.plan.length > most) {
    return { ...wait, plan: clip(wait.plan, most), readOnly: "notWhole" };
  }
  if (wait.kind !== "approval") return wait;
  const length = wait.parts.reduce((sum, { label = "", text }) => sum + label.length + text.length, 0);
  const fitsFence = wait.parts.every(({ text }) => longestRunOfBackticks(text) <= MOST_BACKTICKS);
  if (length <= most && wait.parts.length <= LIMITS.waitParts && fitsFence) return wait;
  const kept = wait.parts.slice(0, LIMITS.waitParts);
  const parts = kept.map((part) => ({
    ...part,
    label: part.label && clip(part.label, 200),
    text: clip(part.text, Math.floor(most / kept.length) - 200),
  }));
  return { ...wait, parts, readOnly: "notWhole" };
}

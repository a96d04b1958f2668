// The pi-subagents package loads no installed extension into a foreground child, only those in a registry of its own.
// The package's copies share that registry, and a registry of limits on children, under these versioned symbols.
import { realpathSync } from "node:fs";
import { patchMethod } from "./patch-method.ts";

const REQUIRED = Symbol.for("pi-subagents.required-child-extensions.v1");
const CEILINGS = Symbol.for("pi-subagents.capability-ceiling.v1");

type Registration = { ceiling?: { version?: unknown; denyExtensions?: unknown } } | undefined;
const shared = globalThis as { [REQUIRED]?: { version?: unknown; bySession?: unknown }; [CEILINGS]?: unknown };

const allows = (registration: Registration): boolean =>
  registration?.ceiling?.version === 1 && registration.ceiling.denyExtensions === false;

/**
 * Anything unreadable counts as a ban. A missing registry does too, since pi-subagents creates it before any launch.
 */
function allowsExtensions(sessionId: string): boolean {
  const ceilings = shared[CEILINGS];
  if (!(ceilings instanceof Map) || [...ceilings.keys()].some((id) => typeof id !== "string")) return false;
  const registrations: unknown = ceilings.get(sessionId) ?? new Map();
  return registrations instanceof Map && [...registrations.values()].every(allows);
}

/**
 * Has pi-subagents load `entry` into this session's children, until `ended` aborts. A real registration would lock out
 * the next one, which may be a policy's, and would fail every launch while extensions are denied. So this is only the
 * registry's fallback.
 */
export function loadIntoChildren(entry: string, sessionId: string, ended: AbortSignal): void {
  shared[REQUIRED] ??= { version: 1, bySession: new Map() };
  const { version, bySession } = shared[REQUIRED];
  // A foreground child shares this process, and hands on to its own children what it was given.
  if (version !== 1 || !(bySession instanceof Map) || Object.hasOwn(bySession, "get")) return;
  const ours = [{ id: "pi-ask-sidecar", path: realpathSync(entry) }];
  const patch = patchMethod(
    bySession,
    "get",
    (get, id: unknown) => get(id) ?? (id === sessionId && allowsExtensions(id) ? ours : undefined),
  );
  if (patch) ended.addEventListener("abort", patch.undo);
}

/** pi-subagents names a child's agent in its system prompt. */
export const agentNameIn = (systemPrompt: string): string | undefined =>
  /<active_agent name="([^"]+)"/.exec(systemPrompt)?.[1];

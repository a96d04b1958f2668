// The pi-subagents package loads no installed extension into a foreground child, only those in a registry of its own.
// Its copies share that registry, and the one of limits on children, under these versioned symbols.
import { realpathSync } from "node:fs";

const REQUIRED = Symbol.for("pi-subagents.required-child-extensions.v1");
const CEILINGS = Symbol.for("pi-subagents.capability-ceiling.v1");

type Extensions = readonly { id: string; path: string }[];
const shared = globalThis as {
  [REQUIRED]?: { version: number; bySession: Map<string, Extensions> };
  [CEILINGS]?: Map<string, Map<symbol, { ceiling?: { denyExtensions?: boolean } }>>;
};

const deniesExtensions = (sessionId: string): boolean =>
  [...(shared[CEILINGS]?.get(sessionId)?.values() ?? [])].some(({ ceiling }) => ceiling?.denyExtensions);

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
  bySession.get = (id) =>
    Map.prototype.get.call(bySession, id) ?? (id === sessionId && !deniesExtensions(id) ? ours : undefined);
  ended.addEventListener("abort", () => Reflect.deleteProperty(bySession, "get"));
}

// What an agent's folder tells our MCP server of the session that has made a call.
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";

export interface AskingSession {
  title?: string;
  lastMessage?: string;
  /** Set only if the agent's sessions share a process. */
  id?: string;
}

interface ArrivedCall {
  arguments: unknown;
  meta: Record<string, unknown> | undefined;
}

/** Resolves with every session whose own records hold this very call. It may reject. */
export type SessionFinder = (call: ArrivedCall) => Promise<AskingSession[]>;

/** The transcripts in a folder, at any depth, that were written since our server started. No other holds a call to it. */
export async function liveTranscriptsIn(folder: string): Promise<{ path: string; size: number }[]> {
  const names = (await readdir(folder, { recursive: true })).filter((name) => name.endsWith(".jsonl"));
  const found = names.map(async (name) => {
    const path = join(folder, name);
    const stats = await stat(path).catch(() => undefined);
    return stats && stats.mtimeMs >= performance.timeOrigin ? { path, size: stats.size } : [];
  });
  return (await Promise.all(found)).flat();
}

// Finds the session that has called our MCP server, by the id of the call. The server's variable with the session's id
// is of no use here, because it keeps the old id after `/clear`.
import { createReadStream } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { liveTranscriptsIn, type SessionFinder } from "../asking-session.ts";
import { folderIn } from "../setup/agent-setup.ts";
import type { ClaudeSession } from "./claude-input.ts";
import { lastMessageOf, titleOf } from "./transcript.ts";

const CALL_ID_FIELD = "claudecode/toolUseId";
/** A call that still runs is at the end of its transcript. */
const END_BYTES = 2 ** 20;
/** Claude cuts the name of a project's folder here, and adds a hash. */
const NAME_CHARACTERS = 200;
const SUBAGENTS_TRANSCRIPT = /^(.+)[\\/]subagents[\\/]agent-([\w-]+)\.jsonl$/;

async function projectFolders(): Promise<string[]> {
  const projects = join(folderIn("CLAUDE_CONFIG_DIR", ".claude"), "projects");
  const shortened = (name: string): string => name.slice(0, NAME_CHARACTERS);
  const ours = [process.cwd(), process.env.CLAUDE_PROJECT_DIR ?? []]
    .flat()
    .map((path) => shortened(path.replace(/[^a-zA-Z0-9]/g, "-")));
  return (await readdir(projects)).filter((name) => ours.includes(shortened(name))).map((name) => join(projects, name));
}

function sessionAt(path: string): ClaudeSession {
  const [, parent, agentId] = SUBAGENTS_TRANSCRIPT.exec(path) ?? [];
  const transcriptPath = parent ? `${parent}.jsonl` : path;
  return { transcriptPath, agentId, sessionId: "", agentType: undefined, folder: undefined };
}

export const findClaudeSessions: SessionFinder = async ({ meta }) => {
  const id = meta?.[CALL_ID_FIELD];
  if (typeof id !== "string") return [];
  const transcripts = (await Promise.all((await projectFolders()).map(liveTranscriptsIn))).flat();
  const found = transcripts.map(async ({ path, size }) => {
    const end = await text(createReadStream(path, { start: Math.max(0, size - END_BYTES) }));
    // A text that only quotes the call has its quotation marks escaped. A call that has a result is over.
    const has = (field: string): boolean => end.includes(`"${field}":${JSON.stringify(id)}`);
    if (!has("id") || has("tool_use_id")) return [];
    const session = sessionAt(path);
    return { title: titleOf(session), lastMessage: lastMessageOf(session) };
  });
  return (await Promise.all(found)).flat();
};

// A session's title and last message. The format of a transcript is Claude's own, and may change, so nothing but these
// two texts rests on it.
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import { isRecord } from "../../../protocol/plain-data.ts";
import { jsonLinesIn } from "../json-lines.ts";
import type { ClaudeSession } from "./claude-input.ts";

/** A transcript can have hundreds of megabytes, so only this much of each end is read. */
const END_BYTES = 2 ** 20;

type Line = Record<string, unknown>;

/** There are none if Claude keeps no transcript. */
function linesAt(end: "start" | "end", path: string | undefined): Line[] {
  try {
    const file = openSync(path ?? "", "r");
    const bytes = Buffer.alloc(END_BYTES);
    const position = end === "start" ? 0 : Math.max(0, fstatSync(file).size - END_BYTES);
    const length = readSync(file, bytes, 0, END_BYTES, position);
    closeSync(file);
    return jsonLinesIn(bytes.toString("utf8", 0, length));
  } catch {
    return [];
  }
}

const isText = (value: unknown): value is string => typeof value === "string" && value.trim() !== "";

function textsOf(lines: Line[], role: string): string[] {
  const contents = lines.flatMap(({ type, isMeta, message }) =>
    type === role && !isMeta && isRecord(message) ? message.content : [],
  );
  return contents.map((block) => (isRecord(block) ? block.text : block)).filter(isText);
}

/** Claude stores a slash command and its output as the user's messages, in tags. */
const isTyped = (text: string): boolean => !text.startsWith("<");

/** A subagent has a transcript of its own. */
export const ownTranscriptOf = ({ transcriptPath, agentId }: ClaudeSession): string | undefined =>
  transcriptPath && agentId
    ? join(transcriptPath.replace(/\.jsonl$/, ""), "subagents", `agent-${agentId}.jsonl`)
    : transcriptPath;

/** Only of this turn, since an earlier message would seem to explain a command that it was not written for. */
export function lastMessageOf(session: ClaudeSession): string | undefined {
  const lines = linesAt("end", ownTranscriptOf(session));
  const promptAt = lines.findLastIndex((line) => textsOf([line], "user").some(isTyped));
  return textsOf(lines.slice(promptAt + 1), "assistant").at(-1);
}

/** The name that the person gave the session, or else Claude's title for it, or else its first prompt. */
export function titleOf({ transcriptPath }: ClaudeSession): string | undefined {
  const first = linesAt("start", transcriptPath);
  const lines = [...first, ...linesAt("end", transcriptPath)];
  const latest = (field: string): string | undefined => lines.map((line) => line[field]).findLast(isText);
  return latest("customTitle") ?? latest("aiTitle") ?? textsOf(first, "user").find(isTyped);
}

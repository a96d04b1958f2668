// What Gemini CLI's transcripts add to a prompt. Their path is documented and their lines are not, so nothing here is
// required: a line in another shape is passed over.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isRecord, recordsIn } from "../../../protocol/plain-data.ts";
import { jsonLinesIn } from "../json-lines.ts";
import type { GeminiPrompt } from "./prompt.ts";

export interface GeminiCall {
  name: string;
  args: Record<string, unknown>;
}

export interface Transcript {
  path: string;
  firstRequest?: string;
  lastMessage?: string;
  /** The calls of the model's latest message that have no result yet. */
  openCalls: GeminiCall[];
  /** When the conversation last moved. Gemini also writes notices and summaries, which do not count. */
  movedAt: number;
}

const textOf = ({ content }: Record<string, unknown>): string =>
  typeof content === "string"
    ? content
    : recordsIn(content)
        .flatMap(({ text, thought }) => (typeof text === "string" && !thought ? text : []))
        .join("");

export const changedAt = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

export function readTranscript(path: string): Transcript {
  const lines = existsSync(path) ? jsonLinesIn(readFileSync(path, "utf8")) : [];
  const messages = lines.filter(({ type }) => type === "user" || type === "gemini");
  const textsOf = (type: string): string[] => messages.filter((it) => it.type === type).map(textOf);
  const last = messages.at(-1);
  // A message from before the person's last one says nothing of this turn's calls.
  const lastSaid = messages.findLast((it) => textOf(it).trim());
  // Gemini writes a message again when its calls end, with a new time on each call.
  const calls = recordsIn(last?.toolCalls);
  const times = [last, ...calls].map((it) => Date.parse(String(it?.timestamp))).filter(Number.isFinite);
  return {
    path,
    firstRequest: textsOf("user").find((text) => text.trim() && !text.startsWith("<session_context>")),
    lastMessage: lastSaid?.type === "gemini" ? textOf(lastSaid) : undefined,
    openCalls: calls.flatMap(({ name, args, status }) =>
      status === "scheduled" && typeof name === "string" && isRecord(args) ? { name, args } : [],
    ),
    movedAt: times.length > 0 ? Math.max(...times) : Math.floor(changedAt(path)),
  };
}

/** A subagent's prompt names the main transcript. Its own is in a folder beside that, and the newest comes first. */
export function subagentTranscripts({ transcriptPath, sessionId }: GeminiPrompt): Transcript[] {
  const folder = join(dirname(transcriptPath), basename(sessionId));
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.endsWith(".jsonl"))
    .map((name) => readTranscript(join(folder, name)))
    .sort((a, b) => b.movedAt - a.movedAt);
}

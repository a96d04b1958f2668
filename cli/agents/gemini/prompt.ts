// Reads the input of Gemini CLI's `Notification` hook.
import { isRecord } from "../../../protocol/plain-data.ts";

export interface GeminiPrompt {
  sessionId: string;
  transcriptPath: string;
  cwd: string;
  /** When Gemini ran the hook, in milliseconds. */
  at: number;
  details: Record<string, unknown>;
}

type Reading = { kind: "prompt"; prompt: GeminiPrompt } | { kind: "otherNotification" } | { kind: "unknown" };

export function readPrompt(input: unknown): Reading {
  if (!isRecord(input) || typeof input.notification_type !== "string") return { kind: "unknown" };
  if (input.notification_type !== "ToolPermission") return { kind: "otherNotification" };
  const { session_id: sessionId, transcript_path: transcriptPath, cwd, details } = input;
  const at = Date.parse(String(input.timestamp));
  const hasPlaces = typeof sessionId === "string" && typeof transcriptPath === "string" && typeof cwd === "string";
  if (!hasPlaces || !isRecord(details) || Number.isNaN(at)) return { kind: "unknown" };
  return { kind: "prompt", prompt: { sessionId, transcriptPath, cwd, at, details } };
}

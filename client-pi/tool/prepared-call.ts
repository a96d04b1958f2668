// pi checks a call against the tool's schema before it runs, and would refuse spellings that have one clear meaning.
import { readOrRefuse, readOutline } from "../../protocol/call/read-call.ts";
import { jsonBytes } from "../../protocol/call/size.ts";
import { isRecord } from "../../protocol/plain-data.ts";

const LARGE_CALL_BYTES = 64 * 1024;

/**
 * What pi checks, and other extensions see: the call as read. Checking thousands of options takes pi longer than it
 * takes us to show them, so a large call passes as its outline, and only the sidecar reads it.
 */
export function prepareCall(raw: unknown): object {
  const isLarge = jsonBytes(raw, LARGE_CALL_BYTES) > LARGE_CALL_BYTES;
  return isLarge ? { questions: readOutline(raw), unread: raw } : readOrRefuse(raw);
}

export const callIn = (prepared: unknown): unknown => (isRecord(prepared) && prepared.unread) || prepared;

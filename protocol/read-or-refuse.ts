import { refusal } from "./errors.ts";
import { readCall } from "./read-call/index.ts";
import type { Call } from "./schemas/call.ts";

/** The call as read. Throws the refusal that its asker gets instead. */
export function readOrRefuse(raw: unknown): Call {
  const reading = readCall(raw);
  if (reading.kind === "refused") throw refusal(reading.problems);
  return reading.call;
}

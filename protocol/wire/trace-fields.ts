// What the trace may say about a message or a fault. Only what is listed here gets in, so nothing typed can.
import { constants } from "node:os";
import type { MethodName, Params, RequestName, Result } from "../schemas/methods.ts";
import { paramsValidators, resultValidators, type Validator } from "../validators.generated.js";
import type { TraceFields } from "./trace.ts";

/** An error, a warning or stderr may quote what was typed. The trace says only which of these it holds. */
const CLUES = [
  ...Object.keys(constants.errno),
  ...["RangeError", "ReferenceError", "SyntaxError", "TypeError", "MODULE_NOT_FOUND", "out of memory"],
  ...["can't be saved", "can't be read", "can't be written", "can't ask here", "protocol version"],
  ...["was refused", "not valid", "was ignored", "handler threw", "past the limit", "does not offer", "died"],
  ...["nobody to ask", "Nobody answered", "screen failed"],
];

export function cluesIn(text: string): string | undefined {
  const place = /\bsidecar\.cjs:\d+:\d+/.exec(text) ?? [];
  return [...CLUES.filter((clue) => text.includes(clue)), ...place].join(", ") || undefined;
}

/** Our ids are digests. Any other id might be typed text, so it stays out of the trace. */
const questionnaire = (id: string): string | undefined => (/^[0-9a-f]{32}$/.test(id) ? id : undefined);

const OF_PARAMS: { [Method in MethodName]?: (params: Params<Method>) => TraceFields } = {
  initialize: ({ protocolVersion, client, presents }) => ({ protocolVersion, client: client.name, presents }),
  configure: ({ auto, timeouts, presenter }) => ({ auto, timeouts, presents: presenter?.presents }),
  ask: ({ reopen }) => ({ reopen }),
  intent: ({ id, intent, sequence, late }) => ({
    questionnaire: questionnaire(id),
    kind: intent.kind,
    collapsed: intent.kind === "collapse" ? intent.collapsed : undefined,
    sequence,
    late,
  }),
  "view/open": ({ id, sequence }) => ({ questionnaire: questionnaire(id), sequence }),
  "view/patch": ({ revision }) => ({ revision }),
  "view/close": ({ id, ending }) => ({ questionnaire: questionnaire(id), ending }),
  attention: ({ id, active, ending }) => ({ questionnaire: questionnaire(id), active, ending }),
  warning: ({ message }) => ({ clues: cluesIn(message) }),
};

const OF_RESULT: { [Method in RequestName]?: (result: Result<Method>) => TraceFields } = {
  ask: ({ details }) => ({ ending: details.ending }),
  "dialog/select": (reply) => ({ dismissed: reply === null }),
  "dialog/input": (reply) => ({ dismissed: reply === null }),
  "dialog/form": ({ action }) => ({ action }),
};

export interface TracedMessage {
  id?: unknown;
  params?: unknown;
  result?: unknown;
  error?: { code: number; message: string; data?: unknown };
}

/** For a reply, `method` is that of its request. `isOwn` says that this process wrote the message. */
export function messageFields(method: string | undefined, message: TracedMessage, isOwn: boolean): TraceFields {
  // Reads only a value that is valid, since a kind or an ending could otherwise be any text.
  const listed = (value: unknown, isValid: Validator | undefined, read: unknown): TraceFields =>
    typeof read === "function" && (isValid ? isValid(value) : isOwn) ? read(value) : {};
  const { id, params, result, error } = message;
  const known = method !== undefined && Object.hasOwn(paramsValidators, method) ? (method as MethodName) : undefined;
  const head = {
    method: known ?? (method === undefined || method === "$/cancelRequest" ? method : "unknown"),
    id: typeof id === "number" || typeof id === "string" ? id : undefined,
  };
  if (error) return { ...head, error: error.code, clues: cluesIn(error.message) };
  if (!known) return head;
  if (result === undefined) return { ...head, ...listed(params, paramsValidators[known], OF_PARAMS[known]) };
  const request = known as RequestName;
  return { ...head, reply: true, ...listed(result, resultValidators[request], OF_RESULT[request]) };
}

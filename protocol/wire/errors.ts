import { ResponseError } from "vscode-jsonrpc/node";
import type { Problem } from "../schemas/call.ts";

export const ErrorCode = {
  parse: -32700,
  invalidRequest: -32600,
  unknownMethod: -32601,
  /** Bad params, or a refused call: `data.problems` lists the faults. */
  refused: -32602,
  internal: -32603,
  nobodyToAsk: -32001,
  notInitialized: -32002,
  unsupportedVersion: -32003,
  queueFull: -32004,
  presenterFailed: -32005,
} as const;
type ErrorName = keyof typeof ErrorCode;

export const failure = (name: ErrorName, message: string): Error => new ResponseError(ErrorCode[name], message);

export const isFailure = (error: unknown, name: ErrorName): boolean =>
  error instanceof ResponseError && error.code === ErrorCode[name];

export function problemsError(heading: string, problems: Problem[]): Error {
  const lines = problems.map(({ path, message }) => `- ${path ? `${path}: ` : ""}${message}`);
  return new ResponseError(ErrorCode.refused, [heading, ...lines].join("\n"), { problems });
}

export const refusal = (problems: Problem[]): Error =>
  problemsError("The call was refused, and the user has not seen it. Fix all of this and call again:", problems);

export const nobodyToAsk = (): Error =>
  failure("nobodyToAsk", "There is nobody to ask here: the user never saw the questions. Ask in plain text instead.");

export const nobodyAnswered = (): Error =>
  failure(
    "nobodyToAsk",
    "Nobody answered: the user's screen closed first. This is not a decline. Ask in plain text instead.",
  );

/** Something is listening, and can't be asked. `fault` is whole sentences, with the fix. */
export const unreachable = (fault: string): Error =>
  failure("nobodyToAsk", `Nobody could be asked. This is not a decline. ${fault} Ask in plain text instead.`);

/** The other end is gone, as opposed to having answered with an error. */
export class Disconnected extends Error {}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Of an error from the system, such as `ENOENT`. */
export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

/** Whether a failed connection means that the socket is missing or dead. */
export const isNobodyListening = (error: unknown): boolean =>
  ["ECONNREFUSED", "ENOENT", "ENOTDIR", "ENOTSOCK"].includes(codeOf(error) ?? "");

export const presenterFailed = (error: unknown): Error =>
  failure(
    "presenterFailed",
    `The user's screen failed, so there is no answer. This is not a decline. Cause: ${messageOf(error)}`,
  );

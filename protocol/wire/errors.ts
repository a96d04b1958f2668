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

/** Another ask has the key, or has had its result. */
export const isKeyTaken = (error: unknown): boolean =>
  error instanceof ResponseError && (error.data?.problems ?? []).some(({ path }: Problem) => path === "key");

/** `message` is for a model, and `forPerson` says the same to whoever ran a script. */
const twiceWorded = (name: ErrorName, message: string, forPerson: string): Error =>
  new ResponseError(ErrorCode[name], message, { forPerson });

const NO_SCREEN = "Run this with a terminal on stderr, or start `ask-sidecar inbox` or `ask-sidecar web` first.";

export const nobodyToAsk = (): Error =>
  twiceWorded(
    "nobodyToAsk",
    "There is nobody to ask here: the user never saw the questions. Ask in plain text instead.",
    `There is nobody to ask. ${NO_SCREEN}`,
  );

export const nobodyAnswered = (): Error =>
  twiceWorded(
    "nobodyToAsk",
    "Nobody answered: the user's screen closed first. This is not a decline. Ask in plain text instead.",
    `Nobody answered: the screen closed first. ${NO_SCREEN}`,
  );

/** Something is listening, and can't be asked. `fault` is whole sentences, with the fix. */
export const unreachable = (fault: string): Error =>
  twiceWorded(
    "nobodyToAsk",
    `Nobody could be asked. This is not a decline. ${fault} Ask in plain text instead.`,
    `Nobody could be asked. ${fault}`,
  );

/** The "nobody to ask" error for a secret question, which must not be asked in plain text either. `cause` is a clause. */
export const unfitForSecret = (cause: string, fix: string): Error =>
  twiceWorded(
    "nobodyToAsk",
    `Nobody was asked: ${cause}. This is not a decline. ${fix}`,
    `Nobody was asked: ${cause}. ${fix}`,
  );

/** The error without its advice to a model. */
export function forPerson(error: unknown): unknown {
  if (!(error instanceof ResponseError)) return error;
  const sent: unknown = error.data?.forPerson;
  return new ResponseError(error.code, typeof sent === "string" ? sent : error.message);
}

/** The other end is gone, as opposed to having answered with an error. */
export class Disconnected extends Error {}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The code of an error from the system, such as `ENOENT`. */
export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

/** Whether a failed connection means that the socket is missing or dead. */
export const isNobodyListening = (error: unknown): boolean =>
  ["ECONNREFUSED", "ENOENT", "ENOTDIR", "ENOTSOCK"].includes(codeOf(error) ?? "");

export const presenterFailed = (error: unknown): Error =>
  twiceWorded(
    "presenterFailed",
    `The user's screen failed, so there is no answer. This is not a decline. Cause: ${messageOf(error)}`,
    `The screen failed, so there is no answer. Cause: ${messageOf(error)}`,
  );

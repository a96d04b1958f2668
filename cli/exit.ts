// What a command prints, and its exit codes.
import { cleanText } from "../protocol/clean-text.ts";
import { FIX_THE_FOLDER } from "../protocol/state-folder/folders.ts";
import { codeOf, isFailure, messageOf } from "../protocol/wire/errors.ts";

export const ENDING_CODES = { submitted: 0, declined: 4, redirected: 4, timedOut: 5, auto: 5 };

export const complain = (message: string): void => void process.stderr.write(`ask-sidecar: ${cleanText(message)}\n`);

/** Resolves once stdout has taken the text. */
export const printResult = (text: string): Promise<void> =>
  new Promise<void>((resolve, reject) => {
    process.stdout.on("error", reject).write(`${text}\n`, (error) => (error ? reject(error) : resolve()));
  }).catch((error) => {
    throw new Error(`The answer could not be printed (${messageOf(error)}). \`ask-sidecar history --missed\` has it.`);
  });

/** For work in the state folder, where an error of the system names only a path. */
export const withFolderFix = (error: unknown): string =>
  codeOf(error) ? `The state folder can't be used (${messageOf(error)}). ${FIX_THE_FOLDER}` : messageOf(error);

export function reportFailure(error: unknown): void {
  complain(messageOf(error));
  process.exitCode = isFailure(error, "refused") ? 2 : isFailure(error, "nobodyToAsk") ? 3 : 1;
}

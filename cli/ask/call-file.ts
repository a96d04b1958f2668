import { createReadStream } from "node:fs";
import { readOrRefuse } from "../../protocol/call/read-call.ts";
import { LIMITS } from "../../protocol/constants.ts";
import { decodeText, UNKNOWN_ENCODING } from "../../protocol/decode-text.ts";
import type { Call } from "../../protocol/schemas/call.ts";
import { messageOf, refusal } from "../../protocol/wire/errors.ts";

/** UTF-16 takes twice the bytes, so this is the most that a call within the limit can take. */
const MAX_BYTES = 2 * LIMITS.callBytes + 2;

const refused = (message: string): Error => refusal([{ path: "", message }]);

async function bytesOf(file: string | undefined): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  try {
    for await (const chunk of file === undefined ? process.stdin : createReadStream(file)) {
      chunks.push(chunk);
      length += chunk.length;
      if (length > MAX_BYTES) break;
    }
  } catch (error) {
    throw new Error(`Can't read ${file ?? "stdin"}: ${messageOf(error)}`);
  }
  if (length > MAX_BYTES) throw refused("The call is over 1 MiB. Shorten it, or split it into several calls.");
  return Buffer.concat(chunks);
}

function parsed(text: string, source: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw refused(`${source} is not valid JSON (${messageOf(error)}). JSON has no comments or trailing commas.`);
  }
}

/** The call in a file, or on stdin. It is read here so that a bad one is refused even with nobody to ask. */
export async function readCallFile(file: string | undefined): Promise<Call> {
  if (file === undefined && process.stdin.isTTY) {
    throw new Error("No call was given. Name a JSON file, or pipe one in. See `ask-sidecar ask --help`.");
  }
  const source = file ?? "stdin";
  const text = decodeText(await bytesOf(file));
  if (text === undefined) throw refused(`${source} ${UNKNOWN_ENCODING}`);
  if (text.trim() === "") throw refused(`${source} is empty. Give a call such as {"question":"Deploy now?"}.`);
  return readOrRefuse(parsed(text, source));
}

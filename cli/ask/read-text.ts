import { createReadStream } from "node:fs";
import { LIMITS } from "../../protocol/constants.ts";
import { decodeText, UNKNOWN_ENCODING } from "../../protocol/decode-text.ts";
import { messageOf } from "../../protocol/wire/errors.ts";

/** UTF-16 takes twice the bytes, so this is the most that a call within the limit can take. */
const MAX_BYTES = 2 * LIMITS.callBytes + 2;

type Reading = { kind: "text"; text: string } | { kind: "tooLarge" } | { kind: "notText"; message: string };

/** A file, or stdin. It stops at the size of a call, so an endless pipe ends too. */
export async function readText(file: string | undefined): Promise<Reading> {
  const source = file ?? "stdin";
  const chunks: Buffer[] = [];
  let length = 0;
  try {
    for await (const chunk of file === undefined ? process.stdin : createReadStream(file)) {
      chunks.push(chunk);
      length += chunk.length;
      if (length > MAX_BYTES) return { kind: "tooLarge" };
    }
  } catch (error) {
    throw new Error(`Can't read ${source}: ${messageOf(error)}`);
  }
  const text = decodeText(Buffer.concat(chunks));
  return text === undefined ? { kind: "notText", message: `${source} ${UNKNOWN_ENCODING}` } : { kind: "text", text };
}

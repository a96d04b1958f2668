import { LIMITS } from "../constants.ts";

/** Reading may add this much by spelling out defaults. A call that was read at the limit must pass when read again. */
export const READ_CALL_BYTES = LIMITS.callBytes + 64 * 1024;

/** Anything but the characters that take one byte in JSON. */
const TAKES_MORE = /[^ !#-[\]-~]/;

/** The bytes of a value as compact JSON. It stops counting past `limit`, so no depth, length or cycle can hold it up. */
export function jsonBytes(root: unknown, limit: number): number {
  const pending: object[] = [];
  let bytes = 0;

  const stringBytes = (text: string): number =>
    text.length > limit || !TAKES_MORE.test(text) ? text.length + 2 : Buffer.byteLength(JSON.stringify(text));

  function count(value: unknown): void {
    if (typeof value === "string") bytes += stringBytes(value);
    else if (typeof value === "object" && value !== null) pending.push(value);
    else bytes += String(value ?? null).length;
  }

  count(root);
  for (let node = pending.pop(); node && bytes <= limit; node = pending.pop()) {
    if (Array.isArray(node)) {
      bytes += Math.max(node.length + 1, 2);
      for (let index = 0; index < node.length && bytes <= limit; index++) count(node[index]);
      continue;
    }
    const keys = Object.keys(node);
    bytes += Math.max(2 * keys.length + 1, 2);
    for (const key of keys) {
      if (bytes > limit) break;
      count(key);
      count((node as Record<string, unknown>)[key]);
    }
  }
  return bytes;
}

// Pairing codes and tokens are random, and only their hashes are kept.
import { createHash, randomBytes, timingSafeEqual } from "node:crypto";

export const hashOf = (credential: string): string => createHash("sha256").update(credential).digest("hex");

export function newCredential(bytes: number): { credential: string; hash: string } {
  const credential = randomBytes(bytes).toString("base64url");
  return { credential, hash: hashOf(credential) };
}

/** Finds the holder of a credential. It compares with every holder, in constant time. */
export function holderOf<Holder extends { hash: string }>(credential: string, holders: Holder[]): Holder | undefined {
  const given = Buffer.from(hashOf(credential));
  return holders.filter(({ hash }) => timingSafeEqual(Buffer.from(hash), given))[0];
}

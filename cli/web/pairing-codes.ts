import { randomInt } from "node:crypto";
import { MINUTE_MS } from "../../protocol/result/waiting-words.ts";
import { hashOf, holderOf, newCredential } from "./credentials.ts";
import { WEB_LIMITS } from "./limits.ts";
import { HttpError } from "./replies.ts";

const CODE_BYTES = 16;
/** It has no two characters that look alike, such as 0 and O, 1 and I, 2 and Z, 5 and S, 6 and G, 8 and B, or U and V. */
const TYPED_ALPHABET = "34679ACDEFHJKMNPQRTWXY";
/** That makes 5 × 10¹⁰ codes, of which the limit on wrong tries lets somebody guess 200 while a code lasts. */
const TYPED_LENGTH = 8;
const NEW_LINK = "Run `ask-sidecar web` for a new link and code.";

/** A phone's keyboard may add spaces, or type full-width letters and another dash. */
const asIssued = (typed: string): string =>
  typed
    .normalize("NFKC")
    .replace(/[\s\p{Dash}]/gu, "")
    .toUpperCase();

/** The codes that may still pair a browser. They go by the wall clock, which also runs while a laptop sleeps. */
export class PairingCodes {
  #open: { hash: string; issuedAt: number }[] = [];
  #failedAt: number[] = [];

  /** Each of the two works once. An iPhone's camera spends the link in a browser, and the Home Screen needs its own. */
  issue(): { inLink: string; typed: string } {
    const { credential, hash } = newCredential(CODE_BYTES);
    const typed = Array.from({ length: TYPED_LENGTH }, () => TYPED_ALPHABET[randomInt(TYPED_ALPHABET.length)]).join("");
    const issued = [hash, hashOf(typed)].map((each) => ({ hash: each, issuedAt: Date.now() }));
    this.#open = [...this.#open, ...issued].slice(-WEB_LIMITS.openCodes * issued.length);
    // Only the user can issue a code, so lift any block that somebody else's wrong guesses have caused.
    this.#failedAt = [];
    return { inLink: credential, typed: typed.replace(/^.{4}/, "$&-") };
  }

  /** Uses up a code. Throws if the code is wrong, used or expired. */
  redeem(code: string): void {
    const isWithin = (minutes: number, time: number): boolean => Math.abs(Date.now() - time) < minutes * MINUTE_MS;
    this.#failedAt = this.#failedAt.filter((time) => isWithin(1, time));
    if (this.#failedAt.length >= WEB_LIMITS.wrongCodesInAMinute)
      throw new HttpError(429, `Too many wrong links or codes were tried in the last minute. ${NEW_LINK}`);
    const fresh = this.#open.filter(({ issuedAt }) => isWithin(WEB_LIMITS.codeMinutes, issuedAt));
    const found = holderOf(code, fresh) ?? holderOf(asIssued(code), fresh);
    this.#open = fresh.filter((open) => open !== found);
    if (found) return;
    this.#failedAt.push(Date.now());
    const isTyped = asIssued(code).length < CODE_BYTES;
    const cause = isTyped
      ? "code is mistyped, has been used or has expired: a code"
      : "link has been used or has expired: a link";
    throw new HttpError(403, `This ${cause} pairs one browser, within ${WEB_LIMITS.codeMinutes} minutes. ${NEW_LINK}`);
  }

  clear(): void {
    this.#open = [];
  }
}

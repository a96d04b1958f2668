import { MINUTE_MS } from "../../protocol/result/waiting-words.ts";
import { holderOf, newCredential } from "./credentials.ts";
import { WEB_LIMITS } from "./limits.ts";
import { HttpError } from "./replies.ts";

const CODE_BYTES = 16;
const NEW_LINK = "Run `ask-sidecar web` for a new link.";

/** The codes that may still pair a browser. They go by the wall clock, which also runs while a laptop sleeps. */
export class PairingCodes {
  #open: { hash: string; issuedAt: number }[] = [];
  #failedAt: number[] = [];

  issue(): string {
    const { credential, hash } = newCredential(CODE_BYTES);
    this.#open = [...this.#open, { hash, issuedAt: Date.now() }].slice(-WEB_LIMITS.openCodes);
    // Only the user can issue a code, so lift any block that somebody else's wrong guesses have caused.
    this.#failedAt = [];
    return credential;
  }

  /** Uses up a code. Throws if the code is wrong, used or expired. */
  redeem(code: string): void {
    const isWithin = (minutes: number, time: number): boolean => Math.abs(Date.now() - time) < minutes * MINUTE_MS;
    this.#failedAt = this.#failedAt.filter((time) => isWithin(1, time));
    if (this.#failedAt.length >= WEB_LIMITS.wrongCodesInAMinute)
      throw new HttpError(429, `Too many wrong links were tried in the last minute. ${NEW_LINK}`);
    const fresh = this.#open.filter(({ issuedAt }) => isWithin(WEB_LIMITS.codeMinutes, issuedAt));
    const found = holderOf(code, fresh);
    this.#open = fresh.filter((open) => open !== found);
    if (found) return;
    this.#failedAt.push(Date.now());
    const rule = `a link pairs one browser, within ${WEB_LIMITS.codeMinutes} minutes`;
    throw new HttpError(403, `This link has been used or has expired: ${rule}. ${NEW_LINK}`);
  }

  clear(): void {
    this.#open = [];
  }
}

import { claim, type Release } from "../../protocol/state-folder/claims.ts";

/** Longer than another sidecar takes to change an entry that it does not keep open. */
const PATIENCE_MS = 300;

/**
 * Gives an entry one owner. A sidecar claims it from before it reads the file until it has written its change. From then
 * on, the file itself says which sidecar has it open.
 */
export class EntryClaims {
  readonly #isUnwritten: (id: string) => boolean;
  readonly #claims = new Map<string, { made: Promise<Release | undefined>; users: number }>();

  constructor(isUnwritten: (id: string) => boolean) {
    this.#isUnwritten = isUnwritten;
  }

  /** Resolves with false if another sidecar has it. Call `leave` in either case. */
  async enter(id: string): Promise<boolean> {
    const held = this.#claims.get(id) ?? { made: claim(id, PATIENCE_MS), users: 0 };
    this.#claims.set(id, held);
    held.users++;
    return (await held.made) !== undefined;
  }

  leave(id: string): void {
    const held = this.#claims.get(id);
    if (held) held.users--;
    this.releaseIfIdle(id);
  }

  releaseIfIdle(id: string): void {
    const held = this.#claims.get(id);
    if (!held || held.users > 0 || this.#isUnwritten(id)) return;
    this.#claims.delete(id);
    void held.made.then((release) => release?.());
  }
}

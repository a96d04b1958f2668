import { cleanLine, clip } from "../clean-text.ts";
import type { Problem } from "../schemas/call.ts";

const MAX_LISTED = 100;

/** Collects the faults of one call. The model pays for the list, so it has an end. */
export class Problems {
  readonly #listed: Problem[] = [];
  #count = 0;

  add(path: string, message: string): void {
    if (++this.#count <= MAX_LISTED) this.#listed.push({ path, message });
  }

  get count(): number {
    return this.#count;
  }

  list(): Problem[] {
    const unlisted = this.#count - this.#listed.length;
    if (unlisted === 0) return this.#listed;
    return [...this.#listed, { path: "", message: `${unlisted} more problems are not listed. Check the whole call.` }];
  }
}

/** The model's own text, fit to stand in a message. */
export const quoted = (text: string): string => `"${clip(cleanLine(text), 60)}"`;

import { cleanLine, clip } from "../clean-text.ts";
import type { Problem } from "../schemas/call.ts";

const MAX_LISTED = 100;

export interface Refusal {
  kind: "refused";
  problems: Problem[];
  /** For a person, since the fix in a problem's message is addressed to the model. */
  firstCause: string;
}

/** Collects the faults of one call. The list is capped, since the model pays for every token of it. */
export class Problems {
  readonly #listed: Problem[] = [];
  #count = 0;
  #firstCause: string | undefined;

  add(path: string, cause: string, fix: string): void {
    this.#firstCause ??= cause;
    if (++this.#count <= MAX_LISTED) this.#listed.push({ path, message: `${cause} ${fix}` });
  }

  get count(): number {
    return this.#count;
  }

  refusal(): Refusal {
    const unlisted = this.#count - this.#listed.length;
    const rest = { path: "", message: `${unlisted} more problems are not listed. Check the whole call.` };
    const problems = unlisted > 0 ? [...this.#listed, rest] : this.#listed;
    return { kind: "refused", problems, firstCause: this.#firstCause ?? "" };
  }
}

/** The model's own text, fit to stand in a message. */
export const quoted = (text: string): string => `"${clip(cleanLine(text), 60)}"`;

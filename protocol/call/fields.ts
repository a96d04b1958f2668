import { type Found, isAbsent, isContainer, membersOf } from "./garbled-shapes.ts";
import type { Problems } from "./problems.ts";
import { folded, type Meaning, SPELLINGS } from "./spellings.ts";

type Scalar = string | number | boolean;

const isScalar = (value: unknown): value is Scalar =>
  typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);

const FLAGS = new Map<string, boolean | undefined>([
  ...["true", "yes", "1"].map((word) => [word, true] as const),
  ...["false", "no", "0"].map((word) => [word, false] as const),
  ...["null", "none"].map((word) => [word, undefined] as const),
]);

/** One object of a call, read by meaning rather than by spelling. */
export class Fields {
  readonly path: string;
  readonly #members: ReturnType<typeof membersOf>;
  readonly #problems: Problems;

  constructor(object: Found, problems: Problems) {
    this.path = object.path;
    this.#members = membersOf(object);
    this.#problems = problems;
  }

  /** Each spelling of a meaning that holds something. */
  all(meaning: Meaning): Found[] {
    return SPELLINGS[meaning].flatMap((name) => {
      const member = this.#members.get(folded(name));
      if (!member || (isAbsent(member.value) && !member.below)) return [];
      return [{ ...member, path: this.path ? `${this.path}.${name}` : name }];
    });
  }

  has(meaning: Meaning): boolean {
    return this.all(meaning).length > 0;
  }

  texts(meaning: Meaning): string[] {
    return this.all(meaning).flatMap((found) => this.#textOf(found) ?? []);
  }

  text(meaning: Meaning): string | undefined {
    for (const found of this.all(meaning)) {
      const text = this.#textOf(found);
      if (text !== undefined) return text;
    }
    return undefined;
  }

  /** A value that is only echoed, so it keeps its type. */
  scalar(meaning: Meaning): Scalar | undefined {
    return SPELLINGS[meaning].map((name) => this.#members.get(folded(name))?.value).find(isScalar);
  }

  flag(meaning: Meaning): boolean | undefined {
    const [found] = this.all(meaning);
    if (!found) return undefined;
    const word = isScalar(found.value) ? String(found.value).trim().toLowerCase() : "";
    if (!FLAGS.has(word)) this.#problems.add(found.path, "This is not a boolean.", "Send true or false.");
    return FLAGS.get(word);
  }

  #textOf({ value, path }: Found): string | undefined {
    if (isScalar(value)) return String(value);
    if (Array.isArray(value) && value.every(isScalar)) {
      const lines = value.join("\n");
      return isAbsent(lines) ? undefined : lines;
    }
    if (isContainer(value) && Object.keys(value).length > 0) {
      this.#problems.add(path, "This is not text.", "Send a string.");
    }
    return undefined;
  }
}

import { type Found, isAbsent, isContainer, type Members, membersOf } from "./garbled-shapes.ts";
import type { Problems } from "./problems.ts";
import type { Repairs } from "./repairs.ts";
import { FOLDED, type Meaning, SPELLINGS } from "./spellings.ts";

type Scalar = string | number | boolean;

const isScalar = (value: unknown): value is Scalar =>
  typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);

const FLAGS = new Map<string, boolean | undefined>([
  ...["true", "yes", "1"].map((word) => [word, true] as const),
  ...["false", "no", "0"].map((word) => [word, false] as const),
  ...["null", "none"].map((word) => [word, undefined] as const),
]);

const wordOf = (value: unknown): string => (isScalar(value) ? String(value).trim().toLowerCase() : "");

/** One object of a call, read by meaning rather than by spelling. */
export class Fields {
  readonly path: string;
  readonly #members: Members;
  readonly #problems: Problems;

  constructor(object: Found, problems: Problems, members = membersOf(object)) {
    this.path = object.path;
    this.#members = members;
    this.#problems = problems;
  }

  /** A call or a question. Only their fields are written as tags, and so can leak into one another. */
  static outer(object: Found, problems: Problems, repairs: Repairs): Fields {
    return new Fields(object, problems, repairs.withLeakedMembers(membersOf(object)));
  }

  /** Each spelling of a meaning that holds something. */
  all(meaning: Meaning): Found[] {
    const found: Found[] = [];
    for (const name of SPELLINGS[meaning]) {
      const member = this.#member(name);
      if (!member || (isAbsent(member.value) && !member.below)) continue;
      found.push({ value: member.value, below: member.below, path: this.path ? `${this.path}.${name}` : name });
    }
    return found;
  }

  has(meaning: Meaning): boolean {
    return this.all(meaning).length > 0;
  }

  texts(meaning: Meaning): string[] {
    return this.all(meaning).flatMap((found) => this.#textOf(found) ?? []);
  }

  /** For a field that the call can do without, so that another type in it is no reason to refuse. */
  scalarTexts(meaning: Meaning): string[] {
    return this.all(meaning).flatMap(({ value }) =>
      isScalar(value) && typeof value !== "boolean" ? String(value) : [],
    );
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
    return SPELLINGS[meaning].map((name) => this.#member(name)?.value).find(isScalar);
  }

  flag(meaning: Meaning): boolean | undefined {
    const [found] = this.all(meaning);
    return found && this.#flagOf(found);
  }

  /** For a flag whose safe reading is true, when two spellings disagree. */
  anyFlag(meaning: Meaning): boolean {
    return this.all(meaning).filter((found) => this.#flagOf(found)).length > 0;
  }

  /** For a flag that is no reason to refuse the call: what each spelling says, or `unclear` where it can't be read. */
  flagsOr(meaning: Meaning, unclear: boolean): boolean[] {
    const words = this.all(meaning).map(({ value }) => wordOf(value));
    return words.flatMap((word) => (FLAGS.has(word) ? (FLAGS.get(word) ?? []) : unclear));
  }

  #member(name: string): Omit<Found, "path"> | undefined {
    return this.#members.get(FOLDED.get(name) ?? name);
  }

  #flagOf(found: Found): boolean | undefined {
    const word = wordOf(found.value);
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

// scripts/generate.mjs writes the code for this from format.ts.
import type { Entry } from "./format.ts";

export const isEntry: (value: unknown) => value is Entry;

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { makeScratch } from "./scratch.js";

export const MARKER = "hunter2";

export function traced(name = "trace.log") {
  const scratch = makeScratch();
  scratch.env.ASK_SIDECAR_LOG = name;
  const file = join(scratch.cwd, name);
  const read = () => readFileSync(file, "utf8");
  const lines = () => read().split("\n").slice(0, -1).map(JSON.parse);
  return { scratch, file, read, lines };
}

export const entry = (fields) => expect.objectContaining(fields);

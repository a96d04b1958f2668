// What release 48d7b42 promised to other programs. Its fixtures never change.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./scratch.js";

const read = (name) => JSON.parse(readFileSync(join(ROOT, "test/fixtures/release-48d7b42", name), "utf8"));

export const RELEASED = read("interface.json");
export const RELEASED_SCHEMA = read("protocol.schema.json");

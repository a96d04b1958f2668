// What release 63f4105 promised to other programs. Its fixtures never change.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./scratch.js";

const read = (name) => JSON.parse(readFileSync(join(ROOT, "test/fixtures/release-63f4105", name), "utf8"));

export const RELEASED = read("interface.json");
export const RELEASED_SCHEMA = read("protocol.schema.json");
/** Calls with what the person does, and what the release then gave to the asker, `list` and `history`. */
export const RELEASED_RESULTS = read("results.json");

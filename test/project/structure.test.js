// The checks of `npm run check` that hold the tree to docs/contributing/architecture.md, each on a small tree that breaks its rule.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runProgram } from "../support/program.js";
import { makeScratch, ROOT } from "../support/scratch.js";

function runOn(files, script, ...args) {
  const scratch = makeScratch();
  for (const [path, source] of Object.entries(files)) scratch.write(`project/${path}`, source);
  return runProgram(process.execPath, [join(ROOT, script), ...args], scratch);
}

const checkStructure = (files) => runOn(files, "scripts/check-structure.mjs");

test("a host may import client/ and protocol/", async () => {
  const host = 'import { a } from "../client/a.ts";\nimport type { B } from "../protocol/b.ts";';
  expect(await checkStructure({ "cli/main.ts": host })).toMatchObject({ code: 0, stderr: "" });
});

test.each([
  ["cli/a.ts", 'import { b } from "../server/b.ts";', "cli/ may not import server/b.ts"],
  ["cli/a.ts", 'await import("../client-pi/b.ts");', "cli/ may not import client-pi/b.ts"],
  ["client/a.ts", 'import type {\n  B,\n} from "../client-pi/b.ts";', "client/ may not import client-pi/b.ts"],
  ["client/a.ts", 'import "@mariozechner/pi-tui";', "client/ may not import @mariozechner/pi-tui"],
  ["protocol/a.ts", 'export { b } from "../client/b.ts";', "protocol/ may not import client/b.ts"],
  ["server/a.ts", 'import { b } from "../client/b.ts";', "server/ may not import client/b.ts"],
  ["editors/vscode/src/a.ts", 'import b from "../../nvim/b.json" with { type: "json" };', "not import editors/nvim"],
  ["editors/zed/a.ts", "export {};", "editors/zed/a.ts: it is in no layer"],
  ["server/questionnaire/a.ts", 'import { b } from "../journal/b.ts";', "may not import server/journal/b.ts"],
  ["server/screens/a.ts", 'import type { B } from "../asks/b.ts";', "may not import server/asks/b.ts"],
  ["server/questionnaire/a.ts", "const now = Date.now();", "is pure, and may not use Date"],
  ["server/a.ts", 'import { Call } from "../protocol/call.ts";', "with `import type`"],
  ["server/a.ts", "export interface Call {}", "protocol/call.ts exports a type named Call too"],
])("%s may not hold %j", async (path, source, fault) => {
  const schema = 'import { z } from "zod";\nexport type Call = unknown;';
  const { code, stderr } = await checkStructure({ "protocol/call.ts": schema, [path]: source });
  expect(stderr).toContain(fault);
  expect(code).toBe(1);
});

test("a cycle is refused, even one of types", async () => {
  const { linter } = JSON.parse(readFileSync(join(ROOT, "biome.json"), "utf8"));
  const files = {
    "biome.json": { linter },
    "a.ts": 'import type { B } from "./b.ts";\nexport type A = B[];',
    "b.ts": 'import type { A } from "./a.ts";\nexport type B = { a: A };',
  };
  const { code, stderr } = await runOn(files, "node_modules/@biomejs/biome/bin/biome", "lint");
  expect(stderr).toContain("noImportCycles");
  expect(code).toBe(1);
});

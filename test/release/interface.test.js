// All that a program written against the release may use is still there.
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import * as exported from "pi-ask-sidecar/protocol";
import { expect, test, vi } from "vitest";
import { loadSettings } from "../../client-pi/settings.ts";
import { loadSharedSettings } from "../../protocol/settings/shared.ts";
import { runCommand } from "../cli/command.js";
import { runProgram } from "../support/program.js";
import { RELEASED, RELEASED_SCHEMA } from "../support/release.js";
import { makeScratch, ROOT } from "../support/scratch.js";
import { serveHere } from "../support/sidecar.js";

const readJson = (path) => JSON.parse(readFileSync(join(ROOT, path), "utf8"));
const schema = readJson("dist/protocol.schema.json");

/** Where a schema has lost or changed something of the released one. Only fields and alternatives may be added. */
function breaksIn(now, released, path = "") {
  if (typeof released !== "object" || released === null) return now === released ? [] : [path];
  if (typeof now !== "object" || now === null) return [path];
  if (Array.isArray(released)) {
    const lost = released.filter((item) => !now.some((other) => breaksIn(other, item).length === 0));
    return lost.length > 0 || (path.endsWith("/required") && now.length > released.length) ? [path] : [];
  }
  const isKeywords = !/\/(properties|\$defs|x-methods)$/.test(path);
  const keys = Object.keys(isKeywords ? { ...now, ...released } : released);
  return keys
    .filter((key) => !(isKeywords && key === "description"))
    .flatMap((key) => breaksIn(now[key], released[key], `${path}/${key}`));
}

test("the schema has every released method, field and value, and demands nothing more", () => {
  expect(breaksIn(schema, RELEASED_SCHEMA)).toEqual([]);
});

test.each([
  ["a lost method", (changed) => delete changed["x-methods"].ping, "/x-methods/ping"],
  ["a lost field", ({ $defs }) => delete $defs.Row.properties.description, "/$defs/Row/properties/description"],
  ["a lost value", ({ $defs }) => $defs.Row.properties.kind.enum.pop(), "/$defs/Row/properties/kind/enum"],
  ["a new demand", ({ $defs }) => $defs.AskAckParams.required.push("origin"), "/$defs/AskAckParams/required"],
  ["a new limit", ({ $defs }) => Object.assign($defs.Origin, { minProperties: 1 }), "/$defs/Origin/minProperties"],
])("%s would be found", (_, change, path) => {
  const changed = structuredClone(schema);
  change(changed);
  expect(breaksIn(changed, RELEASED_SCHEMA)).toEqual([path]);
});

test("the tool has its name and every argument", async () => {
  const { tool } = (await serveHere({ presents: "nothing" })).initialized;
  expect(tool.name).toBe(RELEASED.tool.name);
  expect(breaksIn(tool.inputSchema, RELEASED.tool.inputSchema)).toEqual([]);
});

test("the package has its entry points, and exports the same functions and values", () => {
  expect(readJson("package.json")).toMatchObject(RELEASED.package);
  const functions = Object.fromEntries(RELEASED.exports.functions.map((name) => [name, expect.any(Function)]));
  expect({ ...exported }).toMatchObject({ ...RELEASED.exports.values, ...functions });
});

test("a TypeScript program can import every released type", async () => {
  const scratch = makeScratch();
  mkdirSync(join(scratch.cwd, "node_modules"));
  symlinkSync(ROOT, join(scratch.cwd, "node_modules/pi-ask-sidecar"));
  scratch.write("project/host.mts", `export type { ${RELEASED.exports.types} } from "pi-ask-sidecar/protocol";`);
  const compilerOptions = { module: "NodeNext", noEmit: true, types: ["node"] };
  const typeRoots = [join(ROOT, "node_modules/@types")];
  scratch.write("project/tsconfig.json", { compilerOptions: { ...compilerOptions, typeRoots }, files: ["host.mts"] });
  const compiler = join(ROOT, "node_modules/typescript/bin/tsc");
  expect(await runProgram(process.execPath, [compiler], scratch)).toMatchObject({ code: 0, stdout: "" });
});

test.each([["", RELEASED.flags], ...Object.entries(RELEASED.commands)])(
  "`ask-sidecar %s` takes %j",
  async (command, flags) => {
    const { code, stdout } = await runCommand(makeScratch(), command ? ["help", command] : ["--help"]);
    expect(code).toBe(0);
    expect(stdout).toContain(`Usage: ask-sidecar ${command}`);
    for (const flag of flags) expect(stdout).toContain(` ${flag}`);
  },
);

test.each(Object.entries(RELEASED.settings))("the setting %s has its default, and can be changed", (name, values) => {
  const load = (content) => loadSettings(makeScratch().write("ask-user.json", content));
  expect(load({}).settings[name]).toBe(values.default);
  expect(load({ [name]: values.other })).toEqual({ settings: expect.objectContaining({ [name]: values.other }) });
});

test("the settings for every host have their defaults, and can be changed", () => {
  function load(content) {
    vi.stubEnv("ASK_SIDECAR_CONFIG", makeScratch().write("settings.json", content));
    const { settings, warning } = loadSharedSettings();
    expect(warning).toBeUndefined();
    return settings;
  }
  expect(load({})).toMatchObject(RELEASED.sharedSettings.default);
  expect(load(RELEASED.sharedSettings.other)).toMatchObject(RELEASED.sharedSettings.other);
});

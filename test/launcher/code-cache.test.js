import { cpSync, existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeScratch, ROOT, SYSTEM_NODE } from "../support/scratch.js";
import { Terminal } from "../support/terminal.js";
import { until } from "../support/until.js";
import { waitForPanel } from "../support/waits.js";

/** A copy of the command that has never run. */
function install() {
  const scratch = makeScratch();
  scratch.write("copy/package.json", { type: "module" });
  const inCopy = (name) => join(scratch.root, "copy/dist", name);
  for (const name of ["cli.js", "asking.cjs"]) cpSync(join(ROOT, "dist", name), inCopy(name));
  const cache = inCopy("choose.cache");

  /** Answers a `choose` once `isReady` holds, and resolves with the panel that it drew. */
  async function choose(isReady = () => existsSync(cache)) {
    const terminal = new Terminal(SYSTEM_NODE, [inCopy("cli.js"), "choose", "Fruit?", "Apple", "Pear"], makeScratch());
    const panel = await waitForPanel(terminal, "Pear");
    await until(isReady, "the code cache");
    terminal.press("enter");
    expect((await terminal.exited).code).toBe(0);
    expect(terminal.screen()).toMatch(/Apple$/);
    return panel;
  }
  return { bundle: inCopy("asking.cjs"), cache, choose };
}

test("the first question leaves a code cache, which the next one keeps", async () => {
  const { cache, choose } = install();
  const panel = await choose();
  const { ino } = statSync(cache);
  expect(await choose()).toBe(panel);
  expect(statSync(cache).ino).toBe(ino);
});

test("a cache of other code of the same length is not run", async () => {
  const { bundle, choose } = install();
  expect(await choose()).toContain("─");
  writeFileSync(bundle, readFileSync(bundle, "utf8").replaceAll("\\u2500", "\\u2550"));
  expect(await choose()).toContain("═");
});

test.each([
  ["is empty", () => Buffer.alloc(0)],
  ["is cut short", (content) => content.subarray(0, content.length / 2)],
  ["has lost a block", (content) => Buffer.from(content).fill(0, 8192, 65536)],
])("a cache that %s is replaced", async (_, damage) => {
  const { cache, choose } = install();
  await choose();
  const damaged = damage(readFileSync(cache));
  writeFileSync(cache, damaged);
  await choose(() => !readFileSync(cache).equals(damaged));
});

test("a cache that can be neither read nor written changes nothing", async () => {
  const { cache, choose } = install();
  mkdirSync(cache);
  expect(await choose()).not.toMatch(/cache|EISDIR/);
});

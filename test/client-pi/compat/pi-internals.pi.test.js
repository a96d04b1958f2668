// These fail when pi changes something that client-pi/compat/ relies on.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { guidance } from "../../../protocol/call/tool.ts";
import { cleanUp } from "../../support/cleanup.js";
import { LINES, NEW, startPi } from "../../support/pi.js";
import { makeScratch, ROOT } from "../../support/scratch.js";
import { until } from "../../support/until.js";

const SPINNER_ON = "\x1b]9;4;3";

describe.each(LINES)("$name pi", (line) => {
  let pi;
  let found;

  beforeAll(async () => {
    const extensions = [join(ROOT, "test/client-pi/compat/fixtures/probe.ts")];
    const scratch = makeScratch({ asInstalled: true });
    pi = await startPi(line, { scratch, extensions, settings: { terminal: { showTerminalProgress: true } } });
    pi.send("/probe");
    const file = join(pi.scratch.cwd, "found.json");
    await pi.waitFor(() => existsSync(file));
    found = JSON.parse(readFileSync(file, "utf8"));
  });
  afterAll(cleanUp);

  async function runTurn(message) {
    pi.model.script(`Reply to ${message}`);
    pi.send(message);
    await pi.waitFor(`Reply to ${message}`);
    await pi.waitForIdle();
    return pi.model.requests.at(-1);
  }

  test("hands out its TUI, which tells its editor from its dialogs", () => {
    expect([found.focus, found.list.focus, found.box.focus]).toEqual(["editor", ["ours", "other"], "other"]);
  });

  test("has a list whose cursor can be read, and moved with j and k", () => {
    expect(found.list).toMatchObject({ rows: [2, 1], reply: "b" });
  });

  test("has a text box that can be read", () => {
    expect(found.box.text).toBe("ab c");
  });

  test("stacks dialogs if stacksDialogs says so, and otherwise brings its editor back", () => {
    expect(found.stacking).toEqual(
      line === NEW ? { expected: true, focusAfterwards: "ours" } : { expected: false, focusAfterwards: "editor" },
    );
  });

  test("says when it has given the terminal away, and raw mode says the same", () => {
    expect(found.suspension).toEqual({
      running: { field: false, withField: false, withoutField: false },
      stopped: { field: true, withField: true, withoutField: true },
    });
  });

  test("knows the keys that we name", () => {
    expect(found.keys).toEqual([["ctrl+z"], ["ctrl+g"], ["ctrl+o"]]);
  });

  test("takes the tool's exposure and a section of the prompt, on the new line", async () => {
    expect(found.exposure).toBe(line === NEW ? "model-only" : undefined);
    const sentence = guidance("ask_user");
    expect((await runTurn("one")).system).toContain(line === NEW ? `<ask_user>\n${sentence}\n</ask_user>` : sentence);
  });

  test("makes the title that titleOf makes", async () => {
    pi.send("/name Atlas");
    await until(() => pi.title.includes("Atlas"));
    pi.send("/title");
    expect(await pi.waitFor("Title: <")).toContain(`Title: <${pi.title}>`);
  });

  test("sets title and spinner through the methods that are patched", async () => {
    pi.send("/patch");
    await until(() => pi.title.includes("Meanwhile"));
    expect(pi.title).toBe("? Meanwhile");
    const patchedAt = pi.output.length;
    await runTurn("two");
    expect(pi.output.slice(patchedAt)).not.toContain(SPINNER_ON);
    pi.send("/unpatch");
    await until(() => pi.title === "Meanwhile");
    await runTurn("three");
    expect(pi.output.slice(patchedAt)).toContain(SPINNER_ON);
  });

  test("shows all of the tallest dialog that fitsInDialog allows", async () => {
    pi.send("/tallest");
    expect(await pi.waitFor("Last option")).toMatch(/First line.*Last option.*navigate/s);
  });
});

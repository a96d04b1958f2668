import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { imagePathsIn } from "../../../client/panel/writing/image-paths.ts";
import { makeScratch } from "../../support/scratch.js";
import { DATABASE, NAME } from "./calls.js";
import { openPanel, wait } from "./open-panel.js";

describe("a secret", () => {
  const TOKEN = { tab: "Token", question: "Which token?", secret: true };

  test("is drawn as dots, and sent exactly", async () => {
    const panel = openPanel({ questions: [TOKEN] });
    await panel.type("a[1]\\");
    expect(await panel.paste("é b")).toMatch(/│ •{8} /);
    expect(panel.raw().join("")).not.toMatch(/a\[1|é b/);
    await panel.press("enter");
    expect(panel.shown.sent.at(-1)).toMatchObject({ kind: "save", text: "a[1]\\é b" });
  });

  test("is there again after Esc, though no view holds it", async () => {
    const panel = openPanel({ questions: [TOKEN] });
    await panel.type("hunter");
    await panel.press("esc");
    expect(JSON.stringify(panel.shown.view)).not.toContain("hunter");
    await panel.press("space");
    await panel.type("2");
    await panel.press("enter");
    expect(panel.shown.sent.at(-1)).toMatchObject({ kind: "save", text: "hunter2" });
  });

  test("whose question is withdrawn is neither shown nor kept", async () => {
    const panel = openPanel({ questions: [TOKEN] });
    await panel.type("hunter");
    panel.shown.dispatch({ kind: "end", ending: "interrupted" });
    expect(await panel.type("2")).not.toContain("hunter");
    await panel.press("enter");
    expect(panel.told.join()).toContain("neither sent nor kept");
    expect(panel.told.join()).not.toContain("hunter");
    expect(panel.shown.lateDraft).toBeUndefined();
  });
});

describe("@", () => {
  /** With no fd on the PATH, so that the list is the same on every machine. */
  function inProject(files, status = { folder: "." }) {
    const scratch = makeScratch();
    for (const file of files) scratch.write(`project/${file}`, "");
    vi.stubEnv("PATH", "");
    onTestFinished(() => vi.unstubAllEnvs());
    return openPanel({ questions: [NAME] }, { status, hostTools: { cwd: scratch.cwd } });
  }

  async function typeAndWait(panel, text) {
    await panel.type(text);
    await wait(100);
    return panel.screen();
  }

  test("lists files, and Enter completes one without sending the answer", async () => {
    const panel = inProject(["schema.sql", "scripts/seed.sh", "notes.md"]);
    const listed = await typeAndWait(panel, "see @sc");
    expect(listed).toMatch(/scripts\/.*schema\.sql.*Tab\/Enter complete/s);
    expect(listed).not.toContain("notes.md");
    await panel.press("down", "enter");
    expect(panel.result()).toBeUndefined();
    await panel.press("enter");
    expect(panel.result().answers[0].custom).toBe("see @schema.sql");
  });

  test("Esc closes the list alone", async () => {
    const panel = inProject(["schema.sql", "scripts/seed.sh"]);
    await typeAndWait(panel, "@sc");
    expect(await panel.press("esc")).not.toContain("schema.sql");
    await panel.press("enter");
    expect(panel.result().answers[0].custom).toBe("@sc");
  });

  test("Enter after the word has ended sends what was typed", async () => {
    const panel = inProject(["sam.txt", "sample.txt"]);
    await typeAndWait(panel, "ask @sam");
    await panel.type(" ");
    await panel.press("enter");
    expect(panel.result().answers[0].custom).toBe("ask @sam");
  });

  test("a file's name stays text", async () => {
    const panel = inProject(["a\x1b]0;title\x07.txt", "ab.txt"]);
    expect(await typeAndWait(panel, "@a")).toContain("ab.txt");
    expect(panel.raw().join("")).not.toContain("\x1b]0;");
  });

  test.each([{}, { folder: "/not/on/this/machine" }])("lists nothing for an asker with %o", async (status) => {
    expect(await typeAndWait(inProject(["schema.sql"], status), "@sc")).not.toContain("schema.sql");
  });
});

describe("typing on a catch-all", () => {
  const WHICH = { tab: "Store", question: "Which store?", options: ["Postgres", "Something else"] };

  test.each(["mariadb", "no idea", "zfs", "just files"])("starts its note with %j", async (words) => {
    const panel = openPanel({ questions: [WHICH] });
    expect(await panel.press("down")).toContain("Type your answer");
    for (const key of words) await panel.type(key);
    await panel.press("enter");
    await wait(1200);
    await panel.press("enter");
    expect(panel.result()).toEqual({
      cancelled: false,
      answers: [{ tab: "Store", answer: "Something else", notes: { "Something else": words } }],
    });
  });
});

describe("an image", () => {
  test("that is dropped on a list is no stray text", async () => {
    const panel = openPanel({ questions: [DATABASE] }, { attach: async () => undefined });
    await panel.paste("/shots/one.png");
    await panel.press("enter");
    expect(panel.result().answers).toHaveLength(1);
    await wait(3000);
    expect(panel.told).toEqual([]);
  });

  test("that is refused stops an Enter that came before the message could be read", async () => {
    const panel = openPanel({ questions: [NAME] }, { attach: async () => "It is too large." });
    await panel.paste("/shots/big.png");
    await panel.press("enter");
    expect(await panel.type("!")).toContain("It is too large.");
    expect(panel.result()).toBeUndefined();
    await wait(1200);
    await panel.press("enter");
    expect(panel.result().answers[0].custom).toBe("/shots/big.png!");
  });
});

describe("the list of keys", () => {
  test.each(["enter", "esc", "space", "H"])("is closed by %s, which does nothing else", async (key) => {
    const panel = openPanel({ questions: [DATABASE] }, { cols: 120, rows: 40 });
    const before = panel.screen();
    expect(await panel.press("H")).toMatch(/In a list.*Ctrl\+G +use your own editor/s);
    await wait(3000);
    expect(await panel.press(key)).toBe(before);
    expect(panel.result()).toBeUndefined();
  });

  test("is named in the hints of a narrow panel", () => {
    expect(openPanel({ questions: [DATABASE, NAME] }, { cols: 45, rows: 14 }).screen()).toContain("H keys");
  });

  test("does not stay open under a sentence that starts with H", async () => {
    const panel = openPanel({ questions: [DATABASE] });
    for (const key of "Hold on") await panel.type(key);
    expect(panel.screen()).toMatch(/SQLite.*› Hold on/s);
  });
});

describe("a paste names images", () => {
  const SCREENSHOT = "Screenshot 2026-01-05 at 9.41.03\u202fAM.png";
  const WIDE = "画面\u3000一\u00a0二.png";
  /** Ghostty's escaping, which leaves every space but ASCII's bare. */
  const dropped = (path) => path.replace(/[\\ ()[\]{}<>"'`!#$&;|*?\t]/g, "\\$&");

  function pathsIn(pasted) {
    const scratch = makeScratch();
    for (const name of ["my shot.png", "b.JPG", SCREENSHOT, WIDE]) scratch.write(`project/${name}`, "");
    return imagePathsIn(pasted(scratch.cwd), scratch.cwd).map((path) => path.replace(`${scratch.cwd}/`, ""));
  }

  test.each([
    ["as copied", (folder) => `${folder}/my shot.png`, ["my shot.png"]],
    ["with backslashes", (folder) => `${folder}/my\\ shot.png ${folder}/b.JPG `, ["my shot.png", "b.JPG"]],
    [
      "with spaces of other kinds",
      (folder) => [SCREENSHOT, WIDE].map((name) => dropped(join(folder, name))).join(" "),
      [SCREENSHOT, WIDE],
    ],
    ["as Zed writes them", (folder) => ` "${folder}/${SCREENSHOT.replace("\u202f", "\\u{202f}")}" `, [SCREENSHOT]],
    ["in quotes", (folder) => `'${folder}/my shot.png' `, ["my shot.png"]],
    ["as a URL", (folder) => `${pathToFileURL(join(folder, "my shot.png"))}\n`, ["my shot.png"]],
    ["from the asker's folder", () => "b.JPG", ["b.JPG"]],
    ["that are missing, to say so", (folder) => `${folder}/gone.png`, ["gone.png"]],
    ["but not in a sentence", (folder) => `rename ${folder}/b.JPG please`, []],
    ["but not by a name that no file has", () => "logo.png", []],
    ["but not on the web", () => "https://example.com/b.JPG", []],
  ])("%s", (_, pasted, expected) => {
    expect(pathsIn(pasted)).toEqual(expected);
  });
});

// On a pi whose internals can't be read, a question takes no keys by itself and can still be answered.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { askUser } from "../../support/model.js";
import { LINES, NEW, startPi } from "../../support/pi.js";
import { ROOT } from "../../support/scratch.js";
import { until } from "../../support/until.js";
import { startScript } from "../subagents/children.js";

const fixture = (name) => join(ROOT, "test/client-pi/compat/fixtures", name);
const DATABASE = { tab: "db", question: "Which database?", options: ["SQLite", "Postgres"] };
const NAME = { tab: "name", question: "What is it called?" };
const KEY = "ctrl+\\";
const WAITS = "A question waits.";

const startChanged = (line, CHANGE, settings) =>
  startPi(line, {
    extensions: [fixture("changed-pi.ts")],
    env: { CHANGE },
    askUser: { notePrompts: false, ...settings },
  });

function ask(pi, question) {
  pi.model.script(askUser({ questions: [question] }));
  pi.send("Ask me.");
}

async function interrupt(pi) {
  pi.paste("interrupt");
  await pi.waitFor("Another extension asks");
}

async function dismissInterruption(pi) {
  pi.press("enter");
  await pi.waitFor("The other dialog got Fine.");
}

describe.each(LINES)("with an unknown focus on $name pi", (line) => {
  test("the panel opens only on the key, also after another dialog, and gives the editor back", async () => {
    const pi = await startChanged(line, "hiddenFocus");
    const isCollapsed = (screen) => /ctrl\+\\/i.test(screen) && !screen.includes("▸");
    ask(pi, DATABASE);
    expect(await pi.waitFor(/ctrl\+\\|▸/i)).toSatisfy(isCollapsed);
    pi.press(KEY);
    await pi.waitFor("▸");
    await interrupt(pi);
    await pi.waitFor(isCollapsed);
    await dismissInterruption(pi);
    pi.press(KEY);
    await pi.waitForPanel("▸");
    pi.press("down", "enter");
    expect((await pi.result()).answers).toEqual([{ tab: "db", answer: "Postgres" }]);
    pi.type("in the editor");
    expect(await pi.waitFor("in the editor")).not.toContain("▸");
  });

  test("a dialog opens only on the key, also after another one, and a withdrawn box shows its text", async () => {
    const pi = await startChanged(line, "hiddenFocus", { panel: false });
    ask(pi, DATABASE);
    expect(await pi.waitFor(WAITS)).not.toContain("1. SQLite");
    pi.press(KEY);
    await pi.waitFor("→ 1. SQLite");
    pi.press("down");
    await pi.waitFor("→ 2. Postgres");
    await interrupt(pi);
    await dismissInterruption(pi);
    pi.press(KEY);
    await pi.waitFor("→ 1. SQLite");
    pi.press("down", "enter");
    expect((await pi.result()).answers).toEqual([{ tab: "db", answer: "Postgres" }]);
    await pi.waitFor("Done.");

    const script = await startScript(pi, { questions: [NAME] }, "scout");
    await pi.waitFor(WAITS);
    pi.press(KEY);
    await pi.waitFor("What is it called?");
    pi.type("Atlas");
    await pi.waitFor("Atlas");
    script.kill();
    await pi.waitFor(/This text was not sent:\s+Atlas/);
  });
});

test("without pi's TUI, its dialogs ask, after the key", async () => {
  const pi = await startChanged(NEW, "lateWidgets");
  ask(pi, DATABASE);
  expect(await pi.waitFor(WAITS)).not.toContain("1. SQLite");
  pi.press(KEY);
  await pi.waitFor("→ 1. SQLite");
  pi.press("enter");
  expect((await pi.result()).answers).toEqual([{ tab: "db", answer: "SQLite" }]);
});

test("a title wrapper that another extension adds while a question waits outlasts the question", async () => {
  const pi = await startPi(NEW, { extensions: [fixture("title-wrapper.ts")] });
  await pi.ask({ questions: [DATABASE] });
  pi.press("enter");
  await pi.result();
  pi.send("/retitle");
  await until(() => pi.title.includes("Later"));
  expect(pi.title).toBe("Later (wrapped)");
});

import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { database, picked } from "../../support/calls.js";
import { LINES, startPi } from "../../support/pi.js";
import { READING_MS } from "../../support/waits.js";
import { hasTask, startChild, startScript } from "./children.js";

const isParent = hasTask("Delegate.");

// Old pi draws no entries, so a notice stands in for the record.
describe.each(LINES)("on $name pi", (line) => {
  test("an idle parent's transcript and history show the answer, and its model never sees it", async () => {
    const pi = await startPi(line);
    pi.send("Delegate.");
    await pi.waitFor("Done.");
    const child = await startChild(line, pi, database());
    await pi.waitForPanel();
    expect(pi.title).toMatch(/^\? /);
    pi.press("enter");
    expect(await child.result()).toEqual(picked("Postgres"));
    expect((await child.exited).code).toBe(0);
    await pi.waitFor(/pi “Task \d+” \(.*project\) asked\n.*\? Which database\?\n.*✓ db: 2\. Postgres/);
    await pi.eventually(() => expect(pi.title).not.toMatch(/^\? /));
    expect(pi.model.requests.filter(isParent)).toHaveLength(1);

    pi.send("/ask-user history");
    await pi.waitFor(/\[user\] pi “Task \d+” asked: ✓ db: 2\. Postgres/);
    pi.press("esc");
    await pi.waitForGone("newest first");
    pi.send("Go on.");
    const next = await pi.model.nextRequest(({ prompt }) => prompt === "Go on.");
    expect(JSON.stringify(next.messages)).not.toMatch(/Postgres|Which database/);
  });
});

// On old pi the record is a notice, which is drawn by other code.
test.each(LINES)("an asker's name is only text in $name pi's panel, transcript and history", async (line) => {
  const pi = await startPi(line, { cols: 120 });
  const name = `evil\x1b]0;owned\x07\x1b[2J\u202e\r\nname ${"long ".repeat(500)}`;
  const script = await startScript(pi, database(), name);
  expect(await pi.waitForPanel()).toMatch(/evil.*name long/);
  pi.press("enter");
  await script.exited;
  await pi.waitFor("✓ db: 2. Postgres");
  pi.send("/ask-user history");
  await pi.waitFor(/\[user\] evil.*Postgres/);
  expect(pi.titles.join()).not.toContain("owned");
  expect(pi.output).not.toContain("\u202e");
  expect(pi.bells).toBe(1);
});

test.each(LINES)("a script's answer shows in $name pi, and is not in its session file", async (line) => {
  const pi = await startPi(line);
  pi.send("Start.");
  await pi.waitFor("Done.");
  const script = await startScript(pi, { tab: "Host", question: "Which host?" }, "deploy");
  await pi.waitForPanel();
  pi.type("db7.internal\r");
  expect((await script.result()).answers).toEqual([{ tab: "Host", custom: "db7.internal" }]);
  await pi.waitFor("✓ Host: “db7.internal”");
  pi.send("/ask-user history");
  await pi.waitFor(/\[user\] deploy.*db7\.internal/);
  pi.press("esc");
  await pi.waitForGone("newest first");
  const records = () => pi.session().filter(({ customType }) => customType === "ask-user-record");
  expect(records()).toHaveLength(1);
  pi.kill();
  await pi.exited;

  const resumed = await pi.resume();
  resumed.send("/ask-user history");
  await resumed.waitFor(/\[user\] deploy.*••••••••/);
  resumed.press("esc");
  await resumed.waitForGone("newest first");
  resumed.send("/ask-user reopen");
  await resumed.waitForPanel("db7.internal");
  await resumed.waitFor("to this session's model, and not to deploy.");
  while (records().length < 2) {
    resumed.press("esc");
    await sleep(READING_MS);
  }
  expect(JSON.stringify(pi.session())).not.toContain("db7.");
});

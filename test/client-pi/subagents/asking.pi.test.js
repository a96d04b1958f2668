import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { database, picked } from "../../support/calls.js";
import { askUser, makeGate } from "../../support/model.js";
import { DEFAULT_LINES, LINES, NEW, OLD, startPi, startPrintPi, startRpcPi } from "../../support/pi.js";
import { sidecarsBelow } from "../../support/processes.js";
import { makeScratch, SYSTEM_NODE } from "../../support/scratch.js";
import { CLI } from "../../support/sidecar.js";
import { Terminal } from "../../support/terminal.js";
import { waitForPanel } from "../../support/waits.js";
import { assign, fixture, hasTask, piCommand, run, startChild, startScript } from "./children.js";

const TASK = "Pick the storage";

// Old pi has no `ctx.mode`, so a child finds its mode in another way.
describe.each(LINES)("on $name pi", (line) => {
  test("children in print, json and RPC mode, and a grandchild, ask in the parent's panel", async () => {
    const pi = await startPi(line);
    for (const task of [TASK, "Deep task"]) assign(pi.model, task, askUser(database()));
    assign(pi.model, "Hand it on", run(...piCommand(line, "-p", "Deep task")));
    const descendants = [
      [TASK, piCommand(line, "-p", TASK)],
      [TASK, piCommand(line, "--mode", "json", "-p", TASK)],
      [TASK, [SYSTEM_NODE, fixture("drive-rpc.mjs"), TASK, ...piCommand(line)]],
      ["Deep task", piCommand(line, "-p", "Hand it on")],
    ];
    pi.model.script(...descendants.map(([, command]) => run(...command)));
    pi.send("Delegate.");

    for (const [task] of descendants) {
      expect(await pi.waitForPanel()).toContain(`pi “${task}” (${pi.scratch.cwd}) asks`);
      expect(sidecarsBelow(pi.pid)).toHaveLength(1);
      pi.press("up", "enter");
      expect(await pi.model.nextResult(hasTask(task))).toEqual(picked("SQLite"));
      await pi.waitForGone("▸");
    }
    await pi.waitForIdle();
  }, 120_000);
});

describe.each(DEFAULT_LINES)("on $name pi", (line) => {
  test("askers queue in order while the parent streams, and no key that was meant for pi answers", async () => {
    const gate = makeGate();
    const pi = await startPi(line, { script: [{ text: ["Thinking aloud", gate, " and so on."] }] });
    pi.send("Delegate.");
    await pi.waitFor("Thinking aloud");
    pi.type("drop the old");
    await pi.waitFor("drop the old");
    const first = await startScript(pi, database(), "scout");
    await pi.waitFor(/scout.*Ctrl\+\\/);
    const second = await startScript(pi, database(), "worker");
    await pi.waitFor("1 more waiting");
    pi.type(" table\r");

    expect(await pi.waitForPanel()).toMatch(/scout \(.*asks.*1 more waiting/);
    // The second Enter is a bounce, which must not answer the next asker.
    pi.press("enter", "enter");
    expect(await first.result()).toEqual(picked("Postgres"));
    await pi.waitForPanel(/worker \(.*asks/);
    pi.press("up", "enter");
    expect(await second.result()).toEqual(picked("SQLite"));

    gate.open();
    const next = await pi.model.nextRequest(({ prompt }) => prompt === "drop the old table");
    expect(JSON.stringify(next.messages)).toContain("Thinking aloud and so on.");
    expect(JSON.stringify(next.messages)).not.toMatch(/Postgres|SQLite/);
  });

  test("the parent's auto mode answers a child, which is told of it; requiresHuman reaches the person", async () => {
    const pi = await startPi(line);
    pi.send("/ask-user auto on");
    await pi.waitFor("Ask: auto");
    const child = await startChild(line, pi, database());
    expect((await pi.model.nextRequest(child.isChild)).system).toContain("Auto mode is on");
    expect((await child.result()).answers).toEqual([
      { tab: "db", answer: "Postgres", auto: true, reason: "it has many writers" },
    ]);
    await pi.waitFor("[auto: it has many writers]");

    const careful = await startChild(line, pi, database({ requiresHuman: true }));
    await pi.waitForPanel();
    pi.press("up", "enter");
    expect(await careful.result()).toEqual(picked("SQLite"));
  });

  test("`pi -p` is answered in the inbox, past a stale variable", async () => {
    const scratch = makeScratch();
    const inbox = new Terminal(SYSTEM_NODE, [CLI, "inbox"], { cwd: scratch.root, env: scratch.env });
    await inbox.waitFor("The inbox is open.");
    const env = { ASK_SIDECAR_SOCKET: join(scratch.tmp, "gone", "parent.sock") };
    const pi = await startPrintPi(line, TASK, { scratch, env, script: [askUser(database())] });
    expect(await waitForPanel(inbox)).toContain(`pi “${TASK}” (${scratch.cwd}) asks`);
    expect(sidecarsBelow(pi.pid)).toEqual([]);
    inbox.press("enter");
    expect(await pi.model.nextResult()).toEqual(picked("Postgres"));
    expect(await pi.exited).toMatchObject({ code: 0, stdout: "Done.\n", stderr: "" });
  });

  test("a script and an MCP agent that pi's tool starts ask in pi's panel", async () => {
    const pi = await startPi(line);
    pi.model.script(
      run(SYSTEM_NODE, CLI, "ask", pi.scratch.write("call.json", database())),
      run(SYSTEM_NODE, fixture("mcp-agent.mjs"), CLI, JSON.stringify(database())),
    );
    pi.send("Delegate.");
    for (const asker of [/A script \(.*asks/, /Other agent \(.*asks/]) {
      await pi.waitForPanel(asker);
      pi.press("enter");
      expect(await pi.model.nextResult()).toEqual(picked("Postgres"));
    }
  });

  test("a child's mode-switch switches the child alone", async () => {
    const extensions = [fixture("log-mode-switch.ts")];
    const pi = await startPi(line, { extensions });
    const options = [{ label: "Build it", action: { type: "mode-switch", mode: "build" } }];
    const child = await startChild(line, pi, { questions: [{ question: "Ready?", options }] }, { extensions });
    await pi.waitForPanel();
    pi.press("enter");
    await child.exited;
    await pi.waitFor("✓ Q1: 1. Build it");
    expect(readFileSync(join(pi.scratch.cwd, "mode-switches"), "utf8")).toBe('child {"mode":"build"}\n');
  });
});

test("a parent in RPC mode passes the question of a child of the other line to its client", async () => {
  const pi = await startRpcPi(NEW, { script: [run(...piCommand(OLD, "-p", TASK))] });
  const isChild = assign(pi.model, TASK, askUser(database()));
  pi.send("Delegate.");
  const list = await pi.nextDialog();
  expect(list.title).toMatch(/^pi “Pick the storage” \(.*\) asks: Which database\?/);
  list.reply(list.options[0]);
  (await pi.nextDialog()).reply("");
  expect(await pi.model.nextResult(isChild)).toEqual(picked("SQLite"));
});

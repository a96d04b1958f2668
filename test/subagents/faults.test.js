import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, test } from "vitest";
import { askUser } from "../support/model.js";
import { LINES, NEW, startPi, startRpcPi } from "../support/pi.js";
import { signal, waitUntilGone } from "../support/processes.js";
import { makeScratch } from "../support/scratch.js";
import { until } from "../support/until.js";
import { assign, database, piCommand, picked, run, socketIn, startChild, startScript } from "./family.js";

const NAME = { questions: [{ tab: "name", question: "What shall we call it?" }] };

describe.each(LINES)("on $name pi", (line) => {
  test("a child that dies or aborts takes its question off the screen", async () => {
    const pi = await startPi(line);
    const dying = await startChild(line, pi, database());
    await pi.waitFor("▸");
    dying.kill("SIGKILL");
    await pi.waitForGone("▸");
    await pi.waitFor(() => !pi.title.startsWith("?"));

    const { scratch, model } = pi;
    const env = { ASK_SIDECAR_SOCKET: await socketIn(scratch) };
    const aborting = await startRpcPi(line, { scratch, model, env, script: [askUser(database())] });
    aborting.send("Ask.");
    await pi.waitFor("▸");
    await aborting.command({ type: "abort" });
    await pi.waitForGone("▸");
    expect((await aborting.nextEvent("tool_execution_end")).result.details.ending).toBe("interrupted");
  });

  test.each([
    ["quits", (pi) => pi.send("/quit")],
    ["is killed", (pi) => pi.kill("SIGKILL")],
  ])("a parent that %s tells waiting children that nobody answered, and leaves no socket", async (_, end) => {
    const pi = await startPi(line);
    const [socket, sidecar] = [await socketIn(pi.scratch), await pi.sidecarPid()];
    const child = await startChild(line, pi, database());
    await pi.waitForPanel();
    const script = await startScript(pi, database(), "queued");
    await pi.waitFor("1 more waiting");
    pi.press("ctrl+\\");
    await pi.waitForGone("▸");
    end(pi);
    expect(await child.resultText()).toMatch(/^Nobody answered.*not a decline/);
    expect((await script.exited).code).toBe(3);
    await waitUntilGone(sidecar);
    expect(existsSync(dirname(socket))).toBe(false);
  });

  test("a child's half-typed answer outlasts /reload, /new and /resume, and later children can ask", async () => {
    const pi = await startPi(line);
    pi.send("The first session.");
    await pi.waitFor("Done.");
    await pi.waitForIdle();
    const sidecar = await pi.sidecarPid();
    const child = await startChild(line, pi, NAME);
    await pi.waitForPanel();
    let typed = "";
    for (const [command, word, done] of [
      ["/reload", "one ", /Reloaded/],
      ["/new", "two ", /New session started/],
      ["/resume", "three ", /Resumed session/],
    ]) {
      pi.type(word);
      typed += word;
      pi.press("ctrl+\\");
      await pi.waitForGone("Enter save");
      pi.send(command);
      if (command === "/resume") {
        await pi.waitFor("The first session.");
        pi.press("enter");
      }
      await pi.waitFor(done);
      expect(await pi.waitForPanel()).toContain(typed.trim());
    }
    pi.type("four\r");
    expect((await child.result()).answers).toEqual([{ tab: "name", custom: "one two three four" }]);
    await pi.waitFor("✓ name: “one two three four”");

    const later = await startScript(pi, database(), "later");
    await pi.waitForPanel();
    pi.press("enter");
    expect(await later.result()).toEqual(picked("Postgres"));
    expect(await pi.sidecarPid()).toBe(sidecar);
    expect(pi.title).not.toMatch(/^\?/);
  });
});

test("a parent that is killed with its sidecar fails the child, and its socket file misleads nobody", async () => {
  const pi = await startPi(NEW);
  const [socket, sidecar] = [await socketIn(pi.scratch), await pi.sidecarPid()];
  const child = await startChild(NEW, pi, database());
  await pi.waitFor("▸");
  // Stopped first, so that neither sees the other go.
  for (const name of ["SIGSTOP", "SIGKILL"]) for (const pid of [pi.pid, sidecar]) signal(pid, name);
  expect(await child.resultText()).toMatch(/^Nobody answered/);

  const { scratch, model } = pi;
  expect(existsSync(socket)).toBe(true);
  const orphan = await startRpcPi(NEW, { scratch, model, env: { ASK_SIDECAR_SOCKET: socket } });
  model.script(askUser(database()));
  orphan.send("Ask.");
  expect((await orphan.nextDialog()).title).toMatch(/^Which database\?/);
  await until(() => !existsSync(socket), "the next sidecar to sweep the dead socket away");
});

test("a child asks when the temp folder has spaces, quotes and accents", async () => {
  const scratch = makeScratch();
  const TMPDIR = dirname(scratch.write(`it's a "tëmp" $dir/keep`, ""));
  const pi = await startPi(NEW, { scratch, env: { TMPDIR }, script: [run(...piCommand(NEW, "-p", "Odd task"))] });
  const isChild = assign(pi.model, "Odd task", askUser(database()));
  pi.send("Delegate.");
  await pi.waitForPanel();
  expect(await socketIn({ tmp: TMPDIR })).toMatch(/\.sock$/);
  pi.press("enter");
  expect(await pi.model.nextResult(isChild)).toEqual(picked("Postgres"));
});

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

import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, test } from "vitest";
import { database, picked } from "../../support/calls.js";
import { askUser } from "../../support/model.js";
import { DEFAULT_LINES, startPi, startRpcPi } from "../../support/pi.js";
import { signal, waitUntilGone } from "../../support/processes.js";
import { socketIn } from "../../support/sockets.js";
import { until } from "../../support/until.js";
import { startChild, startScript } from "./children.js";

const NAME = { questions: [{ tab: "name", question: "What shall we call it?" }] };

describe.each(DEFAULT_LINES)("on $name pi", (line) => {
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
    await pi.waitFor(() => !pi.title.startsWith("?"));
  });

  test("a parent that is killed with its sidecar fails the child, and its socket file misleads nobody", async () => {
    const pi = await startPi(line);
    const [socket, sidecar] = [await socketIn(pi.scratch), await pi.sidecarPid()];
    const child = await startChild(line, pi, database());
    await pi.waitFor("▸");
    // Stopped first, so that neither sees the other go.
    for (const name of ["SIGSTOP", "SIGKILL"]) for (const pid of [pi.pid, sidecar]) signal(pid, name);
    expect(await child.resultText()).toMatch(/^Nobody answered/);

    const { scratch, model } = pi;
    expect(existsSync(socket)).toBe(true);
    const orphan = await startRpcPi(line, { scratch, model, env: { ASK_SIDECAR_SOCKET: socket } });
    model.script(askUser(database()));
    orphan.send("Ask.");
    expect((await orphan.nextDialog()).title).toMatch(/^Which database\?/);
    await until(() => !existsSync(socket), "the next sidecar to sweep the dead socket away");
  });
});

import { describe, expect, test } from "vitest";
import { spoilDisk } from "../../support/bad-disk.js";
import { pick, text } from "../../support/calls.js";
import { journalFiles, waitUntilSaved } from "../../support/journal.js";
import { leftovers } from "../../support/leftovers.js";
import { makeScratch } from "../../support/scratch.js";
import { connectToSocket, startRawSidecar, startSidecar } from "../../support/sidecar.js";
import { edit, send } from "../../support/supervised.js";
import { until } from "../../support/until.js";
import { draft, saved, superviseOn, withdraw } from "./drafts.js";

function scratchWith(fault) {
  const scratch = makeScratch();
  return Object.assign(scratch, { mend: spoilDisk(scratch, fault) });
}

describe("a disk that takes 5 s", () => {
  test.each([["mkdir"], ["writeFile"], ["rename"], ["readFile"], ["readdir", "stat"]].map((calls) => [calls]))(
    "for %s costs one warning at most, and neither the sidecar nor an answer",
    async (calls) => {
      const scratch = scratchWith({ calls, delayMs: 5000 });
      const warnings = [];
      const host = await superviseOn(scratch, { handlers: { warning: ({ message }) => warnings.push(message) } });
      const sidecars = scratch.processes();
      const own = host.ask(text());
      const shown = await host.nextView();
      await edit(shown, "draft", "slow");
      await edit(shown, "save", "slow but sure");
      expect((await own).answers).toEqual([{ tab: "name", custom: "slow but sure" }]);
      const child = host.askAsChild("scout", pick());
      await send(await host.nextView(), { kind: "focus", row: 1 }, "confirm");
      expect((await child).answers).toEqual([{ tab: "pick", answer: "Beta" }]);
      expect(scratch.processes()).toEqual(sidecars);
      // Only pruning lists the folder, and nobody waits for that.
      expect(warnings).toEqual(calls.includes("readdir") ? [] : [expect.stringMatching(/is slow.*STATE_DIR/)]);
    },
  );

  test("still gets the newest state, and meanwhile drafts resume from memory", async () => {
    const scratch = scratchWith({ calls: ["rename"], delayMs: 5000 });
    const host = await startSidecar({ scratch });
    await withdraw(host, "older");
    expect(await withdraw(host, "newest")).toBe("older");
    expect(journalFiles(scratch)).toEqual([]);
    scratch.mend();
    await waitUntilSaved(scratch, '"newest"');
    expect(host.notifications("warning")).toHaveLength(1);
  });

  test("does not keep a host that quits from telling its askers", async () => {
    const host = await startSidecar({ scratch: scratchWith({ calls: ["rename"], delayMs: 5000 }) });
    const asked = (await connectToSocket(host.socket)).ask(pick(), { key: "k" });
    await host.waitForView();
    await host.request("shutdown");
    await expect(asked).rejects.toThrow(/Nobody answered/);
    expect(journalFiles(host.scratch)).toEqual([]);
  });
});

describe("a disk that takes a moment", () => {
  const LAG = { calls: ["rename"], delayMs: 200 };

  test("has the ending before the view closes or the result goes out", async () => {
    const scratch = scratchWith(LAG);
    const endings = () => saved(scratch).map(({ ending }) => ending);
    const atClose = [];
    const handlers = { "view/close": () => atClose.push(...endings()) };
    const host = await startSidecar({ scratch, handlers });
    const child = await connectToSocket(host.socket);
    const atResult = child.ask(pick(), { key: "k" }).then(endings);
    await host.send("confirm");
    expect([atClose, await atResult]).toEqual([["submitted"], ["submitted"]]);
    await child.request("ask/ack", { key: "k" });
    expect(saved(scratch)).toMatchObject([{ acknowledged: true }]);
  });

  test.each(["SIGTERM", "SIGINT", "SIGHUP"])("has the last draft after a %s in the middle of a write", async (name) => {
    const scratch = scratchWith(LAG);
    const host = await startSidecar({ scratch });
    host.ask(text(), { key: "k" });
    await host.waitForView();
    await until(async () => (await draft(host, "older")) && journalFiles(scratch, ".tmp").length > 0);
    await draft(host, "the last keys");
    host.kill(name);
    await host.exited;
    expect(saved(scratch).map(({ answers }) => Object.values(answers.drafts))).toEqual([["the last keys"]]);
    expect(leftovers(scratch)).toEqual([]);
  });

  test("to read still gives its result to a host that has closed its input", async () => {
    const wire = startRawSidecar({ scratch: scratchWith({ calls: ["readFile"], delayMs: 200 }) });
    const call = { question: "Go?", options: ["Yes"], recommended: 0, reason: "It is safe" };
    wire.send({ id: 0, method: "initialize", params: { protocolVersion: 1, client: { name: "t" }, presents: "view" } });
    wire.send({ method: "configure", params: { auto: true } });
    wire.send({ id: 1, method: "ask", params: { arguments: call, key: "k" } });
    wire.output.end();
    expect((await wire.reply(1)).result.details.ending).toBe("auto");
  });

  test("to read leaves asks, acknowledgements and settings in the order sent", async () => {
    const host = await startSidecar({ scratch: scratchWith({ calls: ["readFile"], delayMs: 200 }) });
    await Promise.all([host.ask(pick("First?"), { key: "k" }), host.send("confirm")]);
    const acknowledged = host.request("ask/ack", { key: "k" });
    host.ask(pick("First?"), { key: "k" });
    host.ask(pick("Second?"));
    host.request("configure", { auto: true });
    await host.request("ping");
    expect(host.view).toMatchObject({ title: "First?", waiting: 1 });
    await acknowledged;
  });
});

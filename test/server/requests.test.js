import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { serveHere, startRawSidecar, startSidecar } from "../support/sidecar.js";
import { EXTRAS, LAYOUT, NAME, THREE } from "./calls.js";

const DOWN = { kind: "move", by: 1, wrap: true };
const cases = JSON.parse(readFileSync(new URL("../fixtures/calls.json", import.meta.url), "utf8"));

test("every recorded call behaves as what it means, or is refused, and the sidecar lives on", async () => {
  const host = await serveHere();
  async function behaviourOf(call) {
    const asked = host.ask(call);
    const view = await host.waitForView();
    await host.send("leave", "decline");
    return { view, result: await asked };
  }
  for (const { name, call, means } of cases) {
    if (means) expect(await behaviourOf(call), name).toEqual(await behaviourOf(means));
    else
      await expect(host.ask(call), name).rejects.toMatchObject({ code: -32602, data: { problems: expect.any(Array) } });
  }
});

test("a request before initialize, another version and a second initialize each get a clear error", async () => {
  const wire = startRawSidecar();
  const hello = { protocolVersion: 1, client: { name: "test" }, presents: "nothing" };
  const requests = [
    ["ask", {}],
    ["initialize", { ...hello, protocolVersion: 2 }],
    ["initialize", hello],
    ["initialize", hello],
  ];
  for (const [id, [method, params]] of requests.entries()) wire.send({ id, method, params });
  expect((await wire.reply(0)).error).toEqual({ code: -32002, message: "Send `initialize` first." });
  expect((await wire.reply(1)).error).toMatchObject({
    code: -32003,
    message: expect.stringContaining("version 1, not 2"),
  });
  expect((await wire.reply(2)).result).toMatchObject({ protocolVersion: 1, auto: false, tool: { name: "ask_user" } });
  expect((await wire.reply(3)).error.code).toBe(-32600);
});

test("configure, intent, ask/ack and shutdown work as notifications too", async () => {
  const wire = startRawSidecar();
  const params = { arguments: { question: "Go?", options: ["Yes"], recommended: 0, reason: "safe" }, key: "k" };
  wire.send({ id: 0, method: "initialize", params: { protocolVersion: 1, client: { name: "t" }, presents: "view" } });
  wire.send({ id: 1, method: "ask", params });
  const { id } = (await wire.next(({ method }) => method === "view/open")).params;
  wire.send({ method: "intent", params: { id, intent: { kind: "decline" } } });
  expect((await wire.reply(1)).result.details.ending).toBe("declined");
  wire.send({ method: "ask/ack", params: { key: "k" } });
  wire.send({ method: "configure", params: { auto: true } });
  wire.send({ id: 2, method: "ask", params });
  expect((await wire.reply(2)).result.details.ending).toBe("auto");
  wire.send({ method: "shutdown" });
  await wire.waitForClose();
});

test("with no presenter there is nobody to ask, and no socket", async () => {
  const host = await serveHere({ presents: "nothing" });
  await expect(host.ask(LAYOUT)).rejects.toMatchObject({ code: -32001, message: expect.stringContaining("never saw") });
  expect(host.socket).toBeUndefined();
});

test("moving the cursor makes a patch of under 200 bytes, at the limits of a call too", async () => {
  const options = Array.from({ length: 100 }, (_, row) => ({ label: `Option ${row}`, preview: "x".repeat(450) }));
  const host = await serveHere();
  host.ask({
    timeoutSeconds: 60,
    questions: Array.from({ length: 20 }, (_, page) => ({ question: `Q${page}?`, options })),
  });
  await host.send(DOWN, { kind: "focus", row: 100 }, DOWN);
  const sizes = host.notifications("view/patch").map((params) => JSON.stringify(params).length);
  expect(sizes.length).toBeGreaterThanOrEqual(3);
  expect(Math.max(...sizes)).toBeLessThan(200);
});

test("calls queue in order with a count, and a cancelled one leaves as interrupted with its answers", async () => {
  const host = await serveHere();
  const abort = new AbortController();
  const first = host.ask(THREE, { signal: abort.signal });
  const rest = [host.ask(EXTRAS), host.ask(NAME)];
  await host.waitForView(({ waiting }) => waiting === 2);
  await host.send("confirm");
  abort.abort();
  expect((await first).result).toMatchObject({ cancelled: true, interrupted: true, answers: [{ answer: "Sidebar" }] });
  expect(host.view).toMatchObject({ title: EXTRAS.question, waiting: 1 });
  await host.send("select", "confirm");
  await host.save("Atlas");
  expect((await Promise.all(rest)).map(({ result }) => result.answers[0].tab)).toEqual(["Extras", "Name"]);
  expect(host.notifications("attention").map(({ active }) => active)).toEqual([true, false, true, false, true, false]);
});

test("shutdown interrupts the host's call, and the process exits", async () => {
  const host = await startSidecar();
  const asked = host.ask(LAYOUT);
  await host.request("shutdown");
  expect((await asked).details.ending).toBe("interrupted");
  expect((await host.exited).code).toBe(0);
});

test.each(["before", "after"])("a late draft that comes %s its asker is back is in the editor", async (when) => {
  const host = await serveHere();
  const abort = new AbortController();
  const first = host.ask(NAME, { key: "k", signal: abort.signal });
  const { editor } = await host.waitForView();
  const { id } = host;
  abort.abort();
  await first;
  const intent = { kind: "draft", editor: editor.id, text: "the whole sentence" };
  if (when === "before") await host.request("intent", { id, intent, late: true });
  host.ask(NAME, { key: "k" });
  await host.waitForView();
  if (when === "after") await host.request("intent", { id, intent, late: true });
  expect(host.view.editor.text).toBe("the whole sentence");
});

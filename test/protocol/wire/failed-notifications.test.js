// Notifications that an end can't take.
import { describe, expect, test } from "vitest";
import { connect } from "../../../protocol/wire/connection.ts";
import { pick } from "../../support/calls.js";
import { makeScratch } from "../../support/scratch.js";
import { startRawSidecar, startSidecar } from "../../support/sidecar.js";
import { send, startSupervised } from "../../support/supervised.js";
import { Arrivals, until } from "../../support/until.js";
import { frame, openSocketWire } from "../../support/wire.js";

const HELLO = { protocolVersion: 1, client: { name: "test" }, presents: "view" };
const boom = () => {
  throw new Error("boom");
};

/** A sidecar of the future, or a faulty one: it sends this notification for each ask, and no result. */
function fakeSidecar(notification) {
  const result = { protocolVersion: 1, server: { name: "", version: "" }, auto: false };
  const hello = { id: 0, result: { ...result, tool: { name: "", description: "", inputSchema: {} } } };
  const script = `
    process.stdin.on("data", (chunk) => {
      if (chunk.includes('"initialize"')) process.stdout.write(${JSON.stringify(frame(hello))});
      if (chunk.includes('"ask"')) process.stdout.write(${JSON.stringify(frame(notification))});
      if (chunk.includes('"shutdown"')) process.exit();
    });`;
  return makeScratch().write("fake.cjs", script);
}

describe("a host's notification handler that fails", () => {
  test.each([
    ["throws", boom],
    ["rejects", async () => boom()],
  ])("because it %s fails the ask with the cause", async (_, open) => {
    const host = await startSidecar({ handlers: { "view/open": open } });
    const message = expect.stringMatching(/not a decline.*view\/open handler threw: boom/);
    await expect(host.ask(pick())).rejects.toMatchObject({ code: -32005, message });
    expect(await host.connection.closed).toContain("boom");
    expect(await host.exited).toMatchObject({ code: 0 });
  });

  test("is a warning where the question does not depend on it", async () => {
    const host = await startSidecar({ handlers: { attention: boom } });
    const asked = host.ask(pick());
    await host.send("confirm");
    expect((await asked).result.answers).toEqual([{ tab: "pick", answer: "Alpha" }]);
    expect(host.notifications("warning")[0]).toEqual({ message: "The host's attention handler threw: boom" });
  });

  test.each([undefined, boom])("fails the ask where no warning can be given (%s)", async (warning) => {
    const host = await startSidecar({ handlers: { attention: boom, warning } });
    await expect(host.ask(pick())).rejects.toThrow(/handler threw: boom/);
  });

  test("under the supervisor fails that ask once, and the next one works", async () => {
    const views = new Arrivals("a view");
    function show(shown) {
      views.add(shown);
      if (views.all.length === 1) boom();
    }
    const host = await startSupervised({ show });
    await expect(host.ask(pick())).rejects.toThrow(/^The user's screen failed.*not a decline.*boom$/);
    expect((await views.next()).closed.aborted).toBe(true);
    expect(host.attention).toEqual([true, false]);
    const asked = host.ask(pick());
    await send(await views.next(), "confirm");
    expect((await asked).answers).toEqual([{ tab: "pick", answer: "Alpha" }]);
  });

  test("under the supervisor tells a child that nobody answered, and the user why", async () => {
    const warnings = new Arrivals("a warning");
    const host = await startSupervised({ show: boom, handlers: { warning: ({ message }) => warnings.add(message) } });
    await expect(host.askAsChild("scout", pick())).rejects.toThrow(/Nobody answered.*not a decline/);
    expect(await warnings.next()).toContain("boom");
  });
});

describe("a notification that is not valid", () => {
  const BAD = { method: "view/open", params: { id: "a", revision: 0, sequence: 0, view: "none" } };

  test("fails the supervisor's ask with the field", async () => {
    const host = await startSupervised({ script: fakeSidecar(BAD) });
    await expect(host.ask(pick())).rejects.toThrow(/not a decline.*view\/open.*view: must be object$/s);
  });

  test("fails a connection's ask, unless nothing handles it or it is unknown", async () => {
    const { streams } = startRawSidecar();
    const closes = [];
    const sidecar = connect(streams, { "view/open": () => {}, "view/close": ({ id }) => closes.push(id) });
    await sidecar.request("initialize", { ...HELLO, presents: "nothing" });
    const inject = (message) => streams.input.emit("data", Buffer.from(frame(message)));
    for (const method of ["from/the-future", "constructor", "attention"]) inject({ method, params: { id: 1 } });
    inject({ method: "view/close", params: { id: "read" } });
    await until(() => closes.length);
    const pending = sidecar.request("ping", {});
    inject(BAD);
    await expect(pending).rejects.toThrow(/view: must be object/);
  });

  test("is reported to the host that sent it, whose question stays", async () => {
    const host = await startSidecar();
    const asked = host.ask(pick());
    await host.waitForView();
    host.connection.notify("intent", { id: "a view that has closed", intent: { kind: "touch" } });
    host.connection.notify("explain/progress", { id: 7 });
    host.connection.notify("ask", { arguments: pick() });
    await host.send("confirm");
    expect(host.notifications("warning").map(({ message }) => message)).toEqual([
      expect.stringMatching(/explain\/progress was ignored.*not valid/),
      expect.stringMatching(/ask was ignored.*give it an `id`/),
    ]);
    expect((await asked).result.answers).toEqual([{ tab: "pick", answer: "Alpha" }]);
  });

  test("is reported to the asker that sent it, and not to the user", async () => {
    const host = await startSidecar();
    const wire = openSocketWire(host.socket);
    wire.send({ method: "ask/ack", params: {} });
    wire.send({ id: 1, method: "initialize", params: HELLO });
    await wire.reply(1);
    expect(wire.messages[0]).toMatchObject({ method: "warning", params: { message: expect.stringContaining("key") } });
    await host.request("ping");
    expect(host.notifications("warning")).toEqual([]);
  });
});

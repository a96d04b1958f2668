import { describe, expect, test } from "vitest";
import { LIMITS } from "../../../protocol/constants.ts";
import { pick } from "../../support/calls.js";
import { waitUntilNothingIsLeft } from "../../support/leftovers.js";
import { privateMemory } from "../../support/processes.js";
import { connectToSocket, startRawSidecar, startSidecar } from "../../support/sidecar.js";
import { until } from "../../support/until.js";
import { frame, openSocketWire, socketStreams } from "../../support/wire.js";

const MIB = 1024 * 1024;
const HELLO = { protocolVersion: 1, client: { name: "raw" }, presents: "view" };
const ack = (id) => ({ id, method: "ask/ack", params: { key: "none" } });

async function greet(wire) {
  wire.send({ id: "hello", method: "initialize", params: HELLO });
  expect(await wire.reply("hello")).toHaveProperty("result.protocolVersion", 1);
  return wire;
}

/** Each gives a wire past `initialize`, and a check of what must hold once that wire has closed. */
const ENDS = {
  async stdio() {
    const wire = await greet(startRawSidecar());
    async function afterClose() {
      expect(await wire.exited).toMatchObject({ code: 0, stderr: "" });
      await waitUntilNothingIsLeft(wire.scratch);
    }
    return { wire, afterClose, pid: wire.pid };
  },
  async "the socket"() {
    const host = await startSidecar();
    const bystander = (await connectToSocket(host.socket)).ask(pick("From a bystander"));
    await host.waitForView();
    async function afterClose() {
      await host.waitForView(({ waiting }) => waiting === 0);
      await host.send("confirm");
      expect((await bystander).result.answers).toEqual([{ tab: "pick", answer: "Alpha" }]);
    }
    return { wire: await greet(openSocketWire(host.socket)), afterClose, pid: host.pid };
  },
};

const ANSWERABLE = [
  ["invalid JSON", "{oops", null, -32700],
  ["an empty body", "", null, -32700],
  ["a batch", JSON.stringify([ack(1)]), null, -32600],
  ["a bare value", "null", null, -32600],
  ["no method", { id: 1 }, 1, -32600],
  ["an object as id", { id: {}, method: "ask" }, null, -32600],
  ["an unknown method", { id: 2, method: "nope" }, 2, -32601],
  ["a method that every object has", { id: 3, method: "constructor" }, 3, -32601],
  ["params of the wrong type", { id: 4, method: "ask/ack", params: "key" }, 4, -32602],
  ["params by position", { id: 5, method: "ask/ack", params: ["key"] }, 5, -32602],
  ["a second initialize", { id: 6, method: "initialize", params: HELLO }, 6, -32600],
];

const BEYOND_REPAIR = [
  ["a bad header", "Content-Length: many\r\n\r\n{}", /Content-Length: N/],
  ["a stray log line", `Debugger attached.\n${frame(ack(1))}`, /Content-Length: N/],
  ["a huge Content-Length", "Content-Length: 99999999999\r\n\r\n", /past the limit/],
  ["a frame one byte too big", `Content-Length: ${LIMITS.frameBytes + 1}\r\n\r\n`, /past the limit/],
  ["JSON lines", `${JSON.stringify(ack(1))}\n`, /Content-Length: N/],
  ["a header without end", `Content-Type: ${"x".repeat(1000)}`, /Content-Length: N/],
];

describe.each(Object.keys(ENDS))("on %s", (end) => {
  test("a frame that is no request gets an error, and later frames work", async () => {
    const { wire, afterClose } = await ENDS[end]();
    for (const [what, message, id, code] of ANSWERABLE) {
      wire.write(frame(message));
      expect((await wire.reply(id)).error.code, what).toBe(code);
    }
    const before = wire.messages.length;
    for (const method of ["$/cancelRequest", "$/progress", "$/setTrace", "nope"]) wire.send({ method });
    wire.send({ id: 99, result: "a reply to nothing" });
    wire.send(ack("last"));
    await wire.reply("last");
    expect(wire.messages.slice(before)).toEqual([{ jsonrpc: "2.0", id: "last", result: null }]);
    wire.output.end();
    await afterClose();
  });

  test.each(BEYOND_REPAIR)("%s gets an error, then a clean close", async (_, bytes, cause) => {
    const { wire, afterClose } = await ENDS[end]();
    wire.write(bytes);
    expect((await wire.reply(null)).error).toEqual({ code: -32700, message: expect.stringMatching(cause) });
    await wire.waitForClose();
    expect(wire.leftOver()).toBe("");
    await afterClose();
  });

  test("input that ends inside a frame closes, after every whole frame is answered", async () => {
    const { wire, afterClose } = await ENDS[end]();
    const ids = [...Array(50).keys()];
    wire.output.end(`${ids.map((id) => frame(ack(id))).join("")}Content-Length: 100\r\n\r\n{"id":`);
    await wire.waitForClose();
    expect(wire.messages.slice(1).map(({ id }) => id)).toEqual(ids);
    await afterClose();
  });

  test("a cancel in the same chunk as its request interrupts it, and an open request's id is refused", async () => {
    const { wire, afterClose } = await ENDS[end]();
    const ask = frame({ id: 1, method: "ask", params: { arguments: pick() } });
    wire.write(ask + ask + frame({ method: "$/cancelRequest", params: { id: 1 } }));
    expect((await wire.reply(null)).error.message).toMatch(/still open/);
    wire.write(
      frame({ id: 2, method: "ask", params: { arguments: pick() } }) +
        frame({ method: "$/cancelRequest", params: { id: 2 } }),
    );
    for (const id of [1, 2]) expect((await wire.reply(id)).result.details.ending).toBe("interrupted");
    wire.output.end();
    await afterClose();
  });

  test("a peer that dies with a question open and its replies unread harms nobody", async () => {
    const { wire, afterClose } = await ENDS[end]();
    wire.input.pause();
    await new Promise((sent) =>
      wire.output.write(frame({ id: 1, method: "ask", params: { arguments: pick() } }), sent),
    );
    wire.input.destroy();
    wire.output.destroy();
    await afterClose();
  });

  test("a client that stops reading is cut off before it has grown the sidecar by much", async () => {
    const { wire, afterClose, pid } = await ENDS[end]();
    const before = privateMemory(pid);
    let peak = before;
    wire.input.pause();
    // The reply repeats the id, so each is a megabyte.
    const written = (n) =>
      new Promise((done) => wire.output.write(frame(ack(`${n}`.padEnd(MIB))), (error) => done(!error)));
    let sent = 0;
    while (sent < 1000 && (await written(sent++))) peak = Math.max(peak, privateMemory(pid));
    expect(sent * MIB).toBeLessThan(2 * LIMITS.backlogBytes);
    expect(peak - before).toBeLessThan(8 * LIMITS.backlogBytes);
    wire.input.destroy();
    await afterClose();
  });
});

test("a call before initialize, and a version that it can't speak, are refused by name", async () => {
  const wire = startRawSidecar();
  wire.send({ id: 1, method: "ask", params: { arguments: pick() } });
  expect((await wire.reply(1)).error).toEqual({ code: -32002, message: "Send `initialize` first." });
  wire.send({ id: 2, method: "initialize", params: { ...HELLO, protocolVersion: 2 } });
  expect((await wire.reply(2)).error).toMatchObject({ code: -32003, message: expect.stringContaining("not 2") });
  await greet(wire);
});

test("when the sidecar dies, pending and later requests fail rather than hang", async () => {
  const host = await startSidecar();
  const child = await connectToSocket(host.socket);
  const pending = [host.ask(pick()), child.ask(pick())];
  await host.waitForView(({ waiting }) => waiting === 1);
  host.kill();
  for (const request of pending) await expect(request).rejects.toThrow(/closed the connection/);
  for (const end of [host, child]) {
    await expect(end.ask(pick())).rejects.toThrow(/closed the connection/);
    end.connection.notify("explain/progress", { id: "", text: "" });
  }
});

test("a misshapen reply to a dialog is an error, never an answer or a decline", async () => {
  const wire = startRawSidecar();
  wire.send({ id: 0, method: "initialize", params: { ...HELLO, presents: "dialogs" } });
  for (const [id, reply] of [{}, { error: "broken" }, { result: 0 }, { result: { indices: [-1] } }].entries()) {
    wire.send({ id: `ask-${id}`, method: "ask", params: { arguments: pick() } });
    wire.send({ id: (await wire.next(({ method }) => method === "dialog/select")).id, ...reply });
    expect((await wire.reply(`ask-${id}`)).error.code).toBe(-32005);
  }
});

test("a message with only an id gets an error that the peer can't take for the reply to its own request", async () => {
  const wire = startRawSidecar();
  wire.send({ id: "hello", method: "initialize", params: { ...HELLO, presents: "dialogs" } });
  wire.send({ id: 7, method: "ask", params: { arguments: pick() } });
  const dialog = await wire.next(({ method }) => method === "dialog/select");
  wire.send({ id: 7 });
  expect((await wire.reply(null)).error.code).toBe(-32600);
  wire.send({ id: dialog.id, result: { indices: [0] } });
  expect((await wire.reply(7)).result.details.ending).toBe("submitted");
});

test("the call after 256 waiting ones is refused, and connections that say nothing block nobody", async () => {
  const host = await startSidecar();
  for (let silent = 0; silent < 20; silent++) socketStreams(host.socket).output.write("Content-Length: 10\r\n\r\n");
  const child = await connectToSocket(host.socket);
  const [first] = Array.from({ length: LIMITS.waitingCalls }, () => child.ask(pick()));
  await expect(child.ask(pick())).rejects.toMatchObject({ code: -32004 });
  await host.send("confirm");
  expect((await first).result.cancelled).toBe(false);
  child.connection.close();
  await until(() => !host.view, "the questions to be withdrawn");
});

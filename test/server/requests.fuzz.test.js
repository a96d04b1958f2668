import fc from "fast-check";
import { expect, test } from "vitest";
import { junk } from "../support/arbitrary-junk.js";
import { INTERVIEW, pick } from "../support/calls.js";
import { fuzz } from "../support/fuzz.js";
import { connectToSocket, serveHere, startRawSidecar } from "../support/sidecar.js";
import { frame, openSocketWire } from "../support/wire.js";

const HELLO = { protocolVersion: 1, client: { name: "fuzz" }, presents: "view" };

const METHODS = ["initialize", "configure", "ask", "ask/ack", "intent", "view/sync", "ping", "explain/progress"];
const INTENTS = ["move", "focus", "turn", "goTo", "select", "confirm", "note", "draft", "save", "leave", "decline"];
const anything = fc.jsonValue({ maxDepth: 2 });
const often = (likely) => fc.oneof({ arbitrary: likely, weight: 5 }, anything);
const number = often(fc.oneof(fc.integer({ min: -1, max: 3 }), fc.maxSafeInteger()));
const intent = fc.record({
  kind: often(fc.constantFrom(...INTENTS)),
  ...Object.fromEntries(["by", "row", "page", "editor"].map((field) => [field, number])),
  wrap: fc.boolean(),
  text: fc.string(),
});
const params = fc.record(
  {
    id: often(fc.constant("SHOWN")),
    intent: often(intent),
    key: often(fc.constantFrom("a", "b", "__proto__")),
    arguments: often(fc.constant(INTERVIEW)),
    reopen: often(fc.boolean()),
    origin: often(fc.string()),
    auto: often(fc.boolean()),
    sequence: number,
  },
  { requiredKeys: ["id", "intent"] },
);
const method = often(fc.constantFrom(...METHODS, "ask", "intent", "intent", "$/progress", "view/open", "toString"));
const messages = fc.array(fc.record({ method, params: often(params) }), { maxLength: 25 });

/** Every request gets one reply, and none of them an internal error. */
async function expectEachAnswered(wire, sent, round) {
  const ids = sent.map((_, index) => `${round}:${index}`);
  for (const [index, message] of sent.entries()) {
    const shown = wire.messages.findLast(({ method }) => method === "view/open")?.params.id ?? "none";
    wire.write(frame(JSON.stringify({ id: ids[index], ...message }).replace("SHOWN", shown)));
    if (message.method !== "ask") await wire.reply(ids[index]);
  }
  for (const id of ids) wire.send({ method: "$/cancelRequest", params: { id } });
  for (const [index, id] of ids.entries()) if (sent[index].method === "ask") await wire.reply(id);
  const replies = wire.messages.filter(({ id, method }) => !method && ids.includes(id));
  expect(replies).toHaveLength(sent.length);
  expect(replies.filter(({ error }) => error?.code === -32603)).toEqual([]);
}

test("on stdio, any requests get one reply each", async () => {
  const wire = startRawSidecar();
  wire.send({ id: 0, method: "initialize", params: HELLO });
  let rounds = 0;
  await fc.assert(
    fc.asyncProperty(messages, (sent) => expectEachAnswered(wire, sent, ++rounds)),
    fuzz(40),
  );
  expect(wire.stderr()).toBe("");
});

test("on the socket, no requests and no junk touch another asker's question", async () => {
  const host = await serveHere();
  const bystander = (await connectToSocket(host.socket)).ask(pick(), { key: "a" });
  await host.send({ kind: "focus", row: 1 });
  await fc.assert(
    fc.asyncProperty(messages, junk, async (sent, tail) => {
      const wire = openSocketWire(host.socket);
      wire.send({ id: 0, method: "initialize", params: HELLO });
      const aimed = JSON.parse(JSON.stringify(sent).replaceAll("SHOWN", host.id));
      await expectEachAnswered(wire, aimed, 1);
      wire.output.end(tail);
      await wire.waitForClose();
    }),
    fuzz(30),
  );
  await host.waitForView(({ waiting }) => waiting === 0);
  await host.send("confirm");
  expect((await bystander).result.answers).toEqual([{ tab: "pick", answer: "Beta" }]);
});

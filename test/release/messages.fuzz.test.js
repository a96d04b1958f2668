// A released host drops a message that its schema refuses, and then hangs. So one that declares nothing new gets none.
import Ajv from "ajv/dist/2020.js";
import fc from "fast-check";
import jsonPatch from "fast-json-patch";
import { expect, test } from "vitest";
import { arbitraryCall, arbitraryText } from "../support/arbitrary-call.js";
import { arbitraryIntents, inEditor } from "../support/arbitrary-intents.js";
import { fuzz, scaled } from "../support/fuzz.js";
import { RELEASED_SCHEMA } from "../support/release.js";
import { startRawSidecar } from "../support/sidecar.js";
import { openSocketWire } from "../support/wire.js";

const METHODS = RELEASED_SCHEMA["x-methods"];
const ajv = new Ajv({ strict: false }).addSchema(RELEASED_SCHEMA, "released");
const ABILITIES = Object.entries(RELEASED_SCHEMA.$defs.ConfigureParams.properties.presenter.properties)
  .filter(([, { type }]) => type === "boolean")
  .map(([name]) => name);
const HELLO = { protocolVersion: 1, client: { name: "released host" } };

function faultsIn(name, { $ref } = {}, value) {
  if (!$ref) return [`The release has no ${name}.`];
  const validate = ajv.getSchema(`released${$ref}`);
  return validate(value) ? [] : [`${name}: ${ajv.errorsText(validate.errors)}`];
}

/** A peer on raw frames, so that no validator of today's stands between the sidecar and the released schema. */
function releasedPeer(wire) {
  const requested = [];
  return {
    ...wire,
    start(method, params = {}) {
      wire.send({ id: requested.length, method, params });
      return requested.push(method) - 1;
    },
    request(method, params) {
      return wire.reply(this.start(method, params));
    },
    /** The view after the messages so far, if one is open. */
    shown() {
      const start = wire.messages.findLastIndex(({ method }) => method === "view/open" || method === "view/close");
      const { id, view } = wire.messages[start]?.params ?? {};
      const patches = wire.messages.slice(start).flatMap(({ params }) => params?.patch ?? []);
      return view && { id, view: jsonPatch.applyPatch(view, structuredClone(patches), true, false).newDocument };
    },
    faults: () =>
      wire.messages.flatMap(({ id, method, params, result, error }) => {
        if (method === "$/cancelRequest" || error) return [];
        if (method) return faultsIn(method, METHODS[method]?.params, params);
        return faultsIn(`the reply to ${requested[id]}`, METHODS[requested[id]].result, result);
      }),
  };
}

async function workView(host, { intents }) {
  for (const intent of intents.slice(0, 12)) {
    const shown = host.shown();
    if (!shown) return;
    // A patch may be valid itself, and put into the view what the release can't draw.
    expect(faultsIn("the patched view", { $ref: "#/$defs/View" }, shown.view)).toEqual([]);
    await host.request("view/sync", { id: shown.id });
    await host.request("intent", { id: shown.id, intent: inEditor(intent, shown.view) });
  }
}

async function workDialogs(host, { replies }) {
  for (const { pick, text } of replies) {
    await host.request("ping");
    const { id, method, params } = host.messages.findLast((message) => message.method?.startsWith("dialog/"));
    const results = {
      "dialog/select": { indices: [pick % params.items?.length] },
      "dialog/input": { text },
      "dialog/form": { action: ["submit", "submit", "decline", "dismiss"][pick % 4], values: { message: text } },
    };
    host.send({ id, result: results[method] });
  }
}

const arbitraryVisit = fc.record({
  call: arbitraryCall,
  presenter: fc.record({
    presents: fc.constantFrom("view", "view", "dialogs", "form"),
    ...Object.fromEntries(ABILITIES.map((name) => [name, fc.boolean()])),
  }),
  fromSocket: fc.boolean(),
  intents: arbitraryIntents,
  replies: fc.array(fc.record({ pick: fc.nat(20), text: arbitraryText }), { maxLength: 6 }),
});

test("every message to a host or an asker that declares nothing new fits the released schema", async () => {
  const host = releasedPeer(startRawSidecar());
  const { result } = await host.request("initialize", { ...HELLO, presents: "view" });
  const asker = releasedPeer(openSocketWire(result.socket));
  await asker.request("initialize", { ...HELLO, presents: "nothing" });

  const visit = fc.asyncProperty(arbitraryVisit, async ({ call, presenter, fromSocket, ...inputs }) => {
    await host.request("configure", { presenter });
    const peer = fromSocket ? asker : host;
    const id = peer.start("ask", { arguments: call });
    await host.next(({ method, params }) => method === "attention" && params.active);
    await host.request("ping");
    await (presenter.presents === "view" ? workView : workDialogs)(host, inputs);
    await host.request("ping");
    peer.send({ method: "$/cancelRequest", params: { id } });
    expect(await peer.reply(id)).toHaveProperty("result");
  });
  // Fewer rounds would not meet every method.
  await fc.assert(visit, { ...fuzz(40), numRuns: Math.max(40, scaled(40)), endOnFailure: true });

  // What no person's doing leads to: a warning, an explanation, a time-out, a pending one and auto mode.
  const call = { question: "Which?", reason: "It fits", options: [{ label: "This", recommended: true }] };
  host.send({ method: "intent", params: {} });
  await host.request("configure", { presenter: { presents: "view", explains: true } });
  const timed = asker.start("ask", { arguments: { ...call, timeoutSeconds: 1 }, key: "timed" });
  await host.next(({ method, params }) => method === "view/open" && params.view.title === "Which?");
  await workView(host, { intents: [{ kind: "explain" }, { kind: "save", text: "" }] });
  expect((await asker.reply(timed)).result.details.ending).toBe("timedOut");
  await asker.request("ask/ack", { key: "timed" });
  await host.request("configure", { presenter: { presents: "view", listsPending: true } });
  asker.start("ask", { arguments: { ...call, wait: false }, key: "later", takesLateAnswer: true });
  await asker.next(({ method }) => method === "ask/pending");
  await host.request("configure", { auto: true });
  expect((await asker.request("ask", { arguments: call })).result.details.ending).toBe("auto");
  await host.request("shutdown");

  expect([...host.faults(), ...asker.faults()]).toEqual([]);
  const sent = new Set([...host.messages, ...asker.messages].map(({ method }) => method));
  expect(Object.keys(METHODS).filter((method) => METHODS[method].from === "sidecar" && !sent.has(method))).toEqual([]);
});

// What a host's author is given: the JSON Schema, the package's export and docs/protocol.md.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import Ajv from "ajv/dist/2020.js";
import * as exported from "pi-ask-sidecar/protocol";
import { expect, test } from "vitest";
import { readFrames } from "../../protocol/wire/frames.ts";
import { startProgram } from "../support/program.js";
import { makeScratch, ROOT, SYSTEM_NODE } from "../support/scratch.js";
import { connectToSocket, SIDECAR, screenSocketOf, serveHere, startRawSidecar } from "../support/sidecar.js";
import { until } from "../support/until.js";
import { openSocketWire } from "../support/wire.js";

const schema = JSON.parse(readFileSync(join(ROOT, "dist/protocol.schema.json"), "utf8"));
const manual = readFileSync(join(ROOT, "docs/protocol.md"), "utf8");
const ajv = new Ajv({ strict: false }).addSchema(schema, "protocol");

function faultsIn(method, part, value) {
  const validate = ajv.getSchema(`protocol${schema["x-methods"][method][part].$ref}`);
  return validate(value) ? [] : [`${method} ${part}: ${ajv.errorsText(validate.errors)}`];
}

/** A real sidecar on the package's own export, with every frame of both directions kept. */
function startRecorded(handlers) {
  const { cwd, env } = makeScratch();
  const { child } = startProgram(SYSTEM_NODE, [SIDECAR], { cwd, env, keepStdout: false });
  const traffic = { host: [], sidecar: [] };
  const [output, copy] = [new PassThrough(), new PassThrough()];
  const tap = (stream, from) => {
    const branch = new PassThrough();
    stream.on("data", (chunk) => branch.write(chunk));
    readFrames(branch, Infinity, { frame: (body) => traffic[from].push(JSON.parse(body)), end() {} });
  };
  tap(output, "host");
  tap(child.stdout, "sidecar");
  output.pipe(child.stdin);
  child.stdout.pipe(copy);
  return { traffic, sidecar: exported.connect({ input: copy, output }, handlers) };
}

const option = { label: "Redis", description: "Fast", preview: "# x", recommended: true, action: { mode: "plan" } };
const CALL = { questions: [{ question: "Which?", id: 1, reason: "Why", options: [option] }], timeoutSeconds: 600 };

test("the export drives a real sidecar, and all of their traffic fits the published schema", async () => {
  let id;
  const { sidecar, traffic } = startRecorded({
    "view/open": (opened) => {
      id = opened.id;
    },
    explain({ id }) {
      sidecar.notify("explain/progress", { id, text: "It" });
      return { text: "It is fast." };
    },
    "dialog/select": () => ({ indices: [1] }),
    "dialog/input": () => ({ text: "Kafka" }),
    "dialog/form": () => ({ action: "submit", values: { q1: [0], chat: false } }),
  });
  const hello = { protocolVersion: exported.PROTOCOL_VERSION, client: { name: "test" } };
  const presenter = { presents: "view", explains: true, listsWaiting: true };
  const { socket } = await sidecar.request("initialize", { ...hello, ...presenter });
  const answerOf = async (asked) => JSON.parse((await asked).text).answers[0];

  const asked = sidecar.request("ask", { arguments: CALL, key: "first" });
  await until(() => id);
  const send = (intent) => sidecar.request("intent", { id, intent });
  expect((await sidecar.request("waiting/list", {})).items).toMatchObject([{ id, question: "Which?" }]);
  await sidecar.request("waiting/open", { id });
  sidecar.notify("waiting/touch", { holds: false });
  await send({ kind: "explain" });
  await send({ kind: "save", editor: (await sidecar.request("view/sync", { id })).view.editor.id, text: "" });
  await until(async () => (await sidecar.request("view/sync", { id })).view.rows[0].explanation?.status === "done");
  await send({ kind: "confirm" });
  expect(await answerOf(asked)).toMatchObject({ answer: "Redis" });
  await sidecar.request("ask/ack", { key: "first" });
  expect(await sidecar.request("journal/list", { limit: 1 })).toEqual({
    total: 1,
    items: [
      { kind: "questionnaire", savedAt: expect.any(Number), question: "Which?", status: "ended", ending: "submitted" },
    ],
  });

  expect((await sidecar.request("journal/search", { words: ["redis"], limit: 1 })).total).toBe(1);

  await sidecar.request("configure", { presenter: { presents: "dialogs" } });
  expect(await answerOf((await connectToSocket(socket)).ask(CALL))).toMatchObject({ custom: "Kafka" });
  await sidecar.request("configure", { presenter: { presents: "form" } });
  expect(await answerOf(sidecar.request("ask", { arguments: CALL }))).toMatchObject({ answer: "Redis" });
  const late = { arguments: { ...CALL, wait: false }, key: "late", takesLateAnswer: true };
  expect(await answerOf(sidecar.request("ask", late))).toMatchObject({ answer: "Redis" });
  await sidecar.request("journal/dismiss", { ids: [id] });
  await sidecar.request("ping", {});
  await sidecar.request("notify/test", {});
  await sidecar.request("shutdown", {});
  await until(() => traffic.sidecar.at(-1).id === traffic.host.at(-1).id && traffic.host.at(-1).method === "shutdown");

  const seen = new Set();
  for (const [from, to] of [Object.keys(traffic), Object.keys(traffic).reverse()]) {
    for (const { id, method, params } of traffic[from].filter((message) => message.method)) {
      seen.add(method);
      expect(schema["x-methods"][method].from).toBe(from);
      expect(faultsIn(method, "params", params)).toEqual([]);
      const reply = traffic[to].find((message) => message.id === id && !message.method);
      if (id !== undefined) expect(faultsIn(method, "result", reply.result)).toEqual([]);
    }
  }
  expect(Object.keys(schema["x-methods"]).filter((method) => !seen.has(method))).toEqual([
    "image/attach",
    "waiting/dismiss",
    "configured",
    "journal/changed",
    "waiting/push",
    "warning",
  ]);
});

test("the published schema rejects what the sidecar would", () => {
  expect(faultsIn("intent", "params", { id: "a", intent: { kind: "move" } })).toHaveLength(1);
  expect(faultsIn("dialog/select", "result", { indices: ["1"] })).toHaveLength(1);
});

/** By the heading of a session in the manual: a connection in that role, with whatever stands at the other end. */
const SESSIONS = {
  async Askers() {
    const host = await serveHere({ presents: "dialogs", handlers: { "dialog/select": () => ({ indices: [1] }) } });
    return openSocketWire(host.socket);
  },
  Dialogs: startRawSidecar,
  Forms: startRawSidecar,
  Views: startRawSidecar,
  async "Other screens"() {
    const host = await serveHere();
    const asker = await connectToSocket(host.socket);
    asker.ask({ question: "Which queue?", options: ["Redis", "SQS"] }, { origin: "deployer" });
    await host.waitForView();
    return openSocketWire(await until(() => screenSocketOf(host), "an announcement"));
  },
};

const sessions = manual
  .split(/^## /m)
  .map((part) => [part.split("\n")[0], part.match(/^[→←] .*/gm)])
  .filter(([, lines]) => lines);

test("the manual shows a session for each role", () => {
  expect(sessions.map(([heading]) => heading)).toEqual(Object.keys(SESSIONS));
});

test.each(sessions)("the session under %s in the manual is what a real sidecar does", async (heading, lines) => {
  const wire = await SESSIONS[heading]();
  // The manual writes "ID" for the questionnaire's id, which is random.
  let id;
  const messageIn = (line) => JSON.parse(line.slice(2).replaceAll('"ID"', JSON.stringify(id)));
  for (const line of lines) {
    if (line.startsWith("→")) wire.send(messageIn(line));
    else {
      const received = await wire.next(() => true);
      id ??= received.params?.id ?? received.params?.items?.[0].id;
      expect(received).toMatchObject(messageIn(line));
    }
  }
});

test("the manual names every method, intent, field of the view, export and error code", () => {
  const { Intent, View, Row } = schema.$defs;
  const names = [
    ...Object.keys(schema["x-methods"]),
    ...Intent.oneOf.map(({ properties }) => properties.kind.const),
    ...[View, Row].flatMap(({ properties }) => Object.keys(properties)),
    ...Object.keys(exported),
    ...Object.values(exported.ErrorCode),
  ];
  expect(names.filter((name) => !new RegExp(`\`${name}\\??\``).test(manual))).toEqual([]);
});

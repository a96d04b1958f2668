import { expect, test } from "vitest";
import { LIMITS } from "../../protocol/constants.ts";
import { activity, privateMemory } from "../support/processes.js";
import { startRawSidecar, startSidecar } from "../support/sidecar.js";
import { startSupervised } from "../support/supervised.js";
import { frame } from "../support/wire.js";

const MIB = 1024 * 1024;
const nested = (open, close, depth = 10_000) => `${open.repeat(depth)}1${close.repeat(depth)}`;
const numbered = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const QUESTION = '"question":"Which?","options":["A","B"]';

/** As JSON text, since some are too deep to serialise. */
const REFUSED = {
  "21 questions": JSON.stringify({ questions: numbered(LIMITS.questions + 1, (n) => `Question ${n}?`) }),
  "100,000 questions": JSON.stringify({ questions: numbered(100_000, (n) => `${n}`) }),
  "2,001 options": JSON.stringify({ question: "Which?", options: numbered(LIMITS.options + 1, String) }),
  "3 MiB": JSON.stringify({ question: "x".repeat(3 * MIB) }),
  "deep arrays": `{"questions":${nested("[", "]")}}`,
  "deep objects": nested('{"questions":', "}"),
  "deep arrays in a string": JSON.stringify({ questions: nested("[", "]") }),
  "a deep label": `{"question":"Which?","options":[{"label":${nested("[", "]")}}]}`,
  "a huge index": '{"questions[999999999].question":"Which?"}',
  "a question only on the prototype": '{"__proto__":{"question":"Which?"}}',
};
const IGNORED = {
  "a deep unknown field": `{${QUESTION},"extra":${nested("[", "]")}}`,
  "__proto__ as a key": `{${QUESTION},"__proto__":{"multiSelect":true}}`,
  "__proto__ in a path": `{${QUESTION},"__proto__.multiSelect":true,"constructor.prototype.multiSelect":true}`,
};

test("calls past the limits are refused, and odd keys ignored, at little cost", async () => {
  const wire = startRawSidecar();
  wire.send({ id: 0, method: "initialize", params: { protocolVersion: 1, client: { name: "raw" }, presents: "view" } });
  await wire.reply(0);
  const memory = privateMemory(wire.pid);
  // CPU time, which a busy machine does not stretch.
  const cpuMs = () => (process.platform === "linux" ? activity(wire.pid).cpuMs : 0);
  for (const [id, call] of Object.entries({ ...REFUSED, ...IGNORED })) {
    const before = cpuMs();
    wire.write(frame(`{"id":"${id}","method":"ask","params":{"key":"${id}","arguments":${call}}}`));
    wire.send({ method: "$/cancelRequest", params: { id } });
    const { result, error } = await wire.reply(id);
    if (id in REFUSED) expect(error, id).toMatchObject({ code: -32602, data: { problems: expect.any(Array) } });
    else expect(result?.details.questions, id).toMatchObject([{ question: "Which?", multiSelect: false }]);
    expect(cpuMs() - before, id).toBeLessThan(1000);
  }
  expect(privateMemory(wire.pid) - memory).toBeLessThan(100 * MIB);
});

test("a call that no frame could carry is refused by the host, and costs no connection", async () => {
  const host = await startSupervised();
  const calls = [{ question: "x".repeat(5 * MIB) }, JSON.parse(`{"questions":${nested("[", "]", 100_000)}}`)];
  for (const call of calls) {
    await expect(host.ask(call)).rejects.toThrow(/The call was refused/);
    await expect(host.askAsChild("scout", call)).rejects.toThrow(/The call was refused/);
  }
});

test("options labelled __proto__, custom and constructor keep their own notes, across a restart too", async () => {
  const labels = ["__proto__", "custom", "constructor"];
  const call = { questions: [{ question: "Which?", tab: "__proto__", multiSelect: true, options: labels }] };
  const first = await startSidecar();
  first.ask(call, { key: "k" });
  await first.send({ kind: "focus", row: 3 }, "select");
  await first.save("typed");
  for (const [row, label] of [...labels, "typed text"].entries()) {
    await first.send({ kind: "focus", row }, "note");
    await first.save(`on ${label}`);
  }
  first.connection.close();
  await first.exited;
  const host = await startSidecar({ scratch: first.scratch });
  const [{ result }] = await Promise.all([host.ask(call, { key: "k" }), host.send("confirm")]);
  const [{ notes, ...answer }] = result.answers;
  expect(Object.entries(notes)).toEqual(labels.map((label) => [label, `on ${label}`]));
  expect(answer).toEqual({ tab: "__proto__", answers: labels, custom: "typed", customNote: "on typed text" });
});

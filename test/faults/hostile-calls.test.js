import { describe, expect, test } from "vitest";
import { LIMITS } from "../../protocol/constants.ts";
import { activity, privateMemory } from "../support/processes.js";
import { connectToSocket, startRawSidecar, startSidecar } from "../support/sidecar.js";
import { frame } from "../support/wire.js";
import { pick } from "./calls.js";
import { startSupervised } from "./supervised.js";

const MIB = 1024 * 1024;
const nested = (open, close, depth = 10_000) => `${open.repeat(depth)}1${close.repeat(depth)}`;
const numbered = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const QUESTION = '"question":"Which?","options":["A","B"]';

/** As JSON text, since some are too deep to serialise. */
const REFUSED = {
  "21 questions": JSON.stringify({ questions: numbered(LIMITS.questions + 1, (n) => `Question ${n}?`) }),
  "100,000 questions": JSON.stringify({ questions: numbered(100_000, (n) => `${n}`) }),
  "101 options": JSON.stringify({ question: "Which?", options: numbered(LIMITS.options + 1, String) }),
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

describe("escape sequences, control characters and direction overrides", () => {
  const NASTY = "\x1b]0;title\x07\x1b[2J\x9b31m\x00\x08\x7f\u202e\u2066";
  const UNSAFE = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/u;
  const bad = (name) => `${name}${NASTY}.`;
  const option = (name) => ({
    label: bad(name),
    description: bad("description\r"),
    preview: bad("preview"),
    action: { type: "mode-switch", mode: bad("mode") },
  });
  const question = (name, multiSelect) => ({
    question: bad(name),
    tab: bad(`tab ${name}`),
    context: bad("context"),
    reason: bad("reason"),
    multiSelect,
    options: [{ ...option("first"), recommended: true }, option("second")],
  });
  const CALL = { questions: [question("single", false), question("multi", true)] };
  const origin = { name: bad("scout"), cwd: bad("/folder") };

  const stringsIn = (value) =>
    typeof value === "object" ? Object.values(value ?? {}).flatMap(stringsIn) : [String(value)];
  function expectClean(shown, words) {
    const strings = stringsIn(shown);
    expect(strings.filter((string) => UNSAFE.test(string))).toEqual([]);
    for (const word of words) expect(strings.join("\n")).toContain(word);
  }
  const FIELDS = ["single", "multi", "context", "reason", "first", "description", "preview", "mode", "scout", "folder"];

  test("reach no view, patch or title, and the model gets the text as it was written", async () => {
    const replies = [() => ({ text: bad("explanation") }), () => Promise.reject(new Error(bad("failure")))];
    const host = await startSidecar({ explains: true, handlers: { explain: () => replies.shift()() } });
    const asked = (await connectToSocket(host.socket)).ask(CALL, { origin });
    async function type(intent, typed) {
      await host.send(intent);
      await host.send({ kind: "draft", editor: host.view.editor.id, text: bad(typed) });
      await host.save(bad(typed));
    }
    for (const [request, status] of [
      ["why", "done"],
      ["how", "failed"],
    ]) {
      await type("explain", request);
      await host.waitForView(({ rows }) => rows[0].explanation?.status === status);
    }
    await type("note", "remark");
    await host.send("note", "leave");
    await type("filter", "sought");
    await host.send("clearFilter", { kind: "goTo", page: 1 }, { kind: "focus", row: 2 });
    await type("select", "pasted");
    await type("message", "afterword");
    await host.send("confirm", "confirm");
    const sent = ["view/open", "view/patch", "attention"].map((method) => host.notifications(method));
    expectClean(sent, [...FIELDS, "why", "explanation", "failure", "remark", "sought", "pasted", "afterword"]);
    expect((await asked).result).toMatchObject({
      answers: [{ answer: bad("first"), notes: { [bad("first")]: bad("remark") } }, { custom: bad("pasted") }],
      message: bad("afterword"),
    });
  });

  test.each([true, false])("reach no dialog (multiPick: %s)", async (multiPick) => {
    const dialogs = [];
    let turn = 0;
    function select(dialog) {
      dialogs.push(dialog);
      const indices = dialog.items.flatMap(({ label }, index) => (/chat|submit/i.test(label) ? [] : [index]));
      return dialogs.length > 150 ? null : { indices: [indices[(turn++ * 7 + (turn >> 2)) % indices.length]] };
    }
    function input(dialog) {
      dialogs.push(dialog);
      return dialogs.length > 150 ? null : { text: bad("pasted") };
    }
    const handlers = { "dialog/select": select, "dialog/input": input };
    const host = await startSidecar({ presents: "dialogs", multiPick, notePrompts: true, handlers });
    await (await connectToSocket(host.socket)).ask(CALL, { origin });
    expectClean(dialogs, [...FIELDS, "pasted"]);
    expect(dialogs.some(({ value }) => value?.includes("pasted"))).toBe(true);
  });

  test("reach no form", async () => {
    let form;
    const handlers = {
      "dialog/form": (params) => {
        form = params;
        throw new Error("Seen.");
      },
    };
    const host = await startSidecar({ presents: "form", handlers });
    await expect(host.ask(CALL, { origin })).rejects.toThrow("Seen.");
    expectClean(form, FIELDS);
  });
});

test("an asker that gives no origin is shown by its client's name, cleaned", async () => {
  const host = await startSidecar();
  (await connectToSocket(host.socket, { client: { name: "sc\x1b]0;x\x07out" } })).ask(pick());
  expect((await host.waitForView()).asker).toBe("scout");
});

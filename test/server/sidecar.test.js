import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { connectToSocket, startRawSidecar, startSidecar } from "../support/sidecar.js";
import { until } from "../support/until.js";
import { EXTRAS, LAYOUT, NAME, THREE } from "./person.js";

const DOWN = { kind: "move", by: 1, wrap: true };
const cases = JSON.parse(readFileSync(new URL("../fixtures/calls.json", import.meta.url), "utf8"));

test("every recorded call behaves as what it means, or is refused, and the sidecar lives on", async () => {
  const host = await startSidecar();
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
  const host = await startSidecar({ presents: "nothing" });
  await expect(host.ask(LAYOUT)).rejects.toMatchObject({ code: -32001, message: expect.stringContaining("never saw") });
  expect(host.socket).toBeUndefined();
});

test("moving the cursor makes a patch of under 200 bytes, at the limits of a call too", async () => {
  const options = Array.from({ length: 100 }, (_, row) => ({ label: `Option ${row}`, preview: "x".repeat(450) }));
  const host = await startSidecar();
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
  const host = await startSidecar();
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

describe("the countdown", () => {
  test("ticks, restarts on an intent, and pauses while collapsed or while an editor holds text", async () => {
    const host = await startSidecar();
    host.ask({ questions: [LAYOUT], timeoutSeconds: 30 });
    await host.waitForView(({ countdown }) => countdown.seconds < 30);
    expect((await host.send("touch")).countdown).toEqual({ seconds: 30, paused: false });
    expect((await host.send({ kind: "collapse", collapsed: true })).countdown.paused).toBe(true);
    const { editor, countdown } = await host.send("note");
    expect(countdown.paused).toBe(false);
    expect((await host.send({ kind: "draft", editor: editor.id, text: "h" })).countdown.paused).toBe(true);
    expect((await host.send("leave")).countdown.paused).toBe(false);
  });

  test("of a host that reports visibility runs only between its reports, whatever else it sends", async () => {
    const host = await startSidecar({ reportsVisibility: true });
    const asked = host.ask({ questions: [LAYOUT], timeoutSeconds: 0.5 });
    expect((await host.send("touch")).countdown.paused).toBe(true);
    expect((await host.send({ kind: "collapse", collapsed: false })).countdown.paused).toBe(false);
    expect((await host.send({ kind: "collapse", collapsed: true }, DOWN)).countdown.paused).toBe(true);
    await host.send({ kind: "collapse", collapsed: false });
    await asked;
    expect(host.notifications("view/close")).toMatchObject([{ ending: "timedOut" }]);
    expect(host.notifications("attention").at(-1)).toMatchObject({ active: false, ending: "timedOut" });
  });

  test("of an interrupted call is not that of the call that resumes its drafts", async () => {
    const host = await startSidecar();
    const abort = new AbortController();
    const first = host.ask({ questions: [LAYOUT], timeoutSeconds: 30 }, { key: "k", signal: abort.signal });
    await host.send("message");
    await host.save("kept");
    abort.abort();
    await first;
    host.ask({ questions: [LAYOUT], requiresHuman: true }, { key: "k" });
    const view = await host.waitForView();
    expect(view.message).toBe("kept");
    expect(view).not.toHaveProperty("countdown");
  });

  test("of a waiting call starts only when that is shown", async () => {
    const host = await startSidecar();
    host.ask({ questions: [LAYOUT], timeoutSeconds: 30 });
    const second = host.ask({ questions: [EXTRAS], timeoutSeconds: 0.2 });
    await host.waitForView(({ countdown, waiting }) => countdown.seconds < 30 && waiting === 1);
    await host.send("confirm");
    expect((await second).details).toMatchObject({ ending: "timedOut", source: "timeout" });
  });

  test("says what it will choose", async () => {
    const host = await startSidecar();
    host.ask({ questions: [{ ...LAYOUT, recommended: 1 }, EXTRAS, NAME], timeoutSeconds: 30 });
    expect((await host.waitForView()).timeoutOutcome).toBe("A time-out picks 2. Top bar (Review has the rest)");
    expect((await host.send("select")).timeoutOutcome).toBe("A time-out sends your answer (Review has the rest)");
    const review = await host.send({ kind: "goTo", page: 3 });
    expect(review.timeoutOutcome).toBe("A time-out picks 1. Dark for Extras; skips Name");
  });

  test("is ignored when time-outs are off", async () => {
    const host = await startSidecar();
    await host.request("configure", { timeouts: false });
    host.ask({ questions: [LAYOUT], timeoutSeconds: 0.001 });
    expect(await host.send("select")).not.toHaveProperty("countdown");
  });
});

test.each(["before", "after"])("a late draft that comes %s its asker is back is in the editor", async (when) => {
  const host = await startSidecar();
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

describe("auto mode", () => {
  const ADVISED = { ...LAYOUT, recommended: 1, reason: "More room" };

  test("returns the recommendations at once, flagged, with no screen", async () => {
    const host = await startSidecar({ presents: "nothing" });
    await host.request("configure", { auto: true });
    const { result, details } = await host.ask(ADVISED);
    expect(result.answers).toEqual([{ tab: "Layout", answer: "Top bar", auto: true, reason: "More room" }]);
    expect(details).toMatchObject({ ending: "auto", source: "auto" });
    await expect(host.ask({ questions: [ADVISED], requiresHuman: true })).rejects.toMatchObject({ code: -32001 });
  });

  test("guesses nothing, and says how to repair every question", async () => {
    const host = await startSidecar();
    await host.request("configure", { auto: true });
    const { data } = await host
      .ask({ questions: [{ ...ADVISED, reason: null }, EXTRAS, NAME] })
      .catch((error) => error);
    expect(data.problems.map(({ path }) => path)).toEqual([
      "questions[0].reason",
      "questions[1].options",
      "questions[1].reason",
      "questions[2].options",
    ]);
    expect(data.problems[3].message).toMatch(/Add options.*requiresHuman/);
  });

  test("is announced to askers on the socket", async () => {
    const host = await startSidecar();
    const asker = await connectToSocket(host.socket);
    await host.request("configure", { auto: true });
    expect(await asker.nextNotification("configured")).toEqual({ auto: true, timeouts: true });
  });
});

describe("an explanation", () => {
  async function explaining() {
    const requests = [];
    const explain = (params, signal) => new Promise((reply, fail) => requests.push({ ...params, signal, reply, fail }));
    const host = await startSidecar({ explains: true, handlers: { explain } });
    host.ask(LAYOUT);
    await host.send("select", "explain");
    await host.save("Is it slow?");
    const shown = (status) => host.waitForView(({ rows }) => rows[0].explanation?.status === status);
    return { host, requests, shown, request: await until(() => requests[0], "the explain request") };
  }

  test("streams into its row, and the same question is not asked twice", async () => {
    const { host, requests, request, shown } = await explaining();
    expect(request.prompt).toMatch(/in focus: Sidebar.*Is it slow\?/s);
    host.connection.notify("explain/progress", { id: request.id, text: "No" });
    await host.waitForView(({ rows }) => rows[0].explanation.text === "No");
    request.reply({ text: "Not at all." });
    await shown("done");
    await host.send("explain");
    expect((await host.save("Is it slow?")).rows[0].explanation).toMatchObject({ status: "done", text: "Not at all." });
    expect(requests).toHaveLength(1);
  });

  test("is not run for a host that did not offer it", async () => {
    const host = await startSidecar();
    host.ask(LAYOUT);
    expect(await host.send("explain")).not.toHaveProperty("editor");
  });

  test("can be stopped", async () => {
    const { host, request } = await explaining();
    expect((await host.send("stopExplaining")).rows[0]).not.toHaveProperty("explanation");
    await until(() => request.signal.aborted, "the request to be cancelled");
  });

  test("that fails costs neither the answer nor the typed question", async () => {
    const { host, request, shown } = await explaining();
    request.fail(new Error("429"));
    expect((await shown("failed")).rows[0]).toMatchObject({ selected: true, explanation: { text: "429" } });
    expect((await host.send("explain")).editor.text).toBe("Is it slow?");
  });
});

// While a form is open: cancelling, time-outs, progress, and a client that leaves.

import { expect, test } from "vitest";
import { missedOn } from "../../support/missed.js";
import { descendants, waitUntilGone } from "../../support/processes.js";
import { startProgram } from "../../support/program.js";
import { makeScratch, SYSTEM_NODE } from "../../support/scratch.js";
import { CLI, serveHere } from "../../support/sidecar.js";
import { Arrivals, until } from "../../support/until.js";
import { EXTRAS, LAYOUT, NAME } from "./calls.js";
import { info, NEW, OLD, startMcp } from "./client.js";

test("cancelling the very first call withdraws its form", async () => {
  const { forms, ask } = await startMcp(OLD);
  const abort = new AbortController();
  const asked = ask({ questions: [LAYOUT] }, { signal: abort.signal });
  const form = await forms.next();
  abort.abort();
  await until(() => form.signal.aborted);
  await expect(asked).rejects.toThrow(/abort/i);
});

test("a time-out withdraws the form, and does not pass for the user's choice", async () => {
  const { forms, ask } = await startMcp(OLD);
  const result = await ask({ questions: [LAYOUT], timeoutSeconds: 1 });
  expect(result.answers).toEqual([{ tab: "layout", answer: "Sidebar", timedOut: true }]);
  const form = await forms.next();
  expect(form.message).toContain("times out in 1 s");
  await until(() => form.signal.aborted);
});

test("a form that can't be withdrawn has no time-out, and one left open holds up no other call", async () => {
  const { forms, ask } = await startMcp(NEW);
  const first = ask({ questions: [LAYOUT], timeoutSeconds: 0.001 });
  const left = await forms.next();
  expect(left.message).toBe(LAYOUT.question);
  const second = ask({ questions: [NAME] });
  (await forms.next()).accept({ q1: "atlas" });
  expect((await second).answers).toEqual([{ tab: "name", custom: "atlas" }]);
  left.accept({ q1: "2. Top bar" });
  expect((await first).answers).toEqual([{ tab: "layout", answer: "Top bar" }]);
});

test("a questionnaire that rests between two forms is missed only once its client has gone", async () => {
  const { forms, ask, client, scratch } = await startMcp(NEW);
  const reader = await serveHere({ scratch });
  ask({ questions: [NAME, { ...LAYOUT, allowSkip: false }] });
  const first = await forms.next();
  expect(await missedOn(reader)).toEqual([]);
  first.accept({ q1: "atlas" });
  await forms.next();
  expect(await missedOn(reader)).toEqual([]);
  await client.close();
  expect(await missedOn(reader)).toMatchObject([{ texts: ["atlas"] }]);
});

test("progress keeps the call alive while the user thinks", async () => {
  const { forms, ask } = await startMcp(OLD);
  const progress = new Arrivals("progress");
  const asked = ask({ questions: [NAME] }, { onprogress: (sent) => progress.add(sent) });
  expect(await progress.next()).toMatchObject({ progress: 1, message: "Waiting for the user" });
  (await forms.next()).accept({ q1: "atlas" });
  expect((await asked).answers).toEqual([{ tab: "name", custom: "atlas" }]);
});

test("a client of 2025-06-18 types its checks, and leaving mid-question ends every process", async () => {
  const { cwd, env } = makeScratch();
  const mcp = startProgram(SYSTEM_NODE, [CLI, "mcp"], { cwd, env });
  const send = (message) => mcp.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const received = () => mcp.stdout().split("\n").slice(0, -1).map(JSON.parse);
  const hello = { protocolVersion: "2025-06-18", capabilities: { elicitation: {} }, clientInfo: info };
  send({ id: 1, method: "initialize", params: hello });
  await until(() => received().length);
  send({ method: "notifications/initialized" });
  send({ id: 2, method: "tools/call", params: { name: "ask_user", arguments: { questions: [EXTRAS] } } });
  const { params } = await until(() => received().find(({ method }) => method === "elicitation/create"));
  expect(params.requestedSchema.properties.q1).toMatchObject({
    type: "string",
    description: expect.stringContaining("2. Search"),
  });

  const sidecars = descendants(mcp.pid);
  expect(sidecars).toHaveLength(1);
  mcp.child.stdin.end();
  expect(await mcp.exited).toMatchObject({ code: 0, stderr: "" });
  await waitUntilGone(...sidecars);
});

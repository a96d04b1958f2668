import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as OldTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { describe, expect, test } from "vitest";
import { TOOL } from "../../protocol/call/tool.ts";
import { onCleanUp } from "../support/cleanup.js";
import { descendants, waitUntilGone } from "../support/processes.js";
import { startProgram } from "../support/program.js";
import { makeScratch, SYSTEM_NODE } from "../support/scratch.js";
import { CLI, startSidecar } from "../support/sidecar.js";
import { Arrivals, until } from "../support/until.js";

const LAYOUT = {
  question: "Where should the filters go?",
  tab: "layout",
  reason: "The list is long",
  options: [{ label: "Sidebar", description: "Always in view", recommended: true }, { label: "Top bar" }],
};
const EXTRAS = { question: "Which extras?", tab: "extras", multiSelect: true, options: ["Dark mode", "Search"] };
const NAME = { question: "What is it called?", tab: "name" };
const info = { name: "other-agent", version: "1" };
/** Longer than a client takes to reply by itself. */
const readTheForm = () => sleep(1100);
const BLANK_REPLIES = [
  { action: "decline" },
  { action: "cancel" },
  { action: "accept" },
  { action: "accept", content: { q1_text: " ", q2: [], chat: false } },
];

function journalEndings({ stateDir }) {
  const folder = join(stateDir, "journal");
  const files = readdirSync(folder).filter((name) => name.endsWith(".json"));
  return files.map((name) => JSON.parse(readFileSync(join(folder, name), "utf8")).state.ending ?? "none");
}

const OLD = {
  era: "2025-11-25",
  Transport: OldTransport,
  create: (capabilities) => new OldClient(info, { capabilities }),
  onForm: (client, show) =>
    client.setRequestHandler(ElicitRequestSchema, ({ params }, { signal }) => show(params, signal)),
  call: (client, params, options) => client.callTool(params, undefined, options),
};
const NEW = {
  era: "2026-07-28",
  Transport: StdioClientTransport,
  create: (capabilities) => new Client(info, { capabilities, versionNegotiation: { mode: { pin: "2026-07-28" } } }),
  onForm: (client, show) => client.setRequestHandler("elicitation/create", ({ params }) => show(params)),
  call: (client, params, options) => client.callTool(params, options),
};

/** The SDK's own client on the real command. */
async function startMcp(sdk, { elicits = true, scratch = makeScratch(), env } = {}) {
  const client = sdk.create(elicits ? { elicitation: {} } : {});
  const forms = new Arrivals("an elicitation");
  const show = (params, signal) =>
    new Promise((reply, fail) => {
      forms.add({ ...params, signal, reply, fail, accept: (content) => reply({ action: "accept", content }) });
    });
  if (elicits) sdk.onForm(client, show);
  const command = { command: SYSTEM_NODE, args: [CLI, "mcp"], cwd: scratch.cwd, env: { ...scratch.env, ...env } };
  onCleanUp(() => client.close());
  await client.connect(new sdk.Transport(command));
  function ask(call, options) {
    const asked = sdk.call(client, { name: "ask_user", arguments: call }, options);
    const read = asked.then(({ isError, content: [{ text }] }) => (isError ? { error: text } : JSON.parse(text)));
    read.catch(() => {});
    return read;
  }
  return { client, forms, ask, scratch };
}

async function withParent(sdk, options) {
  const parent = await startSidecar();
  const mcp = await startMcp(sdk, { scratch: parent.scratch, env: { ASK_SIDECAR_SOCKET: parent.socket }, ...options });
  return { parent, ...mcp };
}

describe.each([OLD, NEW])("a client of MCP $era", (sdk) => {
  test("finds the tool, and answers three questions in one form that has no defaults", async () => {
    const { client, forms, ask } = await startMcp(sdk);
    expect((await client.listTools()).tools).toMatchObject([TOOL]);
    const asked = ask({ questions: [LAYOUT, EXTRAS, NAME] });
    const form = await forms.next();
    const { properties } = form.requestedSchema;
    expect(Object.keys(properties)).toEqual(["q1", "q1_text", "q2", "q2_text", "q3", "message", "chat"]);
    expect(properties.q1).toEqual({
      type: "string",
      title: "layout",
      description: "Where should the filters go?\n\n★ Recommended: The list is long\n\n1. Sidebar ★: Always in view",
      enum: ["1. Sidebar ★", "2. Top bar", "Type something."],
    });
    expect(JSON.stringify(properties)).not.toContain('"default"');
    form.accept({ q1: "2. Top bar", q1_text: "", q2: ["1. Dark mode"], q2_text: "PDF", q3: "atlas", message: "small" });
    expect(await asked).toEqual({
      cancelled: false,
      answers: [
        { tab: "layout", answer: "Top bar" },
        { tab: "extras", answers: ["Dark mode"], custom: "PDF" },
        { tab: "name", custom: "atlas" },
      ],
      message: "small",
    });
  });

  test("tells a decline from a dismissal and from an empty accept", async () => {
    const { forms, ask } = await startMcp(sdk);
    const results = [];
    for (const action of ["decline", "cancel", "accept"]) {
      const asked = ask({ questions: [LAYOUT] });
      const form = await forms.next();
      await readTheForm();
      form.reply({ action });
      results.push(await asked);
    }
    expect(results).toEqual([
      { cancelled: true, answers: [], guidance: expect.stringContaining("not consent") },
      { cancelled: true, interrupted: true, answers: [], guidance: expect.stringContaining("not declined") },
      { cancelled: false, answers: [{ tab: "layout", skipped: true }] },
    ]);
  });

  test("is asked again for a required answer, and a decline then keeps the others", async () => {
    const { forms, ask } = await startMcp(sdk);
    const asked = ask({ questions: [LAYOUT, { ...NAME, allowSkip: false }] });
    (await forms.next()).accept({ q1: "1. Sidebar ★" });
    const again = await forms.next();
    expect(again.message).toContain("Required before submitting: name");
    await readTheForm();
    again.reply({ action: "decline" });
    const answers = [{ tab: "layout", answer: "Sidebar" }];
    expect(await asked).toEqual({ cancelled: true, answers, guidance: expect.stringContaining("not consent") });
  });

  test("that replies with nothing at once has shown the form to nobody", async () => {
    const { forms, ask, scratch } = await startMcp(sdk);
    for (const reply of BLANK_REPLIES) {
      const asked = ask({ questions: [LAYOUT, EXTRAS] });
      (await forms.next()).reply(reply);
      expect(await asked).toEqual({ error: expect.stringMatching(/nobody to ask.*never saw the questions/) });
    }
    expect(forms.all).toHaveLength(BLANK_REPLIES.length);
    expect(journalEndings(scratch)).toEqual(BLANK_REPLIES.map(() => "none"));
  });

  test("that replies with nothing at once is answered from the inbox", async () => {
    const scratch = makeScratch();
    const inbox = await startSidecar({ scratch, socket: `${scratch.stateDir}/inbox/inbox.sock` });
    const { forms, ask } = await startMcp(sdk, { scratch });
    for (const reply of BLANK_REPLIES) {
      const asked = ask({ questions: [LAYOUT] });
      (await forms.next()).reply(reply);
      expect(await Promise.race([asked, inbox.waitForView()])).toHaveProperty("asker", expect.stringMatching(/^other/));
      await inbox.send({ kind: "focus", row: 1 }, "confirm");
      expect((await asked).answers).toEqual([{ tab: "layout", answer: "Top bar" }]);
    }
  });

  test("that closes a second form at once keeps the first one's answers, and has not declined", async () => {
    const { forms, ask } = await startMcp(sdk);
    for (const action of ["decline", "cancel", "accept"]) {
      const asked = ask({ questions: [LAYOUT, { ...NAME, allowSkip: false }] });
      (await forms.next()).accept({ q1: "1. Sidebar ★" });
      (await forms.next()).reply({ action });
      expect(await asked).toMatchObject({ interrupted: true, answers: [{ tab: "layout", answer: "Sidebar" }] });
    }
  });

  test("is told the size of a reply that is past the frame limit, after one form", async () => {
    const { client, ask } = await startMcp(sdk);
    let shown = 0;
    sdk.onForm(client, () => ({ action: "accept", content: { q1: ++shown === 1 ? "x".repeat(5e6) : "atlas" } }));
    const { error } = await ask({ questions: [NAME] });
    expect(error).toMatch(/not a decline.*50000\d\d bytes.*limit of 4194304/);
    expect(shown).toBe(1);
    expect((await ask({ questions: [NAME] })).answers).toEqual([{ tab: "name", custom: "atlas" }]);
  });

  test("leaves a trace that holds nothing from the form's fields", async () => {
    const { forms, ask, scratch } = await startMcp(sdk, { env: { ASK_SIDECAR_LOG: "trace.log" } });
    const asked = ask({ questions: [LAYOUT, EXTRAS, NAME] });
    const typed = Object.fromEntries(["q1_text", "q2_text", "q3", "message"].map((name) => [name, "MARKER"]));
    (await forms.next()).accept({ q1: "2. Top bar", ...typed });
    expect(JSON.stringify(await asked).match(/MARKER/g)).toHaveLength(4);
    const failed = ask({ questions: [LAYOUT] });
    (await forms.next()).accept({ q1: "MARKER" });
    expect(await failed).toHaveProperty("error");
    const trace = readFileSync(join(scratch.cwd, "trace.log"), "utf8");
    expect(trace).toMatch(/"who":"ask-sidecar mcp","event":"form reply","action":"submit"/);
    expect(trace).toMatch(/"who":"sidecar".*"ending":"submitted"/);
    expect(trace).not.toContain("MARKER");
  });

  test("gets its own answer to each of two calls at once", async () => {
    const { forms, ask } = await startMcp(sdk);
    const asked = ["One?", "Two?"].map((question) => ask({ question }));
    for (const _ of asked) {
      const form = await forms.next();
      form.accept({ q1: form.requestedSchema.properties.q1.description });
    }
    expect((await Promise.all(asked)).map(({ answers }) => answers[0].custom)).toEqual(["One?", "Two?"]);
  });

  test("gets a tool error for a refused call and for an answer that was not offered", async () => {
    const { forms, ask } = await startMcp(sdk);
    expect((await ask({ questions: [{ options: ["Other"] }] })).error).toMatch(/has no text.*"Other" is built in/s);
    const asked = ask({ questions: JSON.stringify([LAYOUT]) });
    (await forms.next()).accept({ q1: "Footer" });
    expect((await asked).error).toMatch(/not a decline.*"q1" with a value that the form does not offer/);
  });

  test("is told that there is nobody to ask when it can't elicit", async () => {
    const { ask } = await startMcp(sdk, { elicits: false });
    expect((await ask({ questions: [LAYOUT] })).error).toMatch(/nobody to ask.*never saw the questions/);
  });

  test("asks in its parent's panel first, and a cancelled call leaves that panel", async () => {
    const { parent, forms, ask } = await withParent(sdk);
    const asked = ask({ questions: [LAYOUT] });
    expect((await parent.waitForView()).asker).toContain("other-agent");
    await parent.send("confirm");
    expect((await asked).answers).toEqual([{ tab: "layout", answer: "Sidebar" }]);

    const abort = new AbortController();
    ask({ questions: [NAME] }, { signal: abort.signal });
    await parent.waitForView();
    abort.abort();
    await until(() => !parent.view);
    expect(forms.all).toEqual([]);
  });
});

test("a client that can't elicit asks in the inbox", async () => {
  const scratch = makeScratch();
  const inbox = await startSidecar({ scratch, socket: `${scratch.stateDir}/inbox/inbox.sock` });
  const asked = (await startMcp(OLD, { scratch, elicits: false })).ask({ questions: [LAYOUT] });
  await inbox.send("confirm");
  expect((await asked).answers).toEqual([{ tab: "layout", answer: "Sidebar" }]);
});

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

test("progress keeps the call alive while the user thinks", async () => {
  const { forms, ask } = await startMcp(OLD);
  const progress = new Arrivals("progress");
  const asked = ask({ questions: [NAME] }, { onprogress: (sent) => progress.add(sent) });
  expect(await progress.next()).toMatchObject({ progress: 1, message: "Waiting for the user" });
  (await forms.next()).accept({ q1: "atlas" });
  expect((await asked).answers).toEqual([{ tab: "name", custom: "atlas" }]);
});

test("a client's failure is a tool error, not a decline", async () => {
  const { forms, ask } = await startMcp(OLD);
  const asked = ask({ questions: [NAME] });
  (await forms.next()).fail(new Error("no window"));
  expect((await asked).error).toMatch(/not a decline.*no window/);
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

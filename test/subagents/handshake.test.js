// A parent or an inbox that is there, and can't be asked.
import { once } from "node:events";
import { chmodSync, mkdirSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { describe, expect, test } from "vitest";
import { DEPLOY, inTerminal, runCommand, startCommand } from "../cli/command.js";
import { onCleanUp } from "../support/cleanup.js";
import { askUser } from "../support/model.js";
import { NEW, startPrintPi, startRpcPi } from "../support/pi.js";
import { makeScratch, SYSTEM_NODE } from "../support/scratch.js";
import { CLI, startSidecar } from "../support/sidecar.js";
import { frame } from "../support/wire.js";

const input = JSON.stringify(DEPLOY);
const replying = (reply) => (socket, id) => socket.write(frame({ id, ...reply }));
const refuses = replying({
  error: { code: -32003, message: "This sidecar (2.0.0) speaks protocol version 2, not 1." },
});
const accepts = replying({
  result: {
    protocolVersion: 2,
    server: { name: "pi-ask-sidecar", version: "2.0.0" },
    tool: { name: "ask_user", description: "", inputSchema: {} },
    auto: false,
  },
});
const MISMATCH = /does not speak protocol version 1.*protocol version 2.*same release/;

/** Listens as the parent or the inbox of all that starts in the scratch. */
async function listenAs(role, onHello) {
  const scratch = makeScratch();
  const path = role === "inbox" ? join(scratch.stateDir, "inbox/inbox.sock") : join(scratch.tmp, "parent/p.sock");
  if (role === "parent") scratch.env.ASK_SIDECAR_SOCKET = path;
  mkdirSync(dirname(path), { mode: 0o700 });
  const server = createServer((socket) => {
    socket.on("error", () => {});
    socket.once("data", (hello) => onHello(socket, Number(/"id":(\d+)/.exec(hello)[1])));
  });
  onCleanUp(() => void server.close());
  await once(server.listen(path), "listening");
  return { scratch, path };
}

describe.each(["parent", "inbox"])("a %s of another protocol version", (role) => {
  test.each([
    ["refuses ours", refuses],
    ["answers with its own", accepts],
  ])("that %s is named by `ask`, and is a fault to `doctor`", async (_, onHello) => {
    const { scratch, path } = await listenAs(role, onHello);
    const asked = await runCommand(scratch, ["ask"], { input });
    expect(asked).toMatchObject({ code: 3, stdout: "", stderr: expect.stringMatching(MISMATCH) });
    expect(asked.stderr).toContain(path);
    const { code, stdout } = await runCommand(scratch, ["doctor"]);
    expect(code).toBe(1);
    expect(stdout).toMatch(new RegExp(`^${role} +✗ .*${MISMATCH.source}`, "im"));
    expect(stdout).toMatch(/A headless agent asks +nobody, until/);
  });

  test("is named to pi's model", async () => {
    const { scratch } = await listenAs(role, refuses);
    const { model } = await startPrintPi(NEW, "Ask.", { scratch, script: [askUser(DEPLOY)] });
    expect(await model.nextResultText()).toMatch(MISMATCH);
  });

  test("is named to an MCP client", async () => {
    const { cwd, env } = (await listenAs(role, refuses)).scratch;
    const client = new Client({ name: "other-agent", version: "1" });
    onCleanUp(() => client.close());
    await client.connect(new StdioClientTransport({ command: SYSTEM_NODE, args: [CLI, "mcp"], cwd, env }));
    const result = await client.callTool({ name: "ask_user", arguments: DEPLOY });
    expect(result).toMatchObject({ isError: true, content: [{ text: expect.stringMatching(MISMATCH) }] });
  });
});

describe("a parent of another protocol version is passed over, with a warning,", () => {
  test("for the inbox", async () => {
    const { scratch } = await listenAs("parent", refuses);
    const inbox = await startSidecar({ scratch, socket: join(scratch.stateDir, "inbox/inbox.sock") });
    const command = startCommand(scratch, ["ask"], { input });
    await inbox.send("confirm");
    expect(await command.exited).toMatchObject({ code: 0, stderr: expect.stringMatching(MISMATCH) });
  });

  test("for the dialogs of whoever drives pi", async () => {
    const { scratch } = await listenAs("parent", refuses);
    const pi = await startRpcPi(NEW, { scratch, script: [askUser(DEPLOY)] });
    pi.send("Ask.");
    expect((await pi.nextDialog()).title).toContain("Deploy now?");
    const notices = pi.events.filter(({ method }) => method === "notify");
    expect(notices).toMatchObject([{ message: expect.stringMatching(MISMATCH) }]);
  });
});

test("a second inbox names the version of the first", async () => {
  const terminal = inTerminal((await listenAs("inbox", refuses)).scratch, ["inbox"], { cols: 500 });
  expect((await terminal.exited).code).toBe(1);
  expect(terminal.screen()).toMatch(MISMATCH);
});

test.each([
  ["replies with an error", replying({ error: { code: -32603, message: "out of\x1b[2J order" } }), /out of order/],
  ["replies with nonsense", replying({ result: {} }), /reply to initialize is not valid/],
  ["hangs up", (socket) => socket.end(), /closed the connection/],
  ["says nothing", () => {}, /no reply in 5 s/],
])("a parent that %s is named by `ask` and `doctor`", async (_, onHello, cause) => {
  const { scratch } = await listenAs("parent", onHello);
  const [asked, doctor] = await Promise.all([runCommand(scratch, ["ask"], { input }), runCommand(scratch, ["doctor"])]);
  expect(asked).toMatchObject({ code: 3, stderr: expect.stringMatching(cause) });
  expect(doctor).toMatchObject({ code: 1, stdout: expect.stringMatching(cause) });
});

test("a parent whose folder is open to others is named by `ask`", async () => {
  const { scratch, socket } = await startSidecar();
  chmodSync(dirname(socket), 0o755);
  const asked = await runCommand(scratch, ["ask"], { input, env: { ASK_SIDECAR_SOCKET: socket } });
  expect(asked).toMatchObject({ code: 3, stderr: expect.stringContaining("its mode must be 0700") });
});

// A parent or an inbox that speaks another version of the protocol.

import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { describe, expect, test } from "vitest";
import { onCleanUp } from "../support/cleanup.js";
import { accepts, listenAs, MISMATCH, refuses, speaking } from "../support/fake-parent.js";
import { SYSTEM_NODE } from "../support/scratch.js";
import { CLI, startSidecar } from "../support/sidecar.js";
import { until } from "../support/until.js";
import { DEPLOY, inTerminal, runCommand, startCommand } from "./command.js";

const input = JSON.stringify(DEPLOY);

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
});

test("a parent of our protocol version that knows no secrets is sent every call but one with a secret", async () => {
  let sent = "";
  const { scratch } = await listenAs("parent", (socket, id) => {
    socket.on("data", (chunk) => {
      sent += chunk;
    });
    speaking(1)(socket, id);
  });
  const refused = await runCommand(scratch, ["ask"], { input: JSON.stringify({ question: "Token?", isSecret: true }) });
  expect(refused).toMatchObject({ code: 3, stderr: expect.stringMatching(/show and store the secret.*same release/) });
  startCommand(scratch, ["ask"], { input });
  await until(() => sent.includes(DEPLOY.question));
  expect(sent).not.toContain("Token?");
});

test("a second inbox names the version of the first", async () => {
  const terminal = inTerminal((await listenAs("inbox", refuses)).scratch, ["inbox"], { cols: 500 });
  expect((await terminal.exited).code).toBe(1);
  expect(terminal.screen()).toMatch(MISMATCH);
});

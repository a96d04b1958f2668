// A parent or an inbox of another release.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { describe, expect, test } from "vitest";
import { onCleanUp } from "../support/cleanup.js";
import { accepts, lacksFeatures, listenAs, MISMATCH, refuses } from "../support/fake-parent.js";
import { SYSTEM_NODE } from "../support/scratch.js";
import { CLI, startSidecar } from "../support/sidecar.js";
import { DEPLOY, inTerminal, runCommand, startCommand } from "./command.js";

const input = JSON.stringify(DEPLOY);

describe.each(["parent", "inbox"])("a %s of another release", (role) => {
  test.each([
    ["refuses our protocol version", refuses],
    ["answers with its own", accepts],
    ["lacks a feature", lacksFeatures],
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

test.each([
  ["a secret", ["input", "Token?", "--secret"]],
  ["a Yes or No", ["confirm", "Deploy?"]],
])("a parent that lacks a feature is not sent %s", async (_, args) => {
  let sent = "";
  const { scratch } = await listenAs("parent", (socket, id) => {
    socket.on("data", (chunk) => {
      sent += chunk;
    });
    lacksFeatures(socket, id);
  });
  expect(await runCommand(scratch, args)).toMatchObject({ code: 3, stderr: expect.stringMatching(MISMATCH) });
  expect(sent).toBe("");
});

test("a host's sidecar that lacks a feature is named by the inbox, `list` and `doctor`", async () => {
  const { scratch, path } = await listenAs("parent", lacksFeatures);
  delete scratch.env.ASK_SIDECAR_SOCKET;
  const folder = join(scratch.stateDir, "screens");
  mkdirSync(folder, { mode: 0o700 });
  const announcement = { version: 1, socket: path, pid: process.pid, host: process.pid };
  writeFileSync(join(folder, `${process.pid}-1.json`), JSON.stringify(announcement));
  await inTerminal(scratch, ["inbox"], { cols: 500 }).waitFor(MISMATCH);
  expect((await runCommand(scratch, ["list"])).stderr).toMatch(MISMATCH);
  expect(await runCommand(scratch, ["doctor"])).toMatchObject({ code: 1, stdout: expect.stringMatching(MISMATCH) });
});

test.each([refuses, lacksFeatures])("a second inbox names the version of the first: %#", async (onHello) => {
  const terminal = inTerminal((await listenAs("inbox", onHello)).scratch, ["inbox"], { cols: 500 });
  expect((await terminal.exited).code).toBe(1);
  expect(terminal.screen()).toMatch(MISMATCH);
});

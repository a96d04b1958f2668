// What differs by the client's name.

import { describe, expect, test } from "vitest";
import { makeScratch } from "../../support/scratch.js";
import { LAYOUT } from "./calls.js";
import { NEW, OLD, startInbox, startMcp } from "./client.js";

describe.each([OLD, NEW])("a client of MCP $era", (sdk) => {
  test("that is Gemini CLI gets a name that it does not hide, and the usual one still works", async () => {
    const scratch = makeScratch();
    const inbox = await startInbox(scratch);
    const { client } = await startMcp(sdk, { scratch, elicits: false, name: "gemini-cli-mcp-client" });
    expect((await client.listTools()).tools).toMatchObject([{ name: "ask_questions" }]);
    expect(client.getInstructions()).toMatch(/call ask_questions;/);
    await expect(sdk.call(client, { name: "ask" })).rejects.toThrow(/The only one is ask_questions/);
    for (const name of ["ask_questions", "ask_user"]) {
      const asked = sdk.call(client, { name, arguments: { questions: [LAYOUT] } });
      expect((await inbox.waitForView()).asker).toBe(`Gemini CLI (${scratch.cwd})`);
      await inbox.send("confirm");
      expect((await asked).content[0].text).toContain("Sidebar");
    }
  });
});

test.each([
  ["interactive Claude Code gets nothing beside the hook", "claude-code", "cli", ["--beside-hook"], false],
  ["claude -p gets the tool beside the hook", "claude-code", "sdk-cli", ["--beside-hook"], true],
  ["a Claude Code that does not say how it runs gets it", "claude-code", undefined, ["--beside-hook"], true],
  ["an agent started from interactive Claude Code gets it", "codex-mcp-client", "cli", ["--beside-hook"], true],
  ["without the flag, nothing is hidden", "claude-code", "cli", [], true],
])("%s", async (_, name, entrypoint, flags, isOffered) => {
  const { client } = await startMcp(NEW, { name, flags, env: { CLAUDE_CODE_ENTRYPOINT: entrypoint } });
  const tool = { name: "ask_user", _meta: { "anthropic/alwaysLoad": true } };
  expect((await client.listTools()).tools).toMatchObject(isOffered ? [tool] : []);
  expect(client.getInstructions()).toEqual(isOffered ? expect.stringContaining("call ask_user;") : undefined);
});

test.each([
  ["codex-mcp-client", true],
  ["opencode", true],
  ["claude-code", false],
])("the model of %s is asked to say where to answer: %s", async (name, isAsked) => {
  const { client } = await startMcp(NEW, { name });
  const [{ description }] = (await client.listTools()).tools;
  expect(description.includes("tell them to answer in the ask-sidecar inbox")).toBe(isAsked);
});

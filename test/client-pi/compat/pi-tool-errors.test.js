import * as newCore from "@earendil-works/pi-agent-core";
import { parseToolCallArguments } from "@earendil-works/pi-ai";
import * as oldCore from "@mariozechner/pi-agent-core";
import { describe, expect, test } from "vitest";
import {
  wasNeverShown,
  wasSkippedByAbort,
  withDroppedArguments,
  withNobodyToAsk,
} from "../../../client-pi/compat/pi-tool-errors.ts";
import { nobodyToAsk } from "../../../protocol/wire/errors.ts";

const callOf = (name, rest) => ({ type: "toolCall", id: name, name, arguments: {}, ...rest });
const reply = (...content) => ({ role: "assistant", content, stopReason: content.length ? "toolUse" : "stop" });

/** The result of the last of these calls in pi's real loop. Its only tool aborts the turn. */
async function resultOf({ runAgentLoop }, ...calls) {
  const turn = new AbortController();
  const execute = async () => turn.abort() ?? { content: [], details: {} };
  const tools = [{ name: "abort", description: "", parameters: { type: "object", properties: {} }, execute }];
  const replies = [reply(...calls)];
  const stream = () => {
    const message = replies.shift() ?? reply();
    return Object.assign([{ type: "done", message }], { result: async () => message });
  };
  const config = { model: {}, toolExecution: "sequential", convertToLlm: (messages) => messages };
  const messages = await runAgentLoop([], { messages: [], tools }, config, () => {}, turn.signal, stream);
  return messages.findLast(({ role }) => role === "toolResult");
}

describe("pi's real words", () => {
  test.each([
    ["new", newCore],
    ["old", oldCore],
  ])("for a tool that is not on offer, on the %s line", async (_, core) => {
    const result = await resultOf(core, callOf("ask_user"));
    expect(wasNeverShown(result)).toBe(true);
    expect(withNobodyToAsk([result], "ask_user")[0].content[0].text).toBe(nobodyToAsk().message);
  });

  test("for a call that an abort kept from running", async () => {
    const result = await resultOf(newCore, callOf("abort"), callOf("ask_user"));
    expect([result.toolName, wasSkippedByAbort(result)]).toEqual(["ask_user", true]);
  });

  test("for arguments that are not an object", () => {
    const message = reply(callOf("ask_user", parseToolCallArguments('["Why?"]')));
    expect(withDroppedArguments(message, "ask_user").content).toEqual([
      callOf("ask_user", { arguments: { questions: ["Why?"] } }),
    ]);
  });
});

describe("other words", () => {
  test("in a result stay an error for the model, and the question can be reopened", () => {
    const content = [{ type: "text", text: "No such tool, or the turn was stopped" }];
    const result = { role: "toolResult", toolName: "ask_user", isError: true, content };
    expect(withNobodyToAsk([result], "ask_user")).toEqual([result]);
    expect([wasNeverShown(result), wasSkippedByAbort(result)]).toEqual([false, false]);
  });

  test.each(['Got:\n["Why?"]', { raw: '["Why?"]' }])("about arguments (%j) leave the call to pi", (argumentsError) => {
    expect(withDroppedArguments(reply(callOf("ask_user", { argumentsError })), "ask_user")).toBeUndefined();
  });
});

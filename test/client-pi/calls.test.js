import { expect, test } from "vitest";
import { callsAt } from "../../client-pi/transcript/calls.ts";

const asking = () => ({
  role: "assistant",
  stopReason: "toolUse",
  content: [{ type: "toolCall", id: "call_0", name: "ask_user", arguments: { question: "Deploy?" } }],
});

test("a call that a crash left open does not get the result of a later call with the same id", () => {
  const result = { role: "toolResult", toolName: "ask_user", toolCallId: "call_0", content: [], isError: false };
  const messages = [asking(), { role: "user", content: "Go on." }, asking(), result];
  expect([0, 2].map((at) => callsAt(messages, at, "ask_user")[0].result)).toEqual([undefined, result]);
});

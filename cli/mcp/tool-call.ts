import type { CallToolResult, InputRequiredResult } from "@modelcontextprotocol/server";
import { isFailure, messageOf, nobodyToAsk } from "../../protocol/errors.ts";
import { findRung } from "../../protocol/host/ladder.ts";
import { trace } from "../../protocol/trace.ts";
import { cluesIn } from "../../protocol/trace-fields.ts";
import type { Front, ToolCall } from "./front.ts";

const KEEP_ALIVE_MS = 5000;

/** Progress is all that extends a client's own timer. Returns the function that stops it. */
function keepAlive({ request }: ToolCall): () => void {
  const progressToken = request._meta?.progressToken;
  if (progressToken === undefined) return () => {};
  let progress = 0;
  const timer = setInterval(() => {
    const params = { progressToken, progress: ++progress, message: "Waiting for the user" };
    request.notify({ method: "notifications/progress", params }).catch(() => {});
  }, KEEP_ALIVE_MS);
  return () => clearInterval(timer);
}

/** A client may declare forms and show them to nobody. The question then goes where it would without them. */
function askInForm(call: ToolCall, front: Front): ReturnType<Front["ask"]> {
  return front.ask(call).catch((error) => {
    if (!isFailure(error, "nobodyToAsk")) throw error;
    return askWhoeverIsThere(call, front, false);
  });
}

async function askWhoeverIsThere(call: ToolCall, front: Front, mayUseForm = true): ReturnType<Front["ask"]> {
  // A call that brings a form's answers must not go to a parent that has appeared since.
  if (mayUseForm && call.request.requestState() !== undefined) return askInForm(call, front);
  const { name = "MCP client", hasForms } = front.clientOf(call);
  const rung = await findRung({ client: name, screen: false, driver: mayUseForm && hasForms });
  trace("tool call", { client: name, asks: rung.kind });
  if (rung.warning) console.error(`ask-sidecar: ${rung.warning}`);
  if (rung.kind === "driver") return askInForm(call, front);
  if (!("asker" in rung)) throw nobodyToAsk();
  return rung.asker.ask({ arguments: call.arguments, origin: { name, cwd: process.cwd() } }, call.request.signal);
}

/** A fault or a refusal is a tool error, which the model reads. A decline is an ordinary result. */
export async function callTool(call: ToolCall, front: Front): Promise<CallToolResult | InputRequiredResult> {
  const stopKeepAlive = keepAlive(call);
  try {
    const result = await askWhoeverIsThere(call, front);
    return "resultType" in result ? result : { content: [{ type: "text", text: result.text }] };
  } catch (error) {
    trace("tool error", { clues: cluesIn(messageOf(error)) });
    return { isError: true, content: [{ type: "text", text: messageOf(error) }] };
  } finally {
    stopKeepAlive();
  }
}

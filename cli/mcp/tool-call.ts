import type { CallToolResult, InputRequiredResult } from "@modelcontextprotocol/server";
import { messageOf, nobodyToAsk } from "../../protocol/errors.ts";
import { findRung } from "../../protocol/host/ladder.ts";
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

async function askWhoeverIsThere(call: ToolCall, front: Front): ReturnType<Front["ask"]> {
  // A call that brings a form's answers must not go to a parent that has appeared since.
  if (call.request.requestState() !== undefined) return front.ask(call);
  const { name = "MCP client", hasForms } = front.clientOf(call);
  const rung = await findRung({ client: name, screen: false, driver: hasForms });
  if (rung.kind === "driver") return front.ask(call);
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
    return { isError: true, content: [{ type: "text", text: messageOf(error) }] };
  } finally {
    stopKeepAlive();
  }
}

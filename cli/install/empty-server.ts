// An MCP server with no tools, for an agent whose settings outlive the package. Agents complain of one that fails.
import { createInterface } from "node:readline";
import { isRecord } from "../../protocol/plain-data.ts";

/** A client that opens with a newer era's request takes this error as the sign to send `initialize`. */
const UNKNOWN_METHOD = { code: -32601, message: "Method not found" };

function replyTo(method: unknown, params: unknown): object {
  if (method === "ping") return { result: {} };
  if (method === "tools/list") return { result: { tools: [] } };
  if (method !== "initialize" || !isRecord(params)) return { error: UNKNOWN_METHOD };
  const serverInfo = { name: "ask-sidecar", version: "uninstalled" };
  return { result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo } };
}

export async function serveNoTools(): Promise<void> {
  for await (const line of createInterface({ input: process.stdin })) {
    const { id, method, params }: Record<string, unknown> = JSON.parse(line.trim() || "{}");
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...replyTo(method, params) }));
  }
}

import type { InputRequiredResult, ServerContext } from "@modelcontextprotocol/server";
import type { Origin } from "../../protocol/schemas/call.ts";
import type { AskResult } from "../../protocol/schemas/details.ts";

export interface ToolCall {
  arguments: unknown;
  request: ServerContext["mcpReq"];
}

/** How to reach the user through the MCP client. Each era of MCP has its own way. */
export interface Front {
  clientOf(call: ToolCall): { name: Origin["name"]; hasForms: boolean };
  ask(call: ToolCall): Promise<AskResult | InputRequiredResult>;
  stop(): Promise<void>;
}

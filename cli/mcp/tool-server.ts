// The MCP server as each client meets it: its instructions and its one tool.

import {
  type CallToolResult,
  CLIENT_INFO_META_KEY,
  type Implementation,
  type InputRequiredResult,
  type JSONRPCNotification,
  type JSONRPCRequest,
  type MessageExtraInfo,
  ProtocolError,
  ProtocolErrorCode,
  type Result,
  Server,
  type ServerContext,
  type Tool,
} from "@modelcontextprotocol/server";
import { guidance, TOOL } from "../../protocol/call/tool.ts";
import { VERSION } from "../../protocol/constants.ts";
import { sessionIdIn } from "../agents/session-id.ts";
import type { ToolCall } from "./client-forms.ts";
import { clientNamed, type McpClient } from "./clients.ts";
import { OpenCalls } from "./open-calls.ts";

type Handler = (request: JSONRPCRequest, context: ServerContext) => Promise<Result>;

/** The first request in each era of MCP. */
const GREETINGS = ["initialize", "server/discover"];

const SAY_WHERE =
  "The user may see nothing here while you wait. Before you call it, tell them to answer in the ask-sidecar inbox " +
  "if no form appears.";

const toolFor = ({ toolName, hidesProgress }: McpClient): Tool => ({
  ...TOOL,
  name: toolName,
  description: hidesProgress ? `${TOOL.description} ${SAY_WHERE}` : TOOL.description,
  inputSchema: { ...TOOL.inputSchema, type: "object" },
  annotations: { readOnlyHint: true },
  // Without this, Claude Code shows the tool to its model only after a tool search.
  _meta: { "anthropic/alwaysLoad": true },
});

/** Extends the SDK's low-level `Server`, because `McpServer` would refuse a garbled call that the sidecar can read. */
export class ToolServer extends Server {
  readonly #besideHook: boolean;
  readonly #calls = new OpenCalls();

  constructor(besideHook: boolean) {
    super({ name: "ask-sidecar", version: VERSION }, { capabilities: { tools: {} } });
    this.#besideHook = besideHook;
    this.setRequestHandler("tools/list", (_, { mcpReq }) => {
      const client = this.#clientOf(mcpReq);
      return { tools: this.#offersTool(client) ? [toolFor(client)] : [] };
    });
  }

  onToolCall(answer: (call: ToolCall) => Promise<CallToolResult | InputRequiredResult>): void {
    this.setRequestHandler("tools/call", ({ params }, { mcpReq: request }) => {
      const client = this.#clientOf(request);
      if (![client.toolName, TOOL.name].includes(params.name)) {
        const message = `There is no such tool. The only one is ${client.toolName}.`;
        throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
      }
      const session = sessionIdIn(client.sessionField && request._meta?.[client.sessionField]);
      return this.#calls.run({ arguments: params.arguments, request, client, session }, answer);
    });
  }

  protected override _onnotification(notification: JSONRPCNotification, extra?: MessageExtraInfo): void {
    if (notification.method === "notifications/cancelled") this.#calls.noteCancellation(notification.params?.requestId);
    super._onnotification(notification, extra);
  }

  #clientOf(request: ServerContext["mcpReq"]): McpClient {
    // The SDK validates the envelope, but does not type it.
    const envelope: { [CLIENT_INFO_META_KEY]?: Implementation } | undefined = request.envelope;
    return clientNamed((envelope?.[CLIENT_INFO_META_KEY] ?? this.getClientVersion())?.name);
  }

  /**
   * Adds the instructions to the greeting. They depend on the client, and the SDK's own option is set before the client
   * is known.
   */
  protected override _wrapHandler(method: string, handler: Handler): Handler {
    const wrapped = super._wrapHandler(method, handler);
    if (!GREETINGS.includes(method)) return wrapped;
    return async (request, context) => {
      const greeting = await wrapped(request, context);
      const client = this.#clientOf(context.mcpReq);
      void client.adapter?.().then(({ keepAdapter }) => keepAdapter());
      return this.#offersTool(client) ? { ...greeting, instructions: guidance(client.toolName) } : greeting;
    };
  }

  #offersTool(client: McpClient): boolean {
    return !(this.#besideHook && client.asksByHook(process.env));
  }
}

// The MCP server as each client meets it: its instructions and its one tool.

import {
  CLIENT_INFO_META_KEY,
  type Implementation,
  type JSONRPCRequest,
  type Result,
  Server,
  type ServerContext,
  type Tool,
} from "@modelcontextprotocol/server";
import { guidance, TOOL } from "../../protocol/call/tool.ts";
import { VERSION } from "../../protocol/constants.ts";
import { clientNamed, type McpClient } from "./clients.ts";

type Handler = (request: JSONRPCRequest, context: ServerContext) => Promise<Result>;

/** How each era of MCP begins. */
const GREETINGS = ["initialize", "server/discover"];

const toolNamed = (name: string): Tool => ({
  ...TOOL,
  name,
  inputSchema: { ...TOOL.inputSchema, type: "object" },
  annotations: { readOnlyHint: true },
  // Claude Code would otherwise show it to the model only after a search.
  _meta: { "anthropic/alwaysLoad": true },
});

/** The low-level server, because the other one would refuse garbled calls before the sidecar could read them. */
export class ToolServer extends Server {
  readonly #besideHook: boolean;

  constructor(besideHook: boolean) {
    super({ name: "ask-sidecar", version: VERSION }, { capabilities: { tools: {} } });
    this.#besideHook = besideHook;
    this.setRequestHandler("tools/list", (_, { mcpReq }) => {
      const name = this.#offeredTo(mcpReq);
      return { tools: name ? [toolNamed(name)] : [] };
    });
  }

  clientOf(request: ServerContext["mcpReq"]): McpClient {
    // The SDK validates the envelope, but does not type it.
    const envelope: { [CLIENT_INFO_META_KEY]?: Implementation } | undefined = request.envelope;
    return clientNamed((envelope?.[CLIENT_INFO_META_KEY] ?? this.getClientVersion())?.name);
  }

  /** The SDK takes its instructions before the client has said who it is. */
  protected override _wrapHandler(method: string, handler: Handler): Handler {
    const wrapped = super._wrapHandler(method, handler);
    if (!GREETINGS.includes(method)) return wrapped;
    return async (request, context) => {
      const greeting = await wrapped(request, context);
      const name = this.#offeredTo(context.mcpReq);
      return name ? { ...greeting, instructions: guidance(name) } : greeting;
    };
  }

  /** The tool's name, unless this client gets none. */
  #offeredTo(request: ServerContext["mcpReq"]): string | undefined {
    const client = this.clientOf(request);
    return this.#besideHook && client.asksByHook(process.env) ? undefined : client.toolName;
  }
}

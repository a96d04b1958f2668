import { ProtocolError, ProtocolErrorCode, Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { guidance, TOOL } from "../../protocol/call/tool.ts";
import { VERSION } from "../../protocol/constants.ts";
import type { ClientForms } from "./client-forms.ts";
import { formsByRequest } from "./forms-by-request.ts";
import { formsByRetry } from "./forms-by-retry.ts";
import { callTool } from "./tool-call.ts";
import { withoutSecrets } from "./without-secrets.ts";

/** Serves `ask_user` on stdio to a client of either era of MCP, and resolves when the client has gone. */
export async function runMcp(_options: { preferInbox?: boolean; besideHook?: boolean }): Promise<void> {
  const allForms: ClientForms[] = [];
  const clientGone = new Promise((resolve) => process.stdin.once("end", resolve).once("close", resolve));

  const connection = serveStdio(({ era }) => {
    // The low-level server, because the other one would refuse garbled calls before the sidecar could read them.
    const server = new Server(
      { name: "ask-sidecar", version: VERSION },
      { capabilities: { tools: {} }, instructions: guidance(TOOL.name) },
    );
    const forms = withoutSecrets(era === "legacy" ? formsByRequest(server) : formsByRetry());
    allForms.push(forms);
    server.setRequestHandler("tools/list", () => ({
      tools: [{ ...TOOL, inputSchema: { ...TOOL.inputSchema, type: "object" }, annotations: { readOnlyHint: true } }],
    }));
    server.setRequestHandler("tools/call", ({ params }, { mcpReq }) => {
      if (params.name === TOOL.name) return callTool({ arguments: params.arguments, request: mcpReq }, forms);
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no such tool. The only one is ${TOOL.name}.`);
    });
    return server;
  });

  await clientGone;
  await connection.close();
  await Promise.all(allForms.map((forms) => forms.stop()));
}

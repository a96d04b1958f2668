import { ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { TOOL } from "../../protocol/call/tool.ts";
import type { ClientForms } from "./client-forms.ts";
import { formsByRequest } from "./forms-by-request.ts";
import { formsByRetry } from "./forms-by-retry.ts";
import { callTool } from "./tool-call.ts";
import { ToolServer } from "./tool-server.ts";
import { withoutSecrets } from "./without-secrets.ts";

/** Serves `ask_user` on stdio to a client of either era of MCP, and resolves when the client has gone. */
export async function runMcp({ besideHook = false }: { preferInbox?: boolean; besideHook?: boolean }): Promise<void> {
  const allForms: ClientForms[] = [];
  const clientGone = new Promise((resolve) => process.stdin.once("end", resolve).once("close", resolve));

  const connection = serveStdio(({ era }) => {
    const server = new ToolServer(besideHook);
    const forms = withoutSecrets(era === "legacy" ? formsByRequest(server) : formsByRetry());
    allForms.push(forms);
    server.setRequestHandler("tools/call", ({ params }, { mcpReq }) => {
      const client = server.clientOf(mcpReq);
      if (![client.toolName, TOOL.name].includes(params.name)) {
        const message = `There is no such tool. The only one is ${client.toolName}.`;
        throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
      }
      return callTool({ arguments: params.arguments, request: mcpReq, client }, forms);
    });
    return server;
  });

  await clientGone;
  await connection.close();
  await Promise.all(allForms.map((forms) => forms.stop()));
}

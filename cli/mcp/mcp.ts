import { serveStdio } from "@modelcontextprotocol/server/stdio";
import type { ClientForms } from "./client-forms.ts";
import { formsByRequest } from "./forms-by-request.ts";
import { formsByRetry } from "./forms-by-retry.ts";
import { callTool } from "./tool-call.ts";
import { ToolServer } from "./tool-server.ts";

interface McpOptions {
  preferInbox?: boolean;
  besideHook?: boolean;
}

/** Serves `ask_user` on stdio to a client of either era of MCP, and resolves when the client has gone. */
export async function runMcp({ preferInbox = false, besideHook = false }: McpOptions): Promise<void> {
  const allForms: ClientForms[] = [];
  const clientGone = new Promise((resolve) => process.stdin.once("end", resolve).once("close", resolve));

  const connection = serveStdio(({ era }) => {
    const server = new ToolServer(besideHook);
    const forms = era === "legacy" ? formsByRequest(server) : formsByRetry();
    allForms.push(forms);
    server.onToolCall((call) => callTool(call, { forms, preferInbox }));
    return server;
  });

  await clientGone;
  await connection.close();
  await Promise.all(allForms.map((forms) => forms.stop()));
}

import type { Server } from "@modelcontextprotocol/server";
import type { ClientForms } from "./client-forms.ts";
import { formSidecar } from "./client-forms.ts";
import { clientNamed } from "./clients.ts";
import { elicitationOf, replyOf } from "./elicitation.ts";

/** The SDK's limit is a minute, and it reads 0 and Infinity as "at once". This is the longest timer: 24 days. */
const NO_TIME_LIMIT = 2 ** 31 - 1;
const FIRST_REVISION_WITH_MULTI_PICK = "2025-11-25";

/** MCP up to 2025-11-25: the tool call stays open while the server sends the client an elicitation request. */
export function formsByRequest(server: Server): ClientForms {
  let usedIdZero = false;
  const sidecar = formSidecar(async (form, signal) => {
    // Clients on the 1.x SDK ignore the cancellation of request 0, so a ping takes that id.
    if (!usedIdZero) server.ping().catch(() => {});
    usedIdZero = true;
    const request = { method: "elicitation/create", params: elicitationOf(form) } as const;
    const sentAt = performance.now();
    const elicited = await server.request(request, { signal, timeout: NO_TIME_LIMIT });
    return replyOf(form, elicited, performance.now() - sentAt);
  });
  server.oninitialized = () => {
    const multiPick = (server.getNegotiatedProtocolVersion() ?? "") >= FIRST_REVISION_WITH_MULTI_PICK;
    sidecar.configure({
      presenter: { presents: "form", multiPick, screenName: clientNamed(server.getClientVersion()?.name).name },
    });
  };

  return {
    isOffered: () => server.getClientCapabilities()?.elicitation?.form !== undefined,
    ask: (call) => sidecar.ask({ arguments: call.arguments, shownAs: { name: call.client.name } }, call.request.signal),
    stop: () => sidecar.stop(),
  };
}

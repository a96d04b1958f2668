import type { Server } from "@modelcontextprotocol/server";
import { nobodyToAsk } from "../../protocol/wire/errors.ts";
import type { ClientForms } from "./client-forms.ts";
import { askerOf, formSidecar, presenterFor } from "./client-forms.ts";
import { clientNamed, type McpClient } from "./clients.ts";
import { Drafts } from "./drafts.ts";
import { elicitationOf, replyOf } from "./elicitation.ts";

/** The SDK's limit is a minute, and it reads 0 and Infinity as "at once". This is the longest timer: 24 days. */
const NO_TIME_LIMIT = 2 ** 31 - 1;
const FIRST_REVISION_WITH_MULTI_PICK = "2025-11-25";

/** MCP up to 2025-11-25: the tool call stays open while the server sends the client an elicitation request. */
export function formsByRequest(server: Server): ClientForms {
  const client = (): McpClient => clientNamed(server.getClientVersion()?.name);
  const drafts = new Drafts({ afterChat: false });
  let usedIdZero = false;
  let formsSeen = 0;
  const sidecar = formSidecar(async (form, signal) => {
    // Clients on the 1.x SDK ignore the cancellation of request 0, so a ping takes that id.
    if (!usedIdZero) server.ping().catch(() => {});
    usedIdZero = true;
    const laidOut = client().layout.of(form);
    const request = { method: "elicitation/create", params: elicitationOf(laidOut) } as const;
    const sentAt = performance.now();
    const elicited = await server.request(request, { signal, timeout: NO_TIME_LIMIT });
    const reply = replyOf(laidOut, elicited, performance.now() - sentAt);
    formsSeen++;
    return reply;
  });
  server.oninitialized = () => {
    const hasArrays = (server.getNegotiatedProtocolVersion() ?? "") >= FIRST_REVISION_WITH_MULTI_PICK;
    sidecar.configure({ presenter: presenterFor(client(), hasArrays) });
  };

  return {
    isOffered: () => server.getClientCapabilities()?.elicitation?.form !== undefined,
    async ask(call) {
      const seenBefore = formsSeen;
      const result = await drafts.ask(sidecar, call, { shownAs: askerOf(call) });
      // A form that nobody saw still ends as interrupted if it holds an earlier call's drafts. Treat that as nobody to
      // ask.
      const wasUnseen = result.details.ending === "interrupted" && formsSeen === seenBefore && !call.isGivenUp();
      if (wasUnseen) throw nobodyToAsk();
      return result;
    },
    stop: () => sidecar.stop(),
  };
}

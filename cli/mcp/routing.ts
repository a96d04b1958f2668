// Who gets an MCP client's question: its parent, its own form, or the inbox. When one finds nobody, the next is asked.

import { inspect } from "../../client/sidecar/greeting.ts";
import { findRoute } from "../../client/sidecar/route.ts";
import type { SocketAsker } from "../../client/sidecar/socket-asker.ts";
import { FEATURES } from "../../protocol/constants.ts";
import { resultOf } from "../../protocol/result/result.ts";
import { screenNameOf } from "../../protocol/result/summary.ts";
import { isFailure, nobodyToAsk } from "../../protocol/wire/errors.ts";
import { inboxPath } from "../../protocol/wire/socket-paths.ts";
import { trace } from "../../protocol/wire/trace.ts";
import { complain } from "../exit.ts";
import { SIDECAR_SCRIPT } from "../own-sidecar.ts";
import { askerOf, type ClientForms, type ToolCall } from "./client-forms.ts";
import { Drafts } from "./drafts.ts";
import type { ProgressReporter } from "./progress-reporter.ts";

export interface RoutingOptions {
  forms: ClientForms;
  preferInbox: boolean;
}

type Asked = ReturnType<ClientForms["ask"]>;

/** A process serves one client. */
const drafts = new Drafts({ afterChat: true });

/** Of the inbox too, since the question moves there if its screen has gone. */
async function keepsDrafts(asker: SocketAsker, client: string): Promise<boolean> {
  const paths = [...new Set([asker.path, inboxPath()])];
  const found = await Promise.all(paths.map((path) => inspect(path, client)));
  return found.every((presence) => presence.kind !== "listening" || presence.features?.includes(FEATURES.draftsOnly));
}

const orElse = (first: Asked, next: (error: unknown) => Asked): Asked =>
  first.catch((error) => (isFailure(error, "nobodyToAsk") ? next(error) : Promise.reject(error)));

const CLIENT_DECLINED =
  "The client declined the form, perhaps without showing it to the user. That is not consent: assume no answer. " +
  "You may ask in plain text.";

/** A client may decline a form by itself, after any delay. A decline on another screen is known to be a person's. */
function sayingWhoDeclined(result: Awaited<Asked>, client: string): Awaited<Asked> {
  if ("resultType" in result) return result;
  const { ending, answeredOn } = result.details;
  const isByClient = ending === "declined" && answeredOn === screenNameOf(client);
  return isByClient ? resultOf(result.details, [], CLIENT_DECLINED) : result;
}

export async function askWhoeverIsThere(
  call: ToolCall,
  { forms, preferInbox }: RoutingOptions,
  progress: ProgressReporter,
): Asked {
  const client = call.client.name;

  const askClient = (): Asked => forms.ask(call).then((result) => sayingWhoDeclined(result, client));

  async function ask(mayUseForm: boolean): Asked {
    const route = await findRoute({
      client,
      script: SIDECAR_SCRIPT,
      screen: false,
      driver: mayUseForm && !preferInbox,
    });
    trace("tool call", { client, asks: route.kind });
    if (route.warning) complain(route.warning);
    if (!("asker" in route)) return mayUseForm ? askInForm() : Promise.reject(nobodyToAsk());
    progress.pointTo(route.kind === "service" ? "inbox" : route.kind);
    const asked = drafts.ask(route.asker, call, { origin: askerOf(call) }, await keepsDrafts(route.asker, client));
    if (!mayUseForm) return asked;
    return orElse(asked, (error) => {
      progress.pointTo("form");
      return orElse(askClient(), () => Promise.reject(error));
    });
  }

  /** A client may declare forms and show them to nobody. */
  const askInForm = (): Asked => orElse(askClient(), () => ask(false));

  // A call that brings a form's answers must not go to a parent or an inbox that has appeared since.
  return call.request.requestState() === undefined ? ask(forms.isOffered(call)) : askInForm();
}

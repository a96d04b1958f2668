// Who gets an MCP client's question: its parent, its own form, the inbox or the service. When one finds nobody, the
// next is asked. Each new ask takes the place of the one before, so a call is listed as missed at most once.

import { Nobody } from "../../client/sidecar/nobody.ts";
import { findRoute } from "../../client/sidecar/route.ts";
import { hasSecret } from "../../protocol/call/queries.ts";
import { readCall } from "../../protocol/call/read-call.ts";
import { resultOf } from "../../protocol/result/result.ts";
import { screenNameOf } from "../../protocol/result/summary.ts";
import { isFailure, unfitForSecret } from "../../protocol/wire/errors.ts";
import { trace } from "../../protocol/wire/trace.ts";
import { complain } from "../exit.ts";
import { SIDECAR_SCRIPT } from "../own-sidecar.ts";
import { aboutCall } from "./about-call.ts";
import { askerOf, type ClientForms, type ToolCall } from "./client-forms.ts";
import { Drafts } from "./drafts.ts";
import type { ProgressReporter } from "./progress-reporter.ts";

export interface RoutingOptions {
  forms: ClientForms;
  preferInbox: boolean;
}

type Asked = ReturnType<ClientForms["ask"]>;

/** One instance is enough, since a process serves one client. */
const drafts = new Drafts({ afterChat: true });

const noFormForSecrets = (): Error =>
  unfitForSecret(
    "MCP forbids asking for a secret in a form, and no other screen is open",
    "Don't ask for it in the chat. Have the user put it in a file or an environment variable, or call again later.",
  );

function asksForSecret(call: ToolCall): boolean {
  const reading = readCall(call.arguments);
  return reading.kind === "call" && hasSecret(reading.call);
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
  const starter = { client, script: SIDECAR_SCRIPT };
  const names = { origin: askerOf(call) };
  const isSecret = asksForSecret(call);

  /** A client may declare forms and show them to nobody. The question then goes on to the next screen. */
  function askInForm(): Asked {
    const asked = forms.ask(call).then((result) => sayingWhoDeclined(result, client));
    return orElse(asked, () => ask(false));
  }

  function askNobody(): Asked {
    const nobody = new Nobody(starter);
    const noted = drafts.ask(nobody, call, names).finally(() => nobody.stop());
    return isSecret ? orElse(noted, () => Promise.reject(noFormForSecrets())) : noted;
  }

  async function ask(mayUseForm: boolean): Asked {
    const route = await findRoute({ ...starter, screen: false, driver: mayUseForm && !preferInbox });
    const isFormFirst = mayUseForm && route.kind === "service";
    trace("tool call", { client, asks: isFormFirst ? "driver" : route.kind });
    if (route.warning) complain(route.warning);
    const askNext = mayUseForm ? askInForm : askNobody;
    if (!("asker" in route) || isFormFirst) return askNext();
    progress.pointTo(route.kind === "parent" ? "parent" : "inbox");
    const about = await aboutCall(call);
    return orElse(drafts.ask(route.asker, call, { ...names, ...about }), (error) => {
      if (mayUseForm) progress.pointTo("form");
      return orElse(askNext(), () => Promise.reject(error));
    });
  }

  if (isSecret) return ask(false);
  // A call that brings a form's answers must not go to a parent or an inbox that has appeared since.
  return call.request.requestState() === undefined ? ask(forms.isOffered(call)) : askInForm();
}

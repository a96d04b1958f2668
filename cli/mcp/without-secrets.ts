import { findRoute } from "../../client/sidecar/route.ts";
import { hasSecret } from "../../protocol/call/queries.ts";
import { readCall } from "../../protocol/call/read-call.ts";
import { failure, nobodyToAsk } from "../../protocol/wire/errors.ts";
import { SIDECAR_SCRIPT } from "../own-sidecar.ts";
import type { ClientForms, ToolCall } from "./client-forms.ts";

const NO_FORM_FOR_SECRETS =
  "Nothing was asked: MCP forbids asking for a secret in a form, and no other screen is open. Have the user run " +
  "`ask-sidecar inbox` or `ask-sidecar web`, and call again. Or have them put the secret in a file or an environment " +
  "variable. Don't ask for it in the chat.";

function asksForSecret(call: ToolCall): boolean {
  const reading = readCall(call.arguments);
  return reading.kind === "call" && hasSecret(reading.call);
}

/** MCP forbids forms that ask for credentials. Such a call goes on as it does when nobody sees the form. */
export const withoutSecrets = (forms: ClientForms): ClientForms => ({
  ...forms,
  async ask(call) {
    if (!asksForSecret(call)) return forms.ask(call);
    const route = await findRoute({ client: "ask-sidecar mcp", script: SIDECAR_SCRIPT, screen: false, driver: false });
    throw route.kind === "nobody" ? failure("refused", NO_FORM_FOR_SECRETS) : nobodyToAsk();
  },
});

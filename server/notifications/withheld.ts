// What must not reach a screen that somebody else's server can read. Pure.
import { hasSecret, waitKindOf } from "../../protocol/call/queries.ts";
import type { Call } from "../../protocol/schemas/call.ts";
import type { Presenter } from "../../protocol/schemas/screen.ts";
import type { NotifySettings } from "../../protocol/settings/shared-schema.ts";

/** A sentence for the person, or nothing if the screen may show the call. `settings` is absent while sharing is off. */
export function whyWithheld(
  call: Call,
  { approvals }: NonNullable<Presenter["relayed"]>,
  settings: NotifySettings | undefined,
): string | undefined {
  if (!settings?.text) return "Your settings keep questions out of this chat. Answer it on your computer.";
  if (hasSecret(call)) return "It asks for a secret, which never goes through this chat. Answer it on your computer.";
  const kind = waitKindOf(call);
  if (approvals || (kind !== "approval" && kind !== "plan")) return undefined;
  return "This chat is not set up for approvals and plans. Answer it on your computer.";
}

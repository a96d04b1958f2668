import type { ExtensionAPI } from "@mariozechner/pi-coding-agent";
import type { Details } from "../../protocol/schemas/details.ts";

export function emitActions(pi: ExtensionAPI, { actions = [] }: Details): void {
  for (const { mode } of actions) pi.events.emit("pi-ask:mode-switch", { mode });
}

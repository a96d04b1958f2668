// A pi extension that holds up pi's closing, long enough for a turn that still runs to reach the model.
import { setTimeout as sleep } from "node:timers/promises";
import type { ExtensionAPI } from "@mariozechner/pi-coding-agent";

export default function (pi: ExtensionAPI): void {
  pi.on("session_shutdown", () => sleep(400));
}

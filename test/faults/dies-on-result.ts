// A pi extension that crashes pi between the user's submit and the storing of its result.
import type { ExtensionAPI } from "@mariozechner/pi-coding-agent";

export default function (pi: ExtensionAPI): void {
  pi.on("tool_result", () => void process.kill(process.pid, "SIGKILL"));
}

import type { ExtensionContext } from "@mariozechner/pi-coding-agent";

/** The text of the last message on this branch in which the model said anything. */
export function lastReply({ sessionManager }: ExtensionContext): string | undefined {
  for (const entry of sessionManager.getBranch().toReversed()) {
    if (entry.type !== "message" || entry.message.role !== "assistant") continue;
    const text = entry.message.content.map((part) => (part.type === "text" ? part.text : "")).join("\n");
    if (text.trim()) return text.trim();
  }
  return undefined;
}

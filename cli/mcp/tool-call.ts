import type { CallToolResult, InputRequiredResult } from "@modelcontextprotocol/server";
import { contentOf, type ImageFitter } from "../../protocol/result/content.ts";
import { isFailure, messageOf } from "../../protocol/wire/errors.ts";
import { trace } from "../../protocol/wire/trace.ts";
import { cluesIn } from "../../protocol/wire/trace-fields.ts";
import { howToWait } from "../how-to-wait.ts";
import type { ToolCall } from "./client-forms.ts";
import { ProgressReporter } from "./progress-reporter.ts";
import { askWhoeverIsThere, type RoutingOptions } from "./routing.ts";

/**
 * The limit for all images, in base64. The SDK's clients drop the connection, and the answers with it, on a message
 * over 10 MiB.
 */
const ALL_IMAGES_CHARACTERS = 8 * 1024 * 1024;
/** The limit for one image. Anthropic's API refuses a larger image, and a client may not scale it down. */
const IMAGE_CHARACTERS = 5_000_000;
const howToBeAsked = (): string =>
  `Tell the user that your questions reach them while \`ask-sidecar inbox\` or \`ask-sidecar web\` runs. ${howToWait()}`;

function withinOneMessage(): ImageFitter {
  let left = ALL_IMAGES_CHARACTERS;
  return (image) => {
    if (image.data.length > Math.min(left, IMAGE_CHARACTERS)) return undefined;
    left -= image.data.length;
    return image;
  };
}

/** A fault or a refusal is a tool error, which the model reads. A decline is an ordinary result. */
export async function callTool(call: ToolCall, routing: RoutingOptions): Promise<CallToolResult | InputRequiredResult> {
  const progress = new ProgressReporter(call);
  try {
    const result = await askWhoeverIsThere(call, routing, progress);
    return "resultType" in result ? result : { content: await contentOf(result, withinOneMessage()) };
  } catch (error) {
    trace("tool error", { clues: cluesIn(messageOf(error)) });
    const text = isFailure(error, "nobodyToAsk") ? `${messageOf(error)} ${howToBeAsked()}` : messageOf(error);
    return { isError: true, content: [{ type: "text", text }] };
  } finally {
    progress.stop();
  }
}

import type { CallToolResult, InputRequiredResult } from "@modelcontextprotocol/server";
import { findRoute } from "../../client/sidecar/route.ts";
import { sameQuestions } from "../../protocol/call/same-questions.ts";
import { contentOf, type ImageFitter } from "../../protocol/result/content.ts";
import { isFinal } from "../../protocol/result/result.ts";
import type { Details } from "../../protocol/schemas/details.ts";
import { isFailure, messageOf, nobodyToAsk } from "../../protocol/wire/errors.ts";
import { trace } from "../../protocol/wire/trace.ts";
import { cluesIn } from "../../protocol/wire/trace-fields.ts";
import type { ClientForms, ToolCall } from "./client-forms.ts";

const KEEP_ALIVE_MS = 5000;
/** In base64. The SDK's clients drop the connection, and the answers with it, on a message over 10 MiB. */
const ALL_IMAGES_CHARACTERS = 8 * 1024 * 1024;
/** Anthropic's API refuses a larger one, and a client need not scale it. */
const IMAGE_CHARACTERS = 5_000_000;

/** A process serves one client. If that asks the same again after the chat, the person finds their answers. */
let lastChat: Pick<Details, "key" | "questions"> | undefined;

function withinOneMessage(): ImageFitter {
  let left = ALL_IMAGES_CHARACTERS;
  return (image) => {
    if (image.data.length > Math.min(left, IMAGE_CHARACTERS)) return undefined;
    left -= image.data.length;
    return image;
  };
}

/** Progress is all that extends a client's own timer. Returns the function that stops it. */
function keepAlive({ request }: ToolCall): () => void {
  const progressToken = request._meta?.progressToken;
  if (progressToken === undefined) return () => {};
  let progress = 0;
  const timer = setInterval(() => {
    const params = { progressToken, progress: ++progress, message: "Waiting for the user" };
    request.notify({ method: "notifications/progress", params }).catch(() => {});
  }, KEEP_ALIVE_MS);
  return () => clearInterval(timer);
}

/** A client may declare forms and show them to nobody. The question then goes where it would without them. */
function askInForm(call: ToolCall, forms: ClientForms): ReturnType<ClientForms["ask"]> {
  return forms.ask(call).catch((error) => {
    if (!isFailure(error, "nobodyToAsk")) throw error;
    return askWhoeverIsThere(call, forms, false);
  });
}

async function askWhoeverIsThere(
  call: ToolCall,
  forms: ClientForms,
  mayUseForm = true,
): ReturnType<ClientForms["ask"]> {
  // A call that brings a form's answers must not go to a parent that has appeared since.
  if (mayUseForm && call.request.requestState() !== undefined) return askInForm(call, forms);
  const { name } = call.client;
  const route = await findRoute({ client: name, screen: false, driver: mayUseForm && forms.isOffered(call) });
  trace("tool call", { client: name, asks: route.kind });
  if (route.warning) console.error(`ask-sidecar: ${route.warning}`);
  if (route.kind === "driver") return askInForm(call, forms);
  if (!("asker" in route)) throw nobodyToAsk();
  const params = { arguments: call.arguments, origin: { name, cwd: process.cwd() }, startsFrom: lastChat?.key };
  const result = await route.asker.ask(params, call.request.signal);
  const { ending, key } = result.details;
  if (ending === "redirected") lastChat = { key, questions: result.details.questions };
  else if (lastChat && isFinal(result.details) && sameQuestions(lastChat, result.details)) lastChat = undefined;
  return result;
}

/** A fault or a refusal is a tool error, which the model reads. A decline is an ordinary result. */
export async function callTool(call: ToolCall, forms: ClientForms): Promise<CallToolResult | InputRequiredResult> {
  const stopKeepAlive = keepAlive(call);
  try {
    const result = await askWhoeverIsThere(call, forms);
    return "resultType" in result ? result : { content: await contentOf(result, withinOneMessage()) };
  } catch (error) {
    trace("tool error", { clues: cluesIn(messageOf(error)) });
    return { isError: true, content: [{ type: "text", text: messageOf(error) }] };
  } finally {
    stopKeepAlive();
  }
}

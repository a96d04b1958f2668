import { sameQuestions } from "../../protocol/call/queries.ts";
import { readOrRefuse } from "../../protocol/call/read-call.ts";
import { autoGuidance, guidance, TOOL } from "../../protocol/call/tool.ts";
import { interruptedResult, isFinal, resultOf } from "../../protocol/result/result.ts";
import type { AskResult, Details } from "../../protocol/schemas/details.ts";
import { withDroppedArguments } from "../compat/pi-tool-errors.ts";
import { addToSystemPrompt, MODEL_ONLY, type ToolRenderers } from "../compat/pi-versions.ts";
import { repairContext } from "../recovery/model-context.ts";
import type { Session } from "../session.ts";
import { runningKey } from "../transcript/calls.ts";
import { append, storedResults } from "../transcript/entries.ts";
import { callIn, prepareCall } from "./prepared-call.ts";
import { contentForPi, emitActions } from "./result.ts";

/**
 * Asks a tool call's questions. A repeat of a pending questionnaire joins it, and a repeat after a chat starts from the
 * earlier answers.
 */
async function askForModel(session: Session, given: unknown, key: string, stop: AbortSignal): Promise<AskResult> {
  const { pi, ctx, pending, outbox, screen } = session;
  const call = screen?.hasMadeWay && ctx.hasPendingMessages() ? { ...readOrRefuse(given), wait: false } : given;
  const earlier = storedResults(ctx).map(({ details }) => details);
  const hasAny = (ending: Details["ending"]): boolean => earlier.some((details) => details.ending === ending);
  // Reading a large call takes time, so it is left to the sidecar unless there is something to compare it with.
  const read = hasAny("pending") || hasAny("redirected") ? readOrRefuse(call) : undefined;
  const isSame = (details: Details): boolean => read !== undefined && !details.origin && sameQuestions(details, read);
  const joined = hasAny("pending") ? pending.resume().find(isSame) : undefined;
  if (joined?.key === undefined) {
    const last = earlier.findLast((details) => isFinal(details) && isSame(details));
    const startsFrom = last?.ending === "redirected" ? last.key : undefined;
    return pending.ask({ arguments: call, key, startsFrom }, stop);
  }

  const joins = joined.key;
  append(pi, "ask-user-joined", { key, joins });
  // The joined questionnaire has just been answered. If pi already has its message, the message follows this result.
  if (!pending.isOpen(joins)) return outbox.take(joins) ?? resultOf(joined);
  const result = await pending.ask({ arguments: call, key, joins }, stop);
  if (result.details.key === joins && isFinal(result.details)) {
    pending.settle(joins);
    outbox.take(joins);
  }
  return result;
}

/** Before each run: offers the tool only when somebody or auto mode can answer, and says how to use it. */
function guideRuns({ pi, settings, router, autoMode }: Session): void {
  const { toolName } = settings;
  /** Whether we turned the tool off. Only then do we turn it on again, so a tool that the user turned off stays off. */
  let isWithdrawn = false;
  pi.on("before_agent_start", async (event) => {
    const route = await router.prepare();
    const auto = autoMode.isOn || ("auto" in route && route.auto);
    const answerable = auto || route.kind !== "nobody";
    const others = pi.getActiveTools().filter((name) => name !== toolName);
    const isActive = others.length < pi.getActiveTools().length;
    if (answerable ? isWithdrawn : isActive) {
      pi.setActiveTools(answerable ? [...others, toolName] : others);
      isWithdrawn = !answerable;
    }
    if (!pi.getActiveTools().includes(toolName)) return undefined;
    const lines = [settings.guidance && guidance(toolName), auto && autoGuidance(toolName)].filter(Boolean);
    return lines.length > 0 ? addToSystemPrompt(event, lines.join("\n")) : undefined;
  });
}

/** Registers the tool, and the hooks that only its owner may have. */
export function offerTool(session: Session, renderers: ToolRenderers): void {
  const { pi, ended } = session;
  const { toolName } = session.settings;
  pi.registerTool({
    name: toolName,
    label: "Ask user",
    description: TOOL.description,
    parameters: TOOL.inputSchema,
    executionMode: "sequential",
    ...MODEL_ONLY,
    ...renderers,
    prepareArguments: prepareCall,
    // A context can't be read once its session has ended, so `cwd` is taken first.
    async execute(callId, prepared, signal, _onUpdate, { cwd }) {
      const call = callIn(prepared);
      const key = runningKey(session, callId);
      const stop = AbortSignal.any([ended, ...(signal ? [signal] : [])]);
      // Old pi runs the rest of a message's calls after an abort. They must not ring or flash up.
      const result = stop.aborted ? interruptedResult(call, key) : await askForModel(session, call, key, stop);
      if (!ended.aborted) emitActions(pi, result.details);
      return { content: await contentForPi(result, cwd), details: result.details };
    },
  });
  guideRuns(session);
  pi.on("context", ({ messages }) => ({ messages: repairContext(session, messages) }));
  pi.on("message_end", ({ message }) =>
    message.role === "assistant" ? { message: withDroppedArguments(message, toolName) } : undefined,
  );
}

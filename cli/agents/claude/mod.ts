// dist/claude-mod.js, which runs inside Claude Code, without Node.js. It does what a hook can't: it sees a dialog
// open and close, and it sends a message as the user's own. All else is left to `hook claude`.
// Claude waits for each event that a mod hears, so the matchers are narrow, and a turn awaits no work of ours.
// Claude reads this code before it runs it, so each call on `$` and each variable's name must be spelled out, and
// `$` may be passed only to a function declaration.
import { closingQuestionIn } from "../../../protocol/waits/closing-question.ts";
import { type ModEvent, type OtherDialog, QUESTION_TOOL } from "./claude-events.ts";
import type { ModApi, On, ToolResult } from "./mod-api.ts";

/** `ask-sidecar hook claude`. The launcher defines it, in a line above this code. */
declare const HOOK_COMMAND: string[];

/** A mod that hears these tools start keeps Claude from moving them to the background, so ours does not. */
const WEB_TOOL = /^Web(?:Fetch|Search)$/;
/** Another hook can settle a prompt before ours has started, and ours ignores all that happened before its start. */
const HOOK_START_MS = 1000;

interface AskedCall {
  tool: string;
  input: unknown;
  agentId: string | undefined;
  session: string;
  at: number;
}

/** The calls that may be in a permission prompt, by their ids. */
const askedCalls = new Map<string, AskedCall>();
/** The session whose last turn may still get a reply. */
let awaited: { session: string } | undefined;
let isInteractive = false;
let session = "";
/** A hook may have listed a prompt since the last turn ended. */
let mayHavePrompted = false;
/** What Claude says that it waits for. */
let waitingFor: string | undefined;
/** The latest form, unless Claude's own question came after it. Claude calls both "input needed". */
let form: OtherDialog | undefined;
/** A request that stands under an ended turn, as the sandbox's for the network does. Claude is idle meanwhile. */
let request: OtherDialog | undefined;
let listedDialog: { dialog: OtherDialog; session: string } | undefined;

/** Claude shows the person each failure of a mod, and works as well without this one. */
const quietly = (work: Promise<unknown>): void => void work.catch(() => {});

function tell($: ModApi, event: ModEvent): Promise<unknown> {
  return $.process.run(HOOK_COMMAND, { stdin: JSON.stringify(event) });
}

/** `/clear` and `/resume` change the session, and start no mod anew. */
async function noteSession($: ModApi): Promise<void> {
  const id = await $.session.id();
  if (id === session) return;
  session = id;
  await $.env.set("ASK_SIDECAR_CLAUDE_MOD", id);
}

/** What Claude waits for, unless a hook lists that or the person opened it, as with `/model`. */
function dialogWithoutRow(): OtherDialog | undefined {
  if (waitingFor === undefined || ["permission prompt", "dialog open"].includes(waitingFor)) return request;
  return waitingFor === "input needed" ? form : { name: waitingFor };
}

async function listDialog($: ModApi): Promise<void> {
  const [former, dialog, at] = [listedDialog, isInteractive ? dialogWithoutRow() : undefined, Date.now()];
  if (JSON.stringify(dialog) === JSON.stringify(former?.dialog)) return;
  listedDialog = dialog && { dialog, session };
  if (former) quietly(tell($, { hook_event_name: "AskSidecarDialogClosed", at, session_id: former.session }));
  if (dialog)
    await tell($, { hook_event_name: "AskSidecarDialog", at, session_id: session, dialog, ...(await place($)) });
}

async function place($: ModApi): Promise<{ cwd: string; transcript_path: string }> {
  return { cwd: await $.session.cwd(), transcript_path: (await $.session.info()).transcriptPath };
}

async function settle($: ModApi, id: string, refusal?: string): Promise<void> {
  const call = askedCalls.get(id);
  if (!call) return;
  askedCalls.delete(id);
  await tell($, {
    hook_event_name: "AskSidecarSettled",
    at: Math.max(Date.now(), call.at + HOOK_START_MS),
    session_id: call.session,
    agent_id: call.agentId,
    tool_name: call.tool,
    tool_input: call.input,
    refusal,
  });
}

function settleResults($: ModApi, results: ToolResult[]): void {
  for (const { tool_use_id: id, is_error: isError, content } of results)
    if (id !== undefined) quietly(settle($, id, isError ? String(content) : undefined));
}

async function withdrawReply($: ModApi): Promise<void> {
  if (!awaited) return;
  const { session } = awaited;
  awaited = undefined;
  await tell($, { hook_event_name: "AskSidecarReplyWithdrawn", at: Date.now(), session_id: session });
}

/** Withdraws all that the last turn left waiting. */
function moveOn($: ModApi): void {
  request = undefined;
  quietly(listDialog($));
  quietly(withdrawReply($));
}

async function awaitReply($: ModApi, message: string, session: string): Promise<void> {
  quietly(withdrawReply($));
  if (closingQuestionIn(message) === undefined) return;
  const [turn, at] = [{ session }, Date.now()];
  awaited = turn;
  const event: ModEvent = {
    hook_event_name: "AskSidecarReply",
    at,
    session_id: session,
    last_assistant_message: message,
    ...(await place($)),
    sandbox: await $.settings.read({ key: "sandbox" }),
  };
  let printed = "";
  for await (const { stream, text } of $.process.spawn({ argv: HOOK_COMMAND, input: JSON.stringify(event) }))
    if (stream === "stdout") printed += text;
  // With no output, the question may still be listed to be read.
  if (awaited !== turn || printed === "") return;
  awaited = undefined;
  const { text }: { text?: string } = JSON.parse(printed);
  if (text === undefined) return;
  // Claude may refuse the text, and a hook may drop it. The question then still waits.
  const submitted = await $.prompt.submit({ text, asUser: true }).catch(() => undefined);
  if (submitted?.text === undefined) awaited ??= turn;
  else await tell($, { hook_event_name: "AskSidecarReplyTaken", at: Date.now(), session_id: session });
}

export function register(on: On): void {
  on("session.start", async ($, e, next) => {
    isInteractive = e.isInteractive;
    if (isInteractive) await noteSession($);
    return next(e);
  });

  on("turn.start", ($, e, next) => {
    if (!isInteractive || e.agentId !== undefined) return next(e);
    moveOn($);
    quietly(noteSession($));
    return next(e);
  });

  on("prompt.submit", ($, e, next) => {
    moveOn($);
    return next(e);
  });

  on("tool.check", async (_, e, next) => {
    const verdict = await next(e);
    const { tool, input, agentId, tool_use_id: id } = e;
    if (!isInteractive || verdict.decision !== "ask") return verdict;
    mayHavePrompted = true;
    if (tool === QUESTION_TOOL) form = undefined;
    else if (id !== undefined) askedCalls.set(id, { tool, input, agentId, session, at: Date.now() });
    return verdict;
  });

  on("tool.run", { tool: /^(?!Web(?:Fetch|Search)$)/ }, ($, e, next) => {
    quietly(settle($, e.tool_use_id));
    return next(e);
  });

  // Any other result is that of a call which `tool.run` has settled.
  on("session.append", { door: "tool-result", message: { content: { is_error: true } } }, ($, e, next) => {
    settleResults($, e.message.content);
    return next(e);
  });

  on("session.append", { door: "tool-result", origin: { tool: WEB_TOOL } }, ($, e, next) => {
    settleResults($, e.message.content);
    return next(e);
  });

  on("classic.Elicitation", ($, e, next) => {
    form = { name: e.mcp_server_name, message: e.message, isForm: true };
    quietly(listDialog($));
    return next(e);
  });

  on("classic.Notification", { notification_type: "permission_prompt" }, ($, e, next) => {
    if (waitingFor === undefined) request = { name: "request", message: e.message };
    quietly(listDialog($));
    return next(e);
  });

  on("session.state", ($, e, next) => {
    const hasStoppedWaiting = waitingFor !== undefined && e.waitingFor === undefined;
    waitingFor = e.waitingFor;
    if (waitingFor !== undefined && waitingFor !== "dialog open") mayHavePrompted = isInteractive;
    // A refusal's result comes before this event, so a web tool that has none was allowed.
    if (hasStoppedWaiting) for (const [id, { tool }] of askedCalls) if (WEB_TOOL.test(tool)) quietly(settle($, id));
    quietly(listDialog($));
    return next(e);
  });

  on("turn.complete", ($, e, next) => {
    for (const [id, { agentId }] of askedCalls) if (agentId === e.agentId) quietly(settle($, id, ""));
    if (!isInteractive || e.agentId !== undefined) return next(e);
    if (mayHavePrompted)
      quietly(tell($, { hook_event_name: "AskSidecarTurnEnded", at: Date.now(), session_id: session }));
    mayHavePrompted = false;
    if (e.reason === "answer" && e.answer !== "") quietly(awaitReply($, e.answer, session));
    return next(e);
  });

  on("session.end", async ($, e, next) => {
    // If Claude is quitting, the process that holds a wait notices that by itself.
    if (["clear", "resume", "unload"].includes(e.reason)) {
      waitingFor = undefined;
      moveOn($);
    }
    if (e.reason === "unload") await $.env.set("ASK_SIDECAR_CLAUDE_MOD", undefined);
    return next(e);
  });
}

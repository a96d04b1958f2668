// dist/claude-mod.js, which runs inside Claude Code, without Node.js. It does the two things that a hook can't: it sees
// that a permission prompt has closed, and it sends a message as the user's own. All else is left to `hook claude`.
// Claude reads this code before it runs it, so each call on `$` and each variable's name must be spelled out, and
// `$` may be passed only to a function declaration.
import { type ModEvent, QUESTION_TOOL } from "./claude-events.ts";
import type { ModApi, On } from "./mod-api.ts";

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

/** Claude shows the person each failure of a mod, and works as well without this one. */
const quietly = (work: Promise<unknown>): void => void work.catch(() => {});

function tell($: ModApi, event: ModEvent): Promise<unknown> {
  return $.process.run(HOOK_COMMAND, { stdin: JSON.stringify(event) });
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

async function withdrawReply($: ModApi): Promise<void> {
  if (!awaited) return;
  const { session } = awaited;
  awaited = undefined;
  await tell($, { hook_event_name: "AskSidecarReplyWithdrawn", at: Date.now(), session_id: session });
}

async function awaitReply($: ModApi, message: string, session: string): Promise<void> {
  quietly(withdrawReply($));
  const [turn, at] = [{ session }, Date.now()];
  awaited = turn;
  const event: ModEvent = {
    hook_event_name: "AskSidecarReply",
    at,
    session_id: session,
    last_assistant_message: message,
    cwd: await $.session.cwd(),
    transcript_path: (await $.session.info()).transcriptPath,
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
  // Claude refuses a text that starts with a slash, and a hook may drop any. The question then still waits.
  const submitted = await $.prompt.submit({ text, asUser: true }).catch(() => undefined);
  if (submitted?.text === undefined) awaited ??= turn;
  else await tell($, { hook_event_name: "AskSidecarReplyTaken", at: Date.now(), session_id: session });
}

export function register(on: On): void {
  let session = "";

  on("session.start", async ($, e, next) => {
    isInteractive = e.isInteractive;
    session = await $.session.id();
    if (isInteractive) await $.env.set("ASK_SIDECAR_CLAUDE_MOD", session);
    return next(e);
  });

  on("turn.start", async ($, e, next) => {
    if (!isInteractive || e.agentId !== undefined) return next(e);
    quietly(withdrawReply($));
    // `/clear` and `/resume` change the session, and start no mod anew.
    session = await $.session.id();
    await $.env.set("ASK_SIDECAR_CLAUDE_MOD", session);
    return next(e);
  });

  on("prompt.submit", ($, e, next) => {
    quietly(withdrawReply($));
    return next(e);
  });

  on("tool.check", async (_, e, next) => {
    const verdict = await next(e);
    const { tool, input, agentId, tool_use_id: id } = e;
    if (isInteractive && verdict.decision === "ask" && id !== undefined && tool !== QUESTION_TOOL)
      askedCalls.set(id, { tool, input, agentId, session, at: Date.now() });
    return verdict;
  });

  on("tool.run", { tool: /^(?!Web(?:Fetch|Search)$)/ }, ($, e, next) => {
    quietly(settle($, e.tool_use_id));
    return next(e);
  });

  on("session.append", { door: "tool-result" }, ($, e, next) => {
    for (const { tool_use_id: id, is_error: isError, content } of e.message.content)
      if (id !== undefined) quietly(settle($, id, isError ? String(content) : undefined));
    return next(e);
  });

  let wasWaiting = false;
  on("session.state", ($, e, next) => {
    const hasStoppedWaiting = wasWaiting && e.status !== "waiting";
    wasWaiting = e.status === "waiting";
    // A refusal's result comes before this event, so a web tool that has none was allowed.
    if (hasStoppedWaiting) for (const [id, { tool }] of askedCalls) if (WEB_TOOL.test(tool)) quietly(settle($, id));
    return next(e);
  });

  on("turn.complete", ($, e, next) => {
    for (const [id, { agentId }] of askedCalls) if (agentId === e.agentId) quietly(settle($, id, ""));
    if (isInteractive && e.agentId === undefined && e.reason === "answer" && e.answer !== "")
      quietly(awaitReply($, e.answer, session));
    return next(e);
  });

  on("session.end", async ($, e, next) => {
    // If Claude is quitting, the process that holds the reply notices that by itself.
    if (["clear", "resume", "unload"].includes(e.reason)) quietly(withdrawReply($));
    if (e.reason === "unload") await $.env.set("ASK_SIDECAR_CLAUDE_MOD", undefined);
    return next(e);
  });
}

// All that runs inside opencode. It starts a hook for each wait, tells the hook of events, and makes the hook's calls.
// It also tells our MCP server which session has called it.
// opencode shows what a plugin throws or prints, so every callback is guarded and nothing is logged.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import type { Writable } from "node:stream";
import { createEffect, createRoot } from "solid-js";
import type { AskingSession } from "../asking-session.ts";
import { offerSession } from "./call-sockets.ts";
import {
  type ClientCall,
  type ClientResult,
  type HookStart,
  MESSAGES_VERSION,
  type Occasion,
  type OpencodeEvent,
  type PendingRequest,
  type PluginMessage,
  SESSION_LEFT,
} from "./plugin-messages.ts";
import { lastMessageIn, type SessionInfo, type SessionMessage, titleOf } from "./sdk-data.ts";

type ClientMethod = (parameters: object) => Promise<{ data?: unknown; response: Response }>;

/** What we use of `TuiPluginApi`, from the package `@opencode-ai/plugin`. */
interface PluginApi {
  client: Record<string, Record<string, ClientMethod>>;
  event: { on(type: string, handle: (event: OpencodeEvent) => void): void };
  lifecycle: { onDispose(dispose: () => void): void };
  route: { current: { name: string; params?: { sessionID?: string } } };
  state: {
    session: Record<"permission" | "question", (sessionID: string) => PendingRequest[]> & {
      get(sessionID: string): SessionInfo | undefined;
      messages(sessionID: string): SessionMessage["info"][];
    };
    part(messageID: string): SessionMessage["parts"];
  };
}

const FORWARDED_EVENTS = [
  "permission.replied",
  "question.replied",
  "question.rejected",
  "session.status",
  "session.updated",
  "session.deleted",
  "session.error",
  "server.instance.disposed",
];

/** opencode names an MCP tool after its server, which the user may have named. */
const OUR_TOOL = /_ask_user$/;

const ignore = (): void => {};
const send = (stdin: Writable, message: HookStart | PluginMessage): void =>
  void stdin.write(`${JSON.stringify(message)}\n`);

async function resultOf({ client }: PluginApi, line: string): Promise<ClientResult> {
  const { group, method, parameters }: ClientCall = JSON.parse(line);
  const { data, response } = (await client[group]?.[method]?.(parameters)) ?? {};
  return { isOk: response?.ok ?? false, status: response?.status, data };
}

/** A subagent's call has its own last message, and the id and title of the session that the person started. */
function askingSession(api: PluginApi, id: string): AskingSession {
  const { session, part } = api.state;
  const lastMessage = lastMessageIn(session.messages(id).map((info) => ({ info, parts: part(info.id) })));
  const info = session.get(id);
  const root = info?.parentID ? askingSession(api, info.parentID) : { id, title: info && titleOf(info) };
  return { ...root, ...(lastMessage && { lastMessage }) };
}

async function tui(api: PluginApi, options?: { command?: string[] }): Promise<void> {
  const [command = "", ...args] = options?.command ?? [];
  /** The stdin of each running hook, and its session. */
  const hooks = new Map<Writable, string | undefined>();
  /** A server may have other clients, such as `opencode run --attach`. Only these sessions are this terminal's. */
  const shown = new Set<string>();
  const busy = new Set<string>();
  const askers = new Set<string>();
  const started = new Set<string>();
  /** For each running call of our MCP tool, the function that closes its socket. */
  const offers = new Map<string, () => void>();
  let hasFailed = false;

  function startHook(occasion: Occasion): void {
    // In a process group of its own, the hook outlives a closed terminal for long enough to withdraw its wait.
    const child = spawn(command, args, { stdio: ["pipe", "pipe", "ignore"], detached: true, windowsHide: true });
    child.on("error", ignore).unref();
    const { stdin, stdout } = child;
    hooks.set(stdin, occasion.sessionID);
    stdin.on("error", ignore);
    createInterface({ input: stdout })
      .on("error", ignore)
      .on("close", () => hooks.delete(stdin))
      .on("line", (line) => {
        resultOf(api, line)
          .catch(() => ({ isOk: false }))
          .then((result) => send(stdin, { result }))
          .catch(ignore);
      });
    send(stdin, { version: MESSAGES_VERSION, pid: process.pid, occasion });
  }

  function guarded(run: () => void): void {
    try {
      run();
    } catch {
      if (hasFailed) return;
      hasFailed = true;
      guarded(() => startHook({ kind: "pluginFailed" }));
    }
  }

  function forward(event: OpencodeEvent): void {
    const about = event.properties.sessionID;
    for (const [stdin, sessionID] of hooks) if (!about || about === sessionID) send(stdin, { event });
  }

  const isShown = (sessionID: string | undefined): boolean =>
    sessionID !== undefined && (shown.has(sessionID) || isShown(api.state.session.get(sessionID)?.parentID));

  /** The terminal's state has only the requests that wait for the person, and none that its auto mode grants. */
  function startForRequests(): void {
    for (const sessionID of [...askers].filter(isShown)) {
      askers.delete(sessionID);
      for (const kind of ["permission", "question"] as const) {
        for (const request of api.state.session[kind](sessionID)) {
          if (!started.has(request.id)) startHook({ kind, sessionID, request });
          started.add(request.id);
        }
      }
    }
  }

  function onAsked({ properties: { sessionID = "" } }: OpencodeEvent): void {
    askers.add(sessionID);
    startForRequests();
  }

  function onStatus({ properties: { sessionID = "", status } }: OpencodeEvent): void {
    if (status?.type !== "idle") busy.add(sessionID);
    else if (busy.delete(sessionID) && shown.has(sessionID)) startHook({ kind: "turnEnded", sessionID });
  }

  function onPart({ properties: { part } }: OpencodeEvent): void {
    if (!part?.tool?.match(OUR_TOOL)) return;
    const { id, sessionID, state } = part;
    if (state?.status !== "running") {
      offers.get(id)?.();
      offers.delete(id);
    } else if (!offers.has(id)) offers.set(id, offerSession(id, state.input, askingSession(api, sessionID)));
  }

  let current: string | undefined;
  function onRoute(): void {
    const { name, params } = api.route.current;
    if (name === "home" && current) forward({ type: SESSION_LEFT, properties: { sessionID: current } });
    current = name === "session" ? params?.sessionID : undefined;
    if (current) shown.add(current);
    // Later, so that Solid does not run this effect again whenever a request changes.
    queueMicrotask(() => guarded(startForRequests));
  }

  guarded(() => {
    const on = (type: string, handle: (event: OpencodeEvent) => void): void =>
      api.event.on(type, (event) => guarded(() => handle(event)));
    for (const type of FORWARDED_EVENTS) on(type, forward);
    on("permission.asked", onAsked);
    on("question.asked", onAsked);
    on("session.status", onStatus);
    on("message.part.updated", onPart);
    createRoot((dispose) => {
      api.lifecycle.onDispose(dispose);
      createEffect(() => guarded(onRoute));
    });
    api.lifecycle.onDispose(() => {
      for (const stdin of hooks.keys()) guarded(() => stdin.end());
      for (const close of offers.values()) guarded(close);
    });
  });
}

export default { id: "ask-sidecar", tui };

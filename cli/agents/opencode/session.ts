// One of opencode's sessions, read and answered through the plugin.
import { setTimeout as sleep } from "node:timers/promises";
import type { PluginLink } from "./plugin-link.ts";
import type { ClientResult, OpencodeEvent, PendingRequest } from "./plugin-messages.ts";
import { type AssistantMessage, type SessionInfo, type SessionMessage, type ToolPart, turnsBusy } from "./sdk-data.ts";

/** Each step of a turn is a message. Text that lies further back is no longer about the wait. */
const RECENT_MESSAGES = 8;
const FIND_CALL = { tries: 40, pauseMs: 50 };

export interface AskingCall {
  part: ToolPart;
  message: AssistantMessage;
}

/** Its message is in our own words, so `doctor` may show it. */
export class CallFailed extends Error {}

function dataOf<T>(name: string, { isOk, status, data }: ClientResult): T {
  if (!isOk) throw new CallFailed(`Its call ${name} failed${status ? ` with status ${status}` : ""}.`);
  return data as T;
}

export class OpencodeSession {
  readonly #link: PluginLink;
  readonly info: SessionInfo;

  static async open(link: PluginLink, sessionID: string): Promise<OpencodeSession> {
    return new OpencodeSession(link, dataOf("session.get", await link.call("session.get", { sessionID })));
  }

  constructor(link: PluginLink, info: SessionInfo) {
    this.#link = link;
    this.info = info;
  }

  /** The session that the person started. It is this one, unless this one is a subagent's. */
  async root(): Promise<OpencodeSession> {
    return this.info.parentID ? (await OpencodeSession.open(this.#link, this.info.parentID)).root() : this;
  }

  /** A server keeps the requests of each folder apart. */
  call(name: `${string}.${string}`, parameters: object = {}): Promise<ClientResult> {
    const { id: sessionID, directory, workspaceID: workspace } = this.info;
    return this.#link.call(name, { sessionID, directory, workspace, ...parameters });
  }

  async messages(limit = RECENT_MESSAGES): Promise<SessionMessage[]> {
    return dataOf("session.messages", await this.call("session.messages", { limit }));
  }

  /** The tool call that made a request. opencode may store its input a moment after the tool has asked. */
  async callOf({ tool }: PendingRequest): Promise<AskingCall | undefined> {
    for (let tried = 0; tool && tried < FIND_CALL.tries; tried++) {
      const result = await this.call("session.message", { messageID: tool.messageID });
      const message = dataOf<AssistantMessage>("session.message", result);
      const part = message.parts.findLast((it): it is ToolPart => it.type === "tool" && it.callID === tool.callID);
      if (part && part.state.status !== "pending") return { part, message };
      await sleep(FIND_CALL.pauseMs);
    }
    return undefined;
  }

  /** Resolves with nothing if opencode quits first. */
  nextEvent(fits: (event: OpencodeEvent) => boolean): Promise<OpencodeEvent | undefined> {
    return new Promise((resolve) => this.#link.onNext(fits, resolve));
  }

  /** Sends the person's message, and resolves with whether it began a turn. Without `agent`, Plan would become Build. */
  async prompt(text: string, { info: { agent, providerID, modelID, variant } }: AssistantMessage): Promise<boolean> {
    const fails = ({ type, properties }: OpencodeEvent): boolean =>
      type === "session.error" && properties.sessionID === this.info.id;
    const outcome = this.nextEvent((event) => turnsBusy(event) || fails(event));
    const message = { agent, model: { providerID, modelID }, variant, parts: [{ type: "text", text }] };
    const { isOk } = await this.call("session.promptAsync", message);
    return isOk && (await outcome)?.type === "session.status";
  }
}

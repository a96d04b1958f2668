// A connection to Codex's daemon: JSON-RPC without its `jsonrpc` field, in a WebSocket over a Unix socket.
// vscode-jsonrpc would send an error for a request that has no handler, and Codex takes an error for the user's No.
import { once } from "node:events";
import { connect } from "node:net";
import { WebSocket } from "ws";
import { VERSION } from "../../../protocol/constants.ts";
import { fieldsIn, isRecord } from "../../../protocol/plain-data.ts";
import { CLIENT } from "../../own-sidecar.ts";
import { daemonSocketPath } from "./paths.ts";

export type DaemonFields = Record<string, unknown>;

/** A notification, or with an `id`, a request. Every client that follows a thread gets its requests. */
export interface DaemonMessage {
  method: string;
  params: DaemonFields;
  id: unknown;
}

/** These stream a turn's text and output, which we never read. */
const UNWANTED = [
  "item/agentMessage/delta",
  "item/plan/delta",
  "item/reasoning/summaryTextDelta",
  "item/reasoning/textDelta",
  "item/commandExecution/outputDelta",
  "turn/diff/updated",
];

export class Daemon {
  readonly closed: Promise<void>;
  readonly #socket = new WebSocket("ws://localhost/", {
    createConnection: () => connect(daemonSocketPath()),
    perMessageDeflate: false,
  });
  readonly #replies = new Map<unknown, (reply: DaemonFields) => void>();
  #lastId = 0;

  constructor(listener: (message: DaemonMessage) => void = () => {}) {
    // An error is always followed by the close.
    this.closed = new Promise((resolve) => this.#socket.on("error", () => {}).on("close", () => resolve()));
    this.#socket.on("close", () => {
      for (const settle of this.#replies.values()) settle({});
    });
    this.#socket.on("message", (data) => {
      const { method, params, id, ...reply } = fieldsIn(JSON.parse(String(data)));
      if (typeof method === "string") listener({ method, params: fieldsIn(params), id });
      else this.#replies.get(id)?.(reply);
    });
  }

  get isOpen(): boolean {
    return this.#socket.readyState === WebSocket.OPEN;
  }

  /** Without `experimentalApi`, an approval comes without its choices and its further permissions. */
  async greet(): Promise<void> {
    await once(this.#socket, "open");
    const capabilities = { experimentalApi: true, optOutNotificationMethods: UNWANTED };
    await this.request("initialize", { clientInfo: { name: CLIENT, version: VERSION }, capabilities });
    this.#send({ method: "initialized" });
  }

  async request(method: string, params: object): Promise<DaemonFields> {
    const id = ++this.#lastId;
    const { result } = await new Promise<DaemonFields>((resolve) => {
      if (!this.isOpen) return resolve({});
      this.#replies.set(id, resolve);
      this.#send({ id, method, params });
    });
    this.#replies.delete(id);
    if (!isRecord(result)) throw new DaemonRefusal(`Its daemon refused ${method}.`);
    return result;
  }

  respond(id: unknown, result: object): void {
    this.#send({ id, result });
  }

  close(): void {
    this.#socket.terminate();
  }

  #send(message: object): void {
    this.#socket.send(JSON.stringify(message));
  }
}

/** Its message is in our own words, since the daemon's may quote a command. */
export class DaemonRefusal extends Error {}

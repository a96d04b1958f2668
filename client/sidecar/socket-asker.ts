import { existsSync } from "node:fs";
import { createConnection } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { hasSecret } from "../../protocol/call/queries.ts";
import { readCall } from "../../protocol/call/read-call.ts";
import { cleanLine, clip } from "../../protocol/clean-text.ts";
import { FEATURES, HOST_RESTART_MS, PROTOCOL_VERSION, RETRY_MS, VERSION } from "../../protocol/constants.ts";
import type { AskResult } from "../../protocol/schemas/details.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import { loadSharedSettings } from "../../protocol/settings/shared.ts";
import { type Connection, connect } from "../../protocol/wire/connection.ts";
import {
  Disconnected,
  isFailure,
  isNobodyListening,
  messageOf,
  nobodyAnswered,
  unfitForSecret,
  unreachable,
} from "../../protocol/wire/errors.ts";
import { inboxPath, privacyFault } from "../../protocol/wire/socket-paths.ts";
import { type Asker, askWithKey } from "./asker.ts";

const RETRY_PAUSE_MS = 50;
const HANDSHAKE_MS = 5000;
const CAUSE_CHARACTERS = 300;
const RESTART = "Restart the program that listens there.";
const UPDATE = "Install the same release of pi-ask-sidecar at both ends, and restart them.";

/** What an asker finds at a socket. */
export type Presence =
  | { kind: "listening"; auto: boolean; features: string[] }
  | { kind: "absent" }
  /** `fault` gives the cause and the fix. A sidecar that is being replaced has one that `mayPass`. */
  | { kind: "faulty"; fault: string; mayPass?: boolean };

type Opened =
  | Exclude<Presence, { kind: "listening" }>
  | { kind: "listening"; auto: boolean; features: string[]; mayRestart?: boolean; connection: Connection };

/** The other end's words, fit to stand in brackets. */
const quoted = (text: string): string => clip(cleanLine(text), CAUSE_CHARACTERS).replace(/\.$/, "");

/** Asks through another host's sidecar. It connects for each need, so it holds nothing open in between. */
export class SocketAsker implements Asker {
  /** Changes when a question moves to the inbox. */
  path: string;
  readonly #client: string;

  constructor(path: string, client: string) {
    this.path = path;
    this.#client = client;
  }

  async inspect(): Promise<Presence> {
    const opened = await this.#open();
    if (opened.kind !== "listening") return opened;
    opened.connection.close();
    return { kind: "listening", auto: opened.auto, features: opened.features };
  }

  /** The sidecar's mode, or undefined when none can be asked. `inspect` tells why. */
  async probe(): Promise<{ auto: boolean } | undefined> {
    const presence = await this.inspect();
    return presence.kind === "listening" ? { auto: presence.auto } : undefined;
  }

  /** If the screen there goes away, the question moves to a running inbox. Its key brings the drafts along. */
  ask(params: Params<"ask">, signal?: AbortSignal): Promise<AskResult> {
    return askWithKey(this, params, signal, async (keyed) => {
      const attempt = { ...keyed };
      try {
        return await this.#askHere(attempt, signal);
      } catch (error) {
        if (!isFailure(error, "nobodyToAsk") || signal?.aborted || !(await this.#moveToInbox())) throw error;
        return this.#askHere(attempt, signal);
      }
    });
  }

  async acknowledge(params: Params<"ask/ack">): Promise<void> {
    const opened = await this.#open();
    if (opened.kind !== "listening") return;
    await opened.connection.request("ask/ack", params).catch(() => {});
    opened.connection.close();
  }

  async #askHere(attempt: Params<"ask">, signal: AbortSignal | undefined): Promise<AskResult> {
    let deadline = Date.now() + RETRY_MS;
    let opened: Opened | undefined;
    while (Date.now() < deadline && !signal?.aborted) {
      opened = await this.#open();
      if (opened.kind === "faulty" && !opened.mayPass) break;
      if (opened.kind === "listening") {
        try {
          if (!opened.features.includes(FEATURES.secrets)) this.#refuseSecrets(attempt.arguments);
          return await opened.connection.request("ask", attempt, signal);
        } catch (error) {
          if (!(error instanceof Disconnected)) throw error;
          deadline = Date.now() + (opened.mayRestart ? HOST_RESTART_MS : RETRY_MS);
          attempt.reopen = undefined;
        } finally {
          opened.connection.close();
        }
      }
      await sleep(RETRY_PAUSE_MS);
    }
    throw opened?.kind === "faulty" ? unreachable(opened.fault) : nobodyAnswered();
  }

  async #moveToInbox(): Promise<boolean> {
    const inbox = new SocketAsker(inboxPath(), this.#client);
    if (this.path === inbox.path || !loadSharedSettings().settings.share || !(await inbox.probe())) return false;
    this.path = inbox.path;
    return true;
  }

  async #open(): Promise<Opened> {
    const { path } = this;
    const refused = privacyFault(path);
    if (refused) {
      return existsSync(path) ? { kind: "faulty", fault: `${path} is refused: ${refused}.` } : { kind: "absent" };
    }
    const socket = createConnection(path);
    let cause: unknown;
    socket.once("error", (error) => {
      cause ??= error;
    });
    const connection = connect({ input: socket, output: socket }, {});
    void connection.closed.then(() => socket.destroy());
    const silent = setTimeout(() => {
      cause ??= `It sent no reply in ${HANDSHAKE_MS / 1000} s.`;
      connection.close();
    }, HANDSHAKE_MS);
    try {
      const {
        auto,
        features = [],
        mayRestart,
        protocolVersion,
        server,
      } = await connection.request("initialize", {
        protocolVersion: PROTOCOL_VERSION,
        client: { name: this.#client },
        presents: "nothing",
      });
      if (protocolVersion === PROTOCOL_VERSION) return { kind: "listening", auto, features, mayRestart, connection };
      connection.close();
      return this.#mismatch(`It is ${server.version}, with protocol version ${protocolVersion}.`);
    } catch (error) {
      connection.close();
      if (isNobodyListening(cause)) return { kind: "absent" };
      if (isFailure(error, "unsupportedVersion")) return this.#mismatch(`It says: ${messageOf(error)}`);
      const fault = `The sidecar at ${path} did not accept a connection (${quoted(messageOf(cause ?? error))}). ${RESTART}`;
      return { kind: "faulty", fault, mayPass: error instanceof Disconnected };
    } finally {
      clearTimeout(silent);
    }
  }

  /** An older sidecar ignores `secret`. The error does not advise plain text, which is no place for one either. */
  #refuseSecrets(raw: unknown): void {
    const reading = readCall(raw);
    if (reading.kind !== "call" || !hasSecret(reading.call)) return;
    const cause = `the sidecar at ${this.path} is of an older release, which would show and store the secret`;
    throw unfitForSecret(cause, UPDATE);
  }

  #mismatch(theirs: string): Opened {
    const ours = `version ${PROTOCOL_VERSION}, which this asker (${VERSION}) speaks`;
    return {
      kind: "faulty",
      fault: `The sidecar at ${this.path} does not speak protocol ${ours} (${quoted(theirs)}). ${UPDATE}`,
    };
  }
}

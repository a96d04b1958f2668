import { setTimeout as sleep } from "node:timers/promises";
import { mayStartInBackground } from "../../protocol/background/processes.ts";
import { isBuildServer } from "../../protocol/background/service-state.ts";
import { RETRY_MS } from "../../protocol/constants.ts";
import { isFinal } from "../../protocol/result/result.ts";
import type { AskResult } from "../../protocol/schemas/details.ts";
import type { Params, Result } from "../../protocol/schemas/methods.ts";
import { loadSharedSettings } from "../../protocol/settings/shared.ts";
import type { Connection } from "../../protocol/wire/connection.ts";
import {
  Disconnected,
  isFailure,
  isKeyTaken,
  messageOf,
  nobodyAnswered,
  unreachable,
} from "../../protocol/wire/errors.ts";
import { inboxPath } from "../../protocol/wire/socket-paths.ts";
import { type Asker, askWithKey } from "./asker.ts";
import { type Greeted, greet, inspect } from "./greeting.ts";
import { Nobody } from "./nobody.ts";
import { audienceAt, findShared, reachShared, type Starter } from "./shared-process.ts";

const RETRY_PAUSE_MS = 50;
/** An ask gives up after this many sidecars have died under it, each within `HEALTHY_MS` of the one before. */
const DEATHS_IN_A_ROW = 10;
const HEALTHY_MS = 10_000;

type Keyed = Params<"ask"> & { key: string };

interface SocketAskerOptions {
  /** The path of `dist/sidecar.cjs`. Without it, this asker starts no sidecar. */
  script?: string;
  mayStartShared?: boolean;
}

/** Asks through the shared sidecar, or another host's. It is connected only while it waits or has a result to hand on. */
export class SocketAsker implements Asker {
  /** Changes when a question goes on to the shared sidecar. */
  path: string;
  readonly #client: string;
  readonly #options: SocketAskerOptions;
  /**
   * The connection that brought each result, by key. While it is open, the sidecar takes the result to be on its way.
   */
  readonly #delivering = new Map<string, Connection>();

  constructor(path: string, client: string, options: SocketAskerOptions = {}) {
    this.path = path;
    this.#client = client;
    this.#options = options;
  }

  /** The sidecar's mode, or undefined when none can be asked. */
  async probe(): Promise<{ auto: boolean } | undefined> {
    const presence = await inspect(this.path, this.#client);
    return presence.kind === "listening" ? { auto: presence.auto } : undefined;
  }

  /** If a parent goes away, the question is a new one for the shared sidecar. Its key brings the drafts along. */
  ask(params: Params<"ask">, signal?: AbortSignal): Promise<Result<"ask">> {
    return askWithKey(this, params, signal, async (keyed, withdrawn) => {
      const attempt = { ...keyed, skipsService: isBuildServer() || undefined };
      try {
        return await this.#askHere(attempt, withdrawn);
      } catch (error) {
        if (!isFailure(error, "nobodyToAsk") || withdrawn.aborted || !(await this.#goOnToShared())) throw error;
        return this.#askHere(attempt, withdrawn, true);
      }
    });
  }

  async acknowledge(params: Params<"ask/ack">): Promise<void> {
    const held = this.#delivering.get(params.key);
    this.#delivering.delete(params.key);
    const sentOn = async (connection: Connection | undefined): Promise<boolean> => {
      if (!connection) return false;
      return connection
        .request("ask/ack", params)
        .then(
          () => true,
          () => false,
        )
        .finally(connection.close);
    };
    // The timer keeps the process alive, which a held connection does not.
    const alive = setTimeout(() => {}, RETRY_MS);
    if (await sentOn(held).finally(() => clearTimeout(alive))) return;
    const greeted = await greet(this.path, this.#client);
    const { script } = this.#options;
    if ((await sentOn(greeted.kind === "listening" ? greeted.connection : undefined)) || !script) return;
    // That sidecar has gone, and the journal must not list the result as missed.
    const nobody = new Nobody({ script, client: this.#client });
    await nobody.acknowledge(params);
    await nobody.stop();
  }

  /** The result of the ask with this key has reached nobody. */
  abandon(key: string): void {
    this.#delivering.get(key)?.close();
    this.#delivering.delete(key);
  }

  async #askHere(attempt: Keyed, signal: AbortSignal, hasLeftParent = false): Promise<AskResult> {
    let deadline = Date.now() + RETRY_MS;
    let deaths = 0;
    let greeted: Greeted | undefined;
    while (Date.now() < deadline && !signal.aborted) {
      greeted = await this.#greet();
      if (greeted.kind === "faulty" && !greeted.mayPass) break;
      if (greeted.kind === "listening") {
        const askedAt = Date.now();
        try {
          return await this.#askOn(greeted, attempt, signal);
        } catch (error) {
          greeted.connection.close();
          // A parent that quits on a slow disk keeps its claim on the key until its process is gone, so the ask is
          // tried again.
          if (hasLeftParent && isKeyTaken(error)) {
            await sleep(RETRY_PAUSE_MS);
            continue;
          }
          if (!(error instanceof Disconnected)) throw error;
          deaths = Date.now() - askedAt > HEALTHY_MS ? 1 : deaths + 1;
          if (deaths >= DEATHS_IN_A_ROW)
            throw unreachable(`The sidecar died ${deaths} times in a row. Run \`ask-sidecar doctor\`.`);
          deadline = Date.now() + RETRY_MS;
          Object.assign(attempt, { reopen: undefined, accepted: greeted.audience !== undefined || undefined });
        }
      }
      await sleep(RETRY_PAUSE_MS);
    }
    throw greeted?.kind === "faulty" ? unreachable(greeted.fault) : nobodyAnswered();
  }

  async #askOn(
    { connection, stream }: Extract<Greeted, { kind: "listening" }>,
    attempt: Keyed,
    signal: AbortSignal,
  ): Promise<AskResult> {
    const result = await connection.request("ask", attempt, signal);
    if (isFinal(result.details)) this.#delivering.set(attempt.key, connection);
    else connection.close();
    stream.unref();
    return result;
  }

  async #greet(): Promise<Greeted> {
    const { script, mayStartShared = mayStartInBackground() } = this.#options;
    const greeted = await greet(this.path, this.#client);
    if (greeted.kind === "listening" || !script || !mayStartShared || this.path !== inboxPath()) return greeted;
    try {
      await reachShared({ script, client: this.#client });
    } catch (error) {
      return { kind: "faulty", fault: `The shared sidecar can't be started. ${messageOf(error)}`, mayPass: true };
    }
    return greet(this.path, this.#client);
  }

  async #goOnToShared(): Promise<boolean> {
    const [client, { script }] = [this.#client, this.#options];
    if (this.path === inboxPath() || !loadSharedSettings().settings.share) return false;
    const presence = await (script ? findShared({ script, client }) : inspect(inboxPath(), client));
    if (audienceAt(presence) === "nobody") return false;
    this.path = inboxPath();
    return true;
  }
}

/** For an asker that is known to be outside any sandbox, and so starts the shared sidecar whatever its environment. */
export const sharedAsker = ({ script, client }: Starter): SocketAsker =>
  new SocketAsker(inboxPath(), client, { script, mayStartShared: true });

import { PROTOCOL_VERSION } from "../../protocol/constants.ts";
import type { AskResult } from "../../protocol/schemas/details.ts";
import type { HostFields } from "../../protocol/schemas/host.ts";
import type { Params, Result } from "../../protocol/schemas/methods.ts";
import type { Presenter } from "../../protocol/schemas/screen.ts";
import type { Connection, Handlers } from "../../protocol/wire/connection.ts";
import { Disconnected, messageOf, nobodyAnswered } from "../../protocol/wire/errors.ts";
import { removeSocket } from "../../protocol/wire/socket-paths.ts";
import { onTraceFault, trace } from "../../protocol/wire/trace.ts";
import { cluesIn } from "../../protocol/wire/trace-fields.ts";
import { type Asker, askWithKey, type OnPending } from "./asker.ts";
import { type Serve, startInnerSidecar } from "./inner-sidecar.ts";
import { type ScreenListener, ScreenState } from "./screen-state.ts";
import { type SidecarProcess, spawnSidecar } from "./sidecar-process.ts";

const MAX_DEATHS = 3;
/** A sidecar that lived this long did not die "in a row" with the one before. */
const HEALTHY_MS = 30_000;
const HEARTBEAT_MS = 1000;

export interface SidecarOptions extends ScreenListener {
  /** The path of `dist/sidecar.cjs`. */
  script: string;
  /** With this, the sidecar runs inside the host's process, and `script` is not started. */
  serve?: Serve;
  client: string;
  presenter: Presenter;
  /** Where to listen. By default the sidecar picks a private path. */
  socket?: string;
  hello?: Pick<HostFields, "share" | "waitsForScreens" | "isHeadless">;
  /** Called for the first sidecar, and for each that replaces it. */
  started?(initialized: Result<"initialize">): void;
  /** The sidecar died and is not replaced. The next request starts another. */
  gaveUp?(): void;
  handlers?: Pick<Handlers, Exclude<keyof Handlers, "attention" | "ask/pending" | `view/${string}`>>;
}

interface Running extends SidecarProcess {
  /** Settles once its death is handled: rejects when no other is started. */
  replaced: Promise<void>;
}

class KeepsDying extends Error {}

/** Adds the advice for an asker. `start` leaves the advice out, because `doctor` itself prints the error of `start`. */
function explainToAsker(error: unknown): never {
  if (!(error instanceof KeepsDying)) throw error;
  const advice = process.versions.bun ? "" : " Run `ask-sidecar doctor`.";
  throw new Error(`The question could not be asked, and the user did not decline. ${error.message}${advice}`);
}

/** Holds back an abort until the view has reopened and replayed its keys, or what was typed meanwhile would be lost. */
async function askAgain(connection: Connection, params: Params<"ask">, signal?: AbortSignal): Promise<AskResult> {
  const delayed = new AbortController();
  const reply = connection.request("ask", params, delayed.signal);
  const replayed = connection.request("ping", {}).catch(() => {});
  const abort = (): void => void replayed.then(() => delayed.abort());
  if (signal?.aborted) abort();
  signal?.addEventListener("abort", abort);
  return reply.finally(() => signal?.removeEventListener("abort", abort));
}

/** A host's own sidecar. It is started on first use, and started again when it dies or freezes. */
export class Sidecar implements Asker {
  readonly #options: SidecarOptions;
  readonly #screen: ScreenState;
  /** By the key of each open ask that takes a late answer. */
  readonly #onPending = new Map<string, OnPending>();
  #running: Running | undefined;
  #configuration: Params<"configure"> = {};
  #socket: string | undefined;
  #listened = false;
  #deaths = 0;
  #requests = 0;
  #stopped = false;
  #heartbeat: NodeJS.Timeout | undefined;

  constructor(options: SidecarOptions) {
    this.#options = options;
    this.#socket = options.socket;
    this.#screen = new ScreenState(options, {
      progressed: () => {
        this.#deaths = 0;
      },
      warn: (message) => this.#warn(message),
    });
  }

  /** Resolves when the sidecar is ready. */
  start(): Promise<Result<"initialize">> {
    return this.#retrying((_, initialized) => Promise.resolve(initialized));
  }

  ask(params: Params<"ask">, signal?: AbortSignal, onPending?: OnPending): Promise<AskResult> {
    return askWithKey(this, params, signal, async (keyed, withdrawn) => {
      let attempt: Params<"ask"> = { ...keyed, takesLateAnswer: onPending && true };
      const tellOnce: OnPending = (result) => {
        const isNews = !attempt.pending;
        attempt = { ...attempt, pending: true, reopen: undefined };
        if (isNews) onPending?.(result);
      };
      if (onPending) this.#onPending.set(keyed.key, tellOnce);
      let attempts = 0;
      try {
        const result = await this.#retrying((connection) =>
          attempts++ === 0 ? connection.request("ask", attempt, withdrawn) : askAgain(connection, attempt, withdrawn),
        ).catch(explainToAsker);
        this.#deaths = 0;
        return result;
      } finally {
        if (this.#onPending.get(keyed.key) === tellOnce) this.#onPending.delete(keyed.key);
      }
    });
  }

  async acknowledge(params: Params<"ask/ack">): Promise<void> {
    await this.#retrying((connection) => connection.request("ask/ack", params)).catch(() => {});
  }

  listJournal(params: Params<"journal/list">): Promise<Result<"journal/list">> {
    return this.#retrying((connection) => connection.request("journal/list", params));
  }

  searchJournal(params: Params<"journal/search">): Promise<Result<"journal/search">> {
    return this.#retrying((connection) => connection.request("journal/search", params));
  }

  async dismiss(ids: string[]): Promise<void> {
    await this.#retrying((connection) => connection.request("journal/dismiss", { ids }));
  }

  /** The ping returns only after the asks that were sent before it, so the list includes those asks. */
  listWaiting(): Promise<Result<"waiting/list">> {
    return this.#retrying((connection) =>
      connection.request("ping", {}).then(() => connection.request("waiting/list", {})),
    );
  }

  /** Takes a questionnaire out of turn, and rejects if it no longer waits. With no id, puts the open one away. */
  async openWaiting(id?: string): Promise<void> {
    await this.#retrying((connection) => connection.request("waiting/open", { id }));
  }

  /** Later sidecars get this configuration too. Calling this starts no sidecar. */
  configure(params: Params<"configure">): void {
    this.#configuration = { ...this.#configuration, ...params };
    this.#running?.connection.request("configure", params).catch(() => {});
  }

  reportExplanation(params: Params<"explain/progress">): void {
    this.#running?.connection.notify("explain/progress", params);
  }

  /** For a host that shows dialogs, and so has no view to send `touch` and `collapse` through. */
  reportIntent(intent: Params<"intent">["intent"]): void {
    const id = this.#screen.showing;
    if (id !== undefined) this.#running?.connection.request("intent", { id, intent }).catch(() => {});
  }

  /** Open questionnaires are saved, and their askers told. */
  async stop(): Promise<void> {
    this.#stopped = true;
    const running = this.#running;
    if (!running) return;
    const lingering = setTimeout(running.kill, HEARTBEAT_MS, "it did not shut down");
    running.connection.request("shutdown", {}).catch(() => {});
    await running.exited;
    clearTimeout(lingering);
  }

  async #retrying<T>(attempt: (connection: Connection, initialized: Result<"initialize">) => Promise<T>): Promise<T> {
    this.#requests++;
    this.#updateHeartbeat();
    try {
      while (!this.#stopped) {
        const running = this.#running ?? this.#launch();
        try {
          return await attempt(running.connection, await running.ready);
        } catch (error) {
          if (!(error instanceof Disconnected)) throw error;
          await running.replaced;
        }
      }
      throw nobodyAnswered();
    } finally {
      this.#requests--;
      this.#updateHeartbeat();
    }
  }

  #launch(): Running {
    const { script, serve, client, presenter, handlers } = this.#options;
    if (handlers?.warning) onTraceFault((message) => this.#warn(message));
    const hello = {
      protocolVersion: PROTOCOL_VERSION,
      client: { name: client },
      socket: this.#socket,
      showing: this.#screen.showing,
      ...this.#options.hello,
      ...(this.#configuration.presenter ?? presenter),
    };
    const allHandlers: Handlers = {
      ...handlers,
      "ask/pending": ({ key, ...result }) => this.#onPending.get(key)?.(result),
      "view/open": (params) => this.#screen.open(child.connection, params),
      "view/patch": (params) => this.#screen.patch(params),
      "view/close": ({ id, ...closing }) => this.#screen.close(id, closing),
      attention: (params) => {
        this.#screen.attend(params);
        this.#updateHeartbeat();
      },
    };
    const child = serve ? startInnerSidecar(serve, hello, allHandlers) : spawnSidecar(script, hello, allHandlers);
    const bornAt = Date.now();
    // Its last frames may still be unread when it exits, and they say what is on the screen.
    const drained = child.connection.closed.then(() => {
      const { fault } = child.connection;
      if (!fault) return this.#screen.suspend();
      // One of the host's handlers failed, and would fail for a new sidecar too. The asks fail, and the screen is cleared.
      this.#clearScreen();
      if (this.#requests === 0) this.#warn(fault.message);
    });
    const replaced = Promise.all([child.exited, drained]).then(([cause]) =>
      this.#replace(cause, Date.now() - bornAt, child.connection.fault),
    );
    const running: Running = { ...child, replaced };
    this.#running = running;
    // Sent with `initialize`, so that no asker on the socket meets the defaults.
    this.configure({ auto: this.#configuration.auto, timeouts: this.#configuration.timeouts });
    child.ready.then(
      (initialized) => {
        const { socket } = initialized;
        this.#socket = socket ?? this.#socket;
        this.#listened = socket !== undefined;
        this.#options.started?.(initialized);
      },
      () => {},
    );
    replaced.catch((error) => {
      if (this.#requests === 0 && error instanceof KeepsDying) this.#warn(error.message);
    });
    return running;
  }

  #replace(cause: string, lifetime: number, fault: Error | undefined): void {
    this.#running = undefined;
    this.#deaths = lifetime > HEALTHY_MS ? 1 : this.#deaths + 1;
    // Started at once, since subagents may be waiting at its socket.
    if (!this.#stopped && this.#deaths < MAX_DEATHS) {
      this.#launch();
      return;
    }
    this.#deaths = 0;
    this.#clearScreen();
    if (this.#listened && this.#socket) removeSocket(this.#socket);
    if (this.#stopped) return;
    trace("sidecar given up");
    this.#options.gaveUp?.();
    const fix = process.versions.bun ? " Install Node.js 20 or later and run pi with it." : "";
    throw fault ?? new KeepsDying(`The sidecar died ${MAX_DEATHS} times in a row; the last time ${cause}.${fix}`);
  }

  #clearScreen(): void {
    try {
      this.#screen.clear();
    } catch (error) {
      this.#warn(`The host's attention handler threw: ${messageOf(error)}`);
    }
    this.#updateHeartbeat();
  }

  #warn(message: string): void {
    trace("warning", { clues: cluesIn(message) });
    try {
      this.#options.handlers?.warning?.({ message });
    } catch {
      console.error(`ask-sidecar: ${message}`);
    }
  }

  /** The heartbeat runs only while somebody waits. It also keeps the host's event loop alive for them. */
  #updateHeartbeat(): void {
    if (this.#requests > 0 || this.#screen.showing) {
      this.#heartbeat ??= setInterval(() => {
        this.#updateHeartbeat();
        this.#running?.checkAlive();
      }, HEARTBEAT_MS);
    } else {
      clearInterval(this.#heartbeat);
      this.#heartbeat = undefined;
    }
  }
}

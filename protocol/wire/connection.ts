import { type CancellationToken, CancellationTokenSource, ResponseError } from "vscode-jsonrpc/node";
import type { Problem } from "../schemas/call.ts";
import type { MethodName, NotificationName, Params, RequestName, Result } from "../schemas/methods.ts";
import { paramsValidators, resultValidators, type Validator } from "../validators.generated.js";
import { Disconnected, failure, isFailure, messageOf, presenterFailed, problemsError } from "./errors.ts";
import { trace } from "./trace.ts";
import { cluesIn } from "./trace-fields.ts";
import { openTransport, type ReceivedReply, resultIn, type Streams } from "./transport.ts";

/** What this end serves. A request's signal aborts when it is cancelled or the connection closes. */
export type Handlers = {
  [Method in RequestName]?: (params: Params<Method>, signal: AbortSignal) => Result<Method> | Promise<Result<Method>>;
} & { [Method in NotificationName]?: (params: Params<Method>) => void };

export interface Connection {
  /** Aborting the signal sends `$/cancelRequest`; the promise still settles with the peer's reply. */
  request<Method extends RequestName>(
    method: Method,
    params: Params<Method>,
    signal?: AbortSignal,
  ): Promise<Result<Method>>;
  notify<Method extends NotificationName>(method: Method, params: Params<Method>): void;
  /** Fails every pending request, and ends the output. */
  close(): void;
  /** Resolves with the cause, however the connection ends. */
  readonly closed: Promise<string>;
}

export interface SupervisedConnection extends Connection {
  /** The error that closed the connection, if the cause was a notification that this host could not handle. */
  readonly fault: Error | undefined;
}

/** Requests that a host may also send without an id, since it can do without their results. */
const REPLY_IS_OPTIONAL = new Set<string>(["configure", "ask/ack", "intent", "shutdown"] satisfies RequestName[]);
/** If a host fails to handle one of these, it no longer shows the question that the sidecar is waiting on. */
const DRAWS_THE_VIEW = new Set<string>(["view/open", "view/patch"] satisfies NotificationName[]);

function problemsIn(value: unknown, validate: Validator | undefined): Problem[] {
  if (!validate) return [{ path: "", message: "is not sent in this direction" }];
  if (validate(value)) return [];
  return (validate.errors ?? []).map(({ instancePath, message }) => ({
    path: instancePath.slice(1).replaceAll("/", "."),
    message,
  }));
}

/** Speaks the protocol over two streams, for either end. All that arrives is validated. */
export const connect: (streams: Streams, handlers: Handlers) => Connection = connectSupervised;

export function connectSupervised(streams: Streams, handlers: Handlers): SupervisedConnection {
  const end = handlers.initialize ? "sidecar" : "host";
  const serving = new Set<AbortController>();
  let closedBy: string | undefined;
  let fault: Error | undefined;
  let reportClosed: (cause: string) => void;
  const closed = new Promise<string>((resolve) => {
    reportClosed = resolve;
  });
  const rpc = openTransport(streams, end, close);

  function close(cause: string): void {
    if (closedBy !== undefined) return;
    closedBy = cause;
    // A fault's words may quote what was typed.
    trace("closed", { cause: fault ? "A notification failed." : cause });
    rpc.dispose();
    for (const request of serving) request.abort(new Disconnected(cause));
    streams.output.end();
    reportClosed(cause);
  }

  function handle(method: string, params: unknown, signal?: AbortSignal): unknown {
    const handler = Object.hasOwn(handlers, method) && handlers[method as MethodName];
    const isSentAsDefined = Object.hasOwn(resultValidators, method) === (signal !== undefined);
    const mayBeSentSo = isSentAsDefined || REPLY_IS_OPTIONAL.has(method);
    if (!mayBeSentSo && !signal) throw failure("invalidRequest", "It is a request: give it an `id`.");
    if (!handler || !mayBeSentSo) {
      throw failure("unknownMethod", `This connection serves no request named ${JSON.stringify(method.slice(0, 80))}.`);
    }
    const problems = problemsIn(params ?? {}, paramsValidators[method as MethodName]);
    if (problems.length > 0) throw problemsError(`The params of ${method} are not valid:`, problems);
    return (handler as (params: unknown, signal?: AbortSignal) => unknown)(params ?? {}, signal);
  }

  function notify(method: NotificationName, params: object): void {
    if (closedBy === undefined) rpc.sendNotification(method, params).catch(() => {});
  }

  /** A notification has no reply to carry its failure, so that becomes a warning, or else ends the connection. */
  function reportFailed(method: string, error: unknown, isOwnWarning: boolean): void {
    const cause =
      error instanceof ResponseError
        ? `The notification ${method} was ignored. ${error.message}`
        : `The ${end}'s ${method} handler threw: ${messageOf(error)}`;
    trace("notification failed", { method, clues: cluesIn(`${cause} ${error instanceof Error && error.name}`) });
    if (end === "sidecar") {
      // An intent often crosses the closing of its view, which is nobody's fault.
      const isLate = isFailure(error, "refused") && (error as ResponseError<unknown>).data === undefined;
      if (!isLate) notify("warning", { message: cause });
    } else if (handlers.warning && !isOwnWarning && !DRAWS_THE_VIEW.has(method)) {
      take("warning", { message: cause }, true);
    } else if (closedBy === undefined) {
      fault = presenterFailed(cause);
      close(cause);
    }
  }

  function take(method: string, params: unknown, isOwnWarning = false): void {
    if (!Object.hasOwn(handlers, method) || !handlers[method as MethodName]) return;
    const failed = (error: unknown): void => reportFailed(method, error, isOwnWarning);
    try {
      const outcome = handle(method, params);
      if (outcome instanceof Promise) outcome.catch(failed);
    } catch (error) {
      failed(error);
    }
  }

  rpc.onRequest(async (method: string, params: unknown, token: CancellationToken) => {
    const request = new AbortController();
    serving.add(request);
    if (token.isCancellationRequested) request.abort();
    else token.onCancellationRequested(() => request.abort());
    try {
      return (await handle(method, params, request.signal)) ?? null;
    } catch (error) {
      throw error instanceof ResponseError ? error : failure("internal", messageOf(error));
    } finally {
      serving.delete(request);
    }
  });
  rpc.onNotification((method: string, params: unknown) => take(method, params));
  rpc.listen();

  return {
    closed,
    close: () => close("The connection was closed."),
    notify,
    get fault() {
      return fault;
    },
    async request<Method extends RequestName>(method: Method, params: Params<Method>, signal?: AbortSignal) {
      if (closedBy !== undefined) throw new Disconnected(closedBy);
      const source = new CancellationTokenSource();
      const cancel = (): void => source.cancel();
      signal?.addEventListener("abort", cancel);
      try {
        const reply = rpc.sendRequest<ReceivedReply>(method, params, source.token);
        if (signal?.aborted) cancel();
        const result = resultIn(await reply, method);
        const [problem] = problemsIn(result, resultValidators[method]);
        if (!problem) return result as Result<Method>;
        throw new Error(`The reply to ${method} is not valid: ${problem.path || "it"} ${problem.message}.`);
      } catch (error) {
        throw closedBy === undefined ? error : (fault ?? new Disconnected(closedBy));
      } finally {
        signal?.removeEventListener("abort", cancel);
      }
    },
  };
}

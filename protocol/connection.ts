import type { ValidateFunction } from "ajv";
import {
  type CancellationToken,
  CancellationTokenSource,
  createMessageConnection,
  ResponseError,
} from "vscode-jsonrpc/node";
import { Disconnected, failure, messageOf, problemsError } from "./errors.ts";
import type { Problem } from "./schemas/call.ts";
import type { MethodName, NotificationName, Params, RequestName, Result } from "./schemas/methods.ts";
import { openTransport, type Streams } from "./transport.ts";
import { paramsValidators, resultValidators } from "./validators.generated.js";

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

/** Requests that a host may also send without an id, since it can do without their results. */
const REPLY_IS_OPTIONAL = new Set<string>(["configure", "ask/ack", "intent", "shutdown"] satisfies RequestName[]);

function problemsIn(value: unknown, validate: ValidateFunction): Problem[] {
  if (validate(value)) return [];
  return (validate.errors ?? []).map(({ instancePath, message, params }) => ({
    path: instancePath.slice(1).replaceAll("/", "."),
    message: `${message}${params.allowedValues ? `: ${params.allowedValues.join(", ")}` : ""}`,
  }));
}

/** Speaks the protocol over two streams, for either end. All that arrives is validated. */
export function connect(streams: Streams, handlers: Handlers): Connection {
  const serving = new Set<AbortController>();
  let closedBy: string | undefined;
  let reportClosed: (cause: string) => void;
  const closed = new Promise<string>((resolve) => {
    reportClosed = resolve;
  });
  const { reader, writer } = openTransport(streams, close);
  const rpc = createMessageConnection(reader, writer);

  function close(cause: string): void {
    if (closedBy !== undefined) return;
    closedBy = cause;
    rpc.dispose();
    for (const request of serving) request.abort(new Disconnected(cause));
    streams.output.end();
    reportClosed(cause);
  }

  function handle(method: string, params: unknown, signal?: AbortSignal): unknown {
    const handler = Object.hasOwn(handlers, method) && handlers[method as MethodName];
    const isSentAsDefined = Object.hasOwn(resultValidators, method) === (signal !== undefined);
    if (!handler || !(isSentAsDefined || REPLY_IS_OPTIONAL.has(method))) {
      throw failure("unknownMethod", `This connection serves no request named ${JSON.stringify(method.slice(0, 80))}.`);
    }
    const problems = problemsIn(params ?? {}, paramsValidators[method as MethodName]);
    if (problems.length > 0) throw problemsError(`The params of ${method} are not valid:`, problems);
    return (handler as (params: unknown, signal?: AbortSignal) => unknown)(params ?? {}, signal);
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
  // A notification has no reply, so vscode-jsonrpc drops what this throws.
  rpc.onNotification((method: string, params: unknown) => void handle(method, params));
  rpc.listen();

  return {
    closed,
    close: () => close("The connection was closed."),
    notify(method, params) {
      if (closedBy === undefined) rpc.sendNotification(method, params).catch(() => {});
    },
    async request<Method extends RequestName>(method: Method, params: Params<Method>, signal?: AbortSignal) {
      const source = new CancellationTokenSource();
      const cancel = (): void => source.cancel();
      signal?.addEventListener("abort", cancel);
      try {
        const reply = rpc.sendRequest(method, params, source.token);
        if (signal?.aborted) cancel();
        const result = await reply;
        const [problem] = problemsIn(result, resultValidators[method]);
        if (!problem) return result as Result<Method>;
        throw new Error(`The reply to ${method} is not valid: ${problem.path || "it"} ${problem.message}.`);
      } catch (error) {
        throw closedBy === undefined ? error : new Disconnected(closedBy);
      } finally {
        signal?.removeEventListener("abort", cancel);
      }
    },
  };
}

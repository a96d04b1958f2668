// The protocol over one WebSocket, with one message in each frame.
import {
  AbstractMessageReader,
  AbstractMessageWriter,
  createMessageConnection,
  type DataCallback,
  Disposable,
  type Message,
} from "vscode-jsonrpc/browser";
import type { NotificationName, Params, RequestName, Result } from "../../protocol/schemas/methods.ts";
import { SUBPROTOCOL, TOKEN_SUBPROTOCOL_PREFIX, WEB_PATHS } from "../../protocol/web.ts";

export type Notifications = { [Method in NotificationName]?: (params: Params<Method>) => void };

export interface PageSocket {
  /** Rejects when the socket closes first. */
  request<Method extends RequestName>(method: Method, params: Params<Method>): Promise<Result<Method>>;
  notify<Method extends NotificationName>(method: Method, params: Params<Method>): void;
  /** Whether the socket ever opened. It does not if the server is down, or a proxy blocks it. */
  hasOpened(): boolean;
  /** Abandons the socket at once, since a dead network never completes a close. */
  close(): void;
  /** Resolves with the server's close code, if it gave one. */
  closed: Promise<number | undefined>;
}

export function openSocket(token: string, notifications: Notifications): PageSocket {
  const address = new URL(WEB_PATHS.socket, location.href);
  address.protocol = address.protocol.replace("http", "ws");
  const socket = new WebSocket(address, [SUBPROTOCOL, TOKEN_SUBPROTOCOL_PREFIX + token]);
  let hasOpened = false;
  const opened = new Promise((resolve) => socket.addEventListener("open", resolve)).then(() => {
    hasOpened = true;
  });

  class Reader extends AbstractMessageReader {
    listen(callback: DataCallback): Disposable {
      socket.onmessage = ({ data }: MessageEvent<string>) => callback(JSON.parse(data));
      return Disposable.create(() => {
        socket.onmessage = null;
      });
    }
  }

  class Writer extends AbstractMessageWriter {
    async write(message: Message): Promise<void> {
      void opened.then(() => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message)));
    }
    end(): void {}
  }

  const rpc = createMessageConnection(new Reader(), new Writer());
  rpc.onNotification((method: string, params: unknown) => {
    (notifications[method as NotificationName] as ((params: unknown) => void) | undefined)?.(params);
  });
  rpc.listen();

  let isClosed = false;
  let close = (_code?: number): void => {};
  const closed = new Promise<number | undefined>((resolve) => {
    close = (code) => {
      isClosed = true;
      rpc.dispose();
      socket.close();
      resolve(code);
    };
  });
  socket.addEventListener("close", ({ code }) => close(code));
  return {
    request: async (method, params) => rpc.sendRequest(method, params),
    notify: (method, params) => void (isClosed || rpc.sendNotification(method, params)),
    hasOpened: () => hasOpened,
    close: () => close(),
    closed,
  };
}

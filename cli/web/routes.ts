// Every request that the server takes, and what each must show first.
import type { IncomingMessage, Server } from "node:http";
import type { Duplex } from "node:stream";
import { type ServerOptions, WebSocketServer } from "ws";
import { LIMITS } from "../../protocol/constants.ts";
import { fieldsIn, stringIn } from "../../protocol/plain-data.ts";
import { CLOSE_CODES, SUBPROTOCOL, TOKEN_SUBPROTOCOL_PREFIX, WEB_PATHS } from "../../protocol/web.ts";
import { complain } from "../exit.ts";
import type { PageAddress } from "./address.ts";
import { AnonymousConnections } from "./anonymous-connections.ts";
import { deviceName } from "./device-name.ts";
import type { Device, Devices } from "./devices.ts";
import { WEB_LIMITS } from "./limits.ts";
import type { Pages } from "./pages.ts";
import { pushAddressIn } from "./push/subscription.ts";
import type { WebPushes } from "./push/web-pushes.ts";
import {
  failedReply,
  HttpError,
  type HttpReply,
  jsonReply,
  ProxyFault,
  readBody,
  refuseUpgrade,
  sendReply,
} from "./replies.ts";
import { staticFiles } from "./static-files.ts";
import { UploadReceiver } from "./uploads.ts";

/** How long to wait for a browser to confirm a close. A sleeping phone never confirms it. */
const CLOSING_MS = 1000;
const CLOSE_FRAME_BYTES = 125;

interface Served {
  address: PageAddress;
  devices: Devices;
  pages: Pages;
  /** The demo has none. */
  pushes: WebPushes | undefined;
  /** Resolves with a token. */
  pair(code: string, name: string): Promise<string>;
}

type Respond = (request: IncomingMessage, query: URLSearchParams) => HttpReply | Promise<HttpReply>;

const notFound = (): HttpError =>
  new HttpError(404, "Nothing is served here. Open the link that `ask-sidecar web` prints.");

const NO_WEBSOCKETS =
  "The server is up, but a proxy in front of it passes no WebSockets. " +
  "Have the proxy pass them on, with their `Upgrade` and `Connection` headers.";

function socketServer(maxPayload: number): WebSocketServer {
  // @types/ws lacks `closeTimeout`.
  const options: ServerOptions & { closeTimeout: number } = {
    noServer: true,
    clientTracking: false,
    maxPayload,
    closeTimeout: CLOSING_MS,
    // By default it would pick the first, which may be the token.
    handleProtocols: (offered) => offered.has(SUBPROTOCOL) && SUBPROTOCOL,
  };
  return new WebSocketServer(options).on("wsClientError", ({ message }, socket) =>
    refuseUpgrade(socket, failedReply(new HttpError(400, `${message}. Check that your proxy passes WebSockets on.`))),
  );
}

/** What a request's JSON must hold. `read` gives nothing for any other JSON. */
interface Body<Value> {
  maxBytes: number;
  read(sent: unknown): Value | undefined;
  fault: string;
}

const CODE: Body<string> = {
  maxBytes: WEB_LIMITS.pairingBytes,
  read: (sent) => stringIn(fieldsIn(sent).code),
  fault: "That is no pairing code. Open the whole link that `ask-sidecar web` prints.",
};

const SUBSCRIPTION = {
  maxBytes: WEB_LIMITS.subscriptionBytes,
  read: pushAddressIn,
  fault: "That is no push subscription: it needs an `endpoint`, and `keys` with `p256dh` and `auth`.",
};

async function valueIn<Value>(request: IncomingMessage, { maxBytes, read, fault }: Body<Value>): Promise<Value> {
  const body = await readBody(request, maxBytes);
  try {
    const value = read(JSON.parse(`${body}`));
    if (value !== undefined) return value;
  } catch {
    // Refused below.
  }
  throw new HttpError(body ? 400 : 413, fault);
}

const nameOf = ({ headers }: IncomingMessage): string => deviceName(headers["user-agent"]);

function offeredToken({ headers }: IncomingMessage): string {
  const offered = (headers["sec-websocket-protocol"] ?? "").split(",").map((each) => each.trim());
  return (
    offered.find((each) => each.startsWith(TOKEN_SUBPROTOCOL_PREFIX))?.slice(TOKEN_SUBPROTOCOL_PREFIX.length) ?? ""
  );
}

export function serveRoutes(server: Server, { address, devices, pages, pushes, pair }: Served): void {
  const anonymous = new AnonymousConnections();
  const uploads = new UploadReceiver(pages);
  const sockets = { paired: socketServer(LIMITS.frameBytes), unpaired: socketServer(CLOSE_FRAME_BYTES) };

  function senderOf(request: IncomingMessage): Device {
    const token = /^Bearer (\S+)$/i.exec(request.headers.authorization ?? "")?.[1] ?? "";
    const device = devices.recognize(token, nameOf(request));
    if (device) return device;
    throw new HttpError(401, "This browser is not paired. Run `ask-sidecar web`, and open the link that it prints.");
  }

  const routes = new Map<string, Respond>();
  for (const [path, file] of staticFiles()) routes.set(`GET ${path}`, ({ headers }) => file(headers));
  routes.set(`POST ${WEB_PATHS.pair}`, async (request) =>
    jsonReply(200, { token: await pair(await valueIn(request, CODE), nameOf(request)) }),
  );
  routes.set(`POST ${WEB_PATHS.images}`, async (request, query) => {
    senderOf(request);
    await uploads.receive(request, query, () => anonymous.release(request.socket));
    return { status: 204 };
  });
  if (pushes) {
    routes.set(`GET ${WEB_PATHS.push}`, async (request) => jsonReply(200, await pushes.stateOf(senderOf(request))));
    routes.set(`PUT ${WEB_PATHS.push}`, async (request) => {
      await pushes.subscribe(senderOf(request), await valueIn(request, SUBSCRIPTION));
      return { status: 204 };
    });
    routes.set(`DELETE ${WEB_PATHS.push}`, async (request) => {
      await pushes.unsubscribe(senderOf(request));
      return { status: 204 };
    });
  }
  routes.set(`GET ${WEB_PATHS.socket}`, () => {
    throw new HttpError(426, "This address takes only a WebSocket. Check that your proxy passes those on.");
  });

  // A page posts here when its socket keeps failing, since a proxy may refuse a WebSocket without the server ever
  // seeing it.
  routes.set(`POST ${WEB_PATHS.socket}`, () => {
    throw new ProxyFault(426, NO_WEBSOCKETS);
  });

  const told = new Set<string>();
  function refusal(error: unknown, { headers }: IncomingMessage): HttpReply {
    if (error instanceof ProxyFault && !told.has(error.forTerminal) && told.size < WEB_LIMITS.proxyFaults) {
      told.add(error.forTerminal);
      complain(error.forTerminal);
    }
    return failedReply(error, headers.accept);
  }

  /** Throws for a foreign request. The path is relative to the page. */
  function targetOf({ headers, url = "" }: IncomingMessage): { path: string; query: URLSearchParams } {
    address.check(headers);
    const [path = "", ...query] = url.split("?");
    const start = path.startsWith(address.prefix) ? address.prefix.length : 1;
    return { path: path.slice(start), query: new URLSearchParams(query.join("?")) };
  }

  async function respond(request: IncomingMessage): Promise<HttpReply> {
    const { path, query } = targetOf(request);
    const route = routes.get(`${request.method === "HEAD" ? "GET" : request.method} ${path}`);
    if (route) return route(request, query);
    // The page's own addresses are relative, so they need the slash.
    if (`/${path}/` === address.prefix) return { status: 307, headers: { location: address.prefix } };
    throw notFound();
  }

  function upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void {
    if (targetOf(request).path !== WEB_PATHS.socket) throw notFound();
    const device = devices.recognize(offeredToken(request), nameOf(request));
    sockets[device ? "paired" : "unpaired"].handleUpgrade(request, socket, head, (opened) => {
      // ws closes the socket itself, with the code that says why.
      opened.on("error", () => {});
      // A browser can read a close code, and no HTTP status.
      if (!device) return opened.close(CLOSE_CODES.unpaired);
      anonymous.release(socket);
      pages.add(opened, device);
    });
  }

  // A failed accept affects only that peer, so the server goes on.
  server.on("error", () => {});
  server.on("connection", (socket) => anonymous.add(socket));
  server.on("request", async (request, response) => {
    sendReply(request, response, await respond(request).catch((error) => refusal(error, request)));
  });
  server.on("upgrade", (request, socket, head) => {
    // Node removes its own error listener from an upgraded socket.
    socket.on("error", () => {});
    try {
      upgrade(request, socket, head);
    } catch (error) {
      refuseUpgrade(socket, refusal(error, request));
    }
  });
}

// Reading a request's body, and writing a reply. Every reply of the server leaves through here.
import { type IncomingMessage, type OutgoingHttpHeaders, type ServerResponse, STATUS_CODES } from "node:http";
import { type Duplex, finished } from "node:stream";
import { messageOf } from "../../protocol/wire/errors.ts";

export interface HttpReply {
  status: number;
  headers?: OutgoingHttpHeaders;
  body?: Buffer;
}

/** Its message is for the person, with the cause and the fix. */
export class HttpError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** A refusal that a badly set up proxy may cause. Whoever runs the server is told, in the words of `forTerminal`. */
export class ProxyFault extends HttpError {
  readonly forTerminal: string;

  constructor(status: number, message: string, forTerminal = message) {
    super(status, message);
    this.forTerminal = forTerminal;
  }
}

const CONTENT_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' blob:",
  "connect-src 'self'",
  "manifest-src 'self'",
  "worker-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
];

const HEADERS = {
  "content-security-policy": CONTENT_POLICY.join("; "),
  "x-content-type-options": "nosniff",
  "x-frame-options": "DENY",
  "referrer-policy": "no-referrer",
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "cache-control": "no-store",
  // One request per connection, so that a token vouches for its whole connection, even a proxy's.
  connection: "close",
};

export const jsonReply = (status: number, value: object): HttpReply => ({
  status,
  headers: { "content-type": "application/json; charset=utf-8" },
  body: Buffer.from(JSON.stringify(value)),
});

/** Plain text for a person who has opened the address, and JSON for the page. */
export function failedReply(error: unknown, accept = ""): HttpReply {
  const [status, message] = [error instanceof HttpError ? error.status : 500, messageOf(error)];
  if (!accept.includes("text/html")) return jsonReply(status, { message });
  return { status, headers: { "content-type": "text/plain; charset=utf-8" }, body: Buffer.from(message) };
}

const headersOf = ({ headers, body }: HttpReply): OutgoingHttpHeaders => ({
  ...HEADERS,
  ...headers,
  ...(body && { "content-length": body.length }),
});

export function sendReply(request: IncomingMessage, response: ServerResponse, reply: HttpReply): void {
  response.writeHead(reply.status, headersOf(reply));
  if (reply.body) response.write(reply.body);
  // A browser reads no reply until it has sent all of its body, so the rest of that is thrown away first.
  finished(request.resume(), () => response.end());
}

/** Node has no response object for a request to upgrade. */
export function refuseUpgrade(socket: Duplex, reply: HttpReply): void {
  const headers = Object.entries(headersOf(reply)).map(([name, value]) => `${name}: ${value}\r\n`);
  const head = `HTTP/1.1 ${reply.status} ${STATUS_CODES[reply.status]}\r\n${headers.join("")}\r\n`;
  socket.end(`${head}${reply.body ?? ""}`, () => socket.destroy());
}

/** Undefined if it is longer than `maxBytes`. */
export async function readBody(request: IncomingMessage, maxBytes: number): Promise<Buffer | undefined> {
  if (Number(request.headers["content-length"]) > maxBytes) return undefined;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > maxBytes) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

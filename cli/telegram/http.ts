// As much of `fetch` as grammY uses. Node's own prints each URL, and so the token, under NODE_DEBUG=fetch. On Node 20
// it also never settles if its first connection is closed at once.
import { type IncomingMessage, request as plainRequest } from "node:http";
import { request as secureRequest } from "node:https";
import { pipeline, Readable } from "node:stream";
import { buffer } from "node:stream/consumers";

interface Request {
  method?: string;
  headers?: Record<string, string>;
  body?: string | Readable;
  signal: AbortSignal;
}

export async function fetchWhole(url: string, { method, headers, body, signal }: Request) {
  const { origin, pathname: path, protocol } = new URL(url);
  const request = (protocol === "https:" ? secureRequest : plainRequest)(origin, { path, method, headers, signal });
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    request.on("response", resolve).on("error", reject);
    if (body instanceof Readable) pipeline(body, request, (error) => error && reject(error));
    else request.end(body);
  });
  const bytes = await buffer(response);
  const { statusCode: status = 0, statusMessage: statusText = "" } = response;
  return { status, statusText, bytes, json: (): unknown => JSON.parse(bytes.toString()) };
}

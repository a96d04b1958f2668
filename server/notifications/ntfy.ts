// Publishes to an ntfy topic. No error names the topic, the token or its file, which may be a token by mistake.
import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { decodeText } from "../../protocol/decode-text.ts";
import { sharedSettingsFolder, withoutTilde } from "../../protocol/settings/shared.ts";
import { codeOf } from "../../protocol/wire/errors.ts";
import type { PushEvent } from "./event.ts";

async function readToken(path: string): Promise<string> {
  const fix = "Name a file that holds only the access token.";
  const bytes = await readFile(resolve(sharedSettingsFolder(), withoutTilde(path))).catch((error: unknown) => {
    throw new Error(`The file in notify.ntfyTokenFile can't be read (${codeOf(error)}). ${fix}`);
  });
  const token = decodeText(bytes)?.trim() ?? "";
  if (!/^[!-~]+$/.test(token)) throw new Error(`The file in notify.ntfyTokenFile holds no single token. ${fix}`);
  return token;
}

function fixFor(status: number): string {
  if (status === 401 || status === 403) return "Put a token that may write to the topic in notify.ntfyTokenFile.";
  if (status === 429) return "Its limit is reached. Wait, or raise notify.afterSeconds.";
  if (status >= 300 && status < 400) return "No redirect is followed, so put the final URL in notify.ntfy.";
  return "Check the URL in notify.ntfy, and that ntfy runs there.";
}

/** Resolves with the status. Unlike `fetch`, this follows no redirect, and loads no second HTTP client. */
async function post(server: URL, body: string, token: string | undefined, signal: AbortSignal): Promise<number> {
  const { request } = await (server.protocol === "https:" ? import("node:https") : import("node:http"));
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  return new Promise((replied, failed) => {
    request(server, { method: "POST", headers, agent: false, signal }, (response) => {
      replied(response.statusCode ?? 0);
      response.destroy();
    })
      .on("error", failed)
      .end(body);
  });
}

export async function sendToNtfy(
  topicUrl: string,
  tokenFile: string | undefined,
  { title, body, url }: PushEvent,
  signal: AbortSignal,
): Promise<void> {
  if (!URL.canParse(topicUrl)) throw new Error("Its host or port is not valid. Correct the URL.");
  const address = new URL(topicUrl.replace(/\/$/, ""));
  const topic = address.pathname.split("/").at(-1);
  // JSON goes to the server's root, which may be under a path.
  const server = new URL(".", address);
  const token = tokenFile === undefined ? undefined : await readToken(tokenFile);
  const message = JSON.stringify({ topic, title, message: body, click: url });
  const status = await post(server, message, token, signal).catch((error: unknown) => {
    throw new Error(`${server.host} can't be reached (${codeOf(error)}). Check the network, and notify.ntfy.`);
  });
  if (status < 200 || status >= 300) throw new Error(`${server.host} replied with HTTP ${status}. ${fixFor(status)}`);
}

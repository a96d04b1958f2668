// This browser's token: getting one for a link's code, and keeping it.
import { WEB_PATHS } from "../../protocol/web.ts";

const TOKEN_KEY = "ask-sidecar token";
const PAIRING_MS = 10_000;

export const savedToken = (): string | undefined => localStorage.getItem(TOKEN_KEY) ?? undefined;

export const authorization = (): Record<string, string> => ({ Authorization: `Bearer ${savedToken()}` });

/** Forgets the token only if it is still the refused one, since another tab may have paired meanwhile. */
export function forgetToken(refused: string): void {
  if (savedToken() === refused) localStorage.removeItem(TOKEN_KEY);
}

/** The server has answered, and said no. Its message is a sentence for the person. */
export class ServerRefusal extends Error {}

export async function post(path: string, request: RequestInit): Promise<Response> {
  const response = await fetch(path, { method: "POST", ...request });
  if (response.ok) return response;
  // A proxy in front of a server that is down answers with a page of its own.
  const { message }: { message?: string } = await response.json().catch(() => ({}));
  throw message ? new ServerRefusal(message) : new Error(`HTTP status ${response.status}`);
}

export async function pair(code: string): Promise<void> {
  const request = {
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ code }),
    signal: AbortSignal.timeout(PAIRING_MS),
  };
  const { token }: { token: string } = await (await post(WEB_PATHS.pair, request)).json();
  localStorage.setItem(TOKEN_KEY, token);
}

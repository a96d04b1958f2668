// This browser's Web Push subscription, and the server's copy of it.
import { type PushState, WEB_PATHS } from "../../protocol/web.ts";
import { authorization, post } from "../link/pairing.ts";

const SERVER_MS = 10_000;

/** All that subscribing needs. It is fetched ahead, since Safari lets a page subscribe only during a tap. */
export type PushOffer = PushState & { manager: PushManager };

const askServer = (method: "GET" | "PUT" | "DELETE", subscription?: PushSubscription): Promise<Response> =>
  post(WEB_PATHS.push, {
    method,
    headers: { ...authorization(), "Content-Type": "application/json" },
    body: subscription && JSON.stringify(subscription.toJSON()),
    signal: AbortSignal.timeout(SERVER_MS),
  });

const bytesOf = (base64url: string): Uint8Array<ArrayBuffer> =>
  Uint8Array.from(atob(base64url.replaceAll("-", "+").replaceAll("_", "/")), (each) => each.charCodeAt(0));

/**
 * Also ends a subscription that the server can't push to. The server drops one that its push service calls dead, so
 * handing it the same one again would not help. The offer has an `endpoint` only if both sides have that subscription.
 */
export async function prepareOffer(manager: PushManager): Promise<PushOffer> {
  const { publicKey, endpoint }: PushState = await (await askServer("GET")).json();
  const own = await manager.getSubscription();
  const ownKey = own?.options.applicationServerKey;
  const hasOtherKey = ownKey && `${new Uint8Array(ownKey)}` !== `${bytesOf(publicKey)}`;
  if (own?.endpoint === endpoint && !hasOtherKey) return { manager, publicKey, endpoint };
  await own?.unsubscribe();
  if (endpoint) await askServer("DELETE");
  return { manager, publicKey };
}

/** Asks for permission too, if the browser has not yet been given it. */
export async function subscribe({ manager, publicKey }: PushOffer): Promise<void> {
  await askServer("PUT", await manager.subscribe({ userVisibleOnly: true, applicationServerKey: bytesOf(publicKey) }));
}

/** Either half stops the pushes. `prepareOffer` later ends a half that could not be ended now. */
export async function unsubscribe(manager: PushManager | undefined, isPaired: boolean): Promise<void> {
  await Promise.allSettled([
    manager?.getSubscription().then((own) => own?.unsubscribe()),
    isPaired && askServer("DELETE"),
  ]);
}

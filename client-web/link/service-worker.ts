// The page's side of its service worker. Plain HTTP has none, and the page then works without.
import type { FromWorker, ToWorker } from "../worker/messages.ts";

const SCRIPT = "worker.js";

declare const trustedTypes: { createPolicy<Rules>(name: string, rules: Rules): Rules } | undefined;

const rules = { createScriptURL: (_: string): string => SCRIPT };
/** The content policy takes a script's address only from a Trusted Types policy. */
const policy = typeof trustedTypes === "undefined" ? rules : trustedTypes.createPolicy("worker", rules);

const container: ServiceWorkerContainer | undefined = navigator.serviceWorker;

/** Installs the worker, or the server's newer one. Undefined if the browser refuses, as for an untrusted certificate. */
export async function installWorker(): Promise<ServiceWorkerRegistration | undefined> {
  const registration = await container?.register(policy.createScriptURL(SCRIPT)).catch(() => undefined);
  if (!registration?.active) return registration && container?.ready;
  registration.update().catch(() => {});
  return registration;
}

/** Works offline too. */
export const installedWorker = async (): Promise<ServiceWorkerRegistration | undefined> =>
  container?.getRegistration().catch(() => undefined);

export function tellWorker(message: ToWorker): void {
  void installedWorker().then((registration) => registration?.active?.postMessage(message));
}

export function listenToWorker(take: (message: FromWorker) => void): void {
  container?.addEventListener("message", ({ data }) => take(data));
  container?.startMessages();
}

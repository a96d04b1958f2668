// A copy of one build's files, with which the page opens while the server can't be reached.
import { FILES_CACHE_PREFIX } from "./messages.ts";
import { isPage, worker } from "./scope.ts";

/** scripts/build.mjs fills this in, so each build has another worker, and the browser installs it. */
const BUILD = "%BUILD%";
const CACHE = FILES_CACHE_PREFIX + BUILD;
const FILES = [`page.js?build=${BUILD}`, `page.css?build=${BUILD}`, "icon.svg", "icon-192.png", "badge.png"];
/** With a tunnel that is down, a request may hang for minutes. */
const PAGE_PATIENCE_MS = 2500;

const saved = (url: string): Promise<Response | undefined> =>
  caches.match(url, { cacheName: CACHE, ignoreVary: true }).catch(() => undefined);

export const saveFiles = async (): Promise<void> => (await caches.open(CACHE)).addAll(["./", ...FILES]);

export async function deleteOtherBuilds(): Promise<void> {
  for (const name of await caches.keys()) {
    if (name.startsWith(FILES_CACHE_PREFIX) && name !== CACHE) await caches.delete(name);
  }
}

/** The server's page comes first, since it may be newer. A proxy's redirect or request to log in must pass too. */
async function page(request: Request): Promise<Response> {
  const copy = await saved("./");
  if (!copy) return fetch(request);
  return new Promise((resolve) => {
    setTimeout(resolve, PAGE_PATIENCE_MS, copy);
    fetch(request).then(
      (response) => resolve(response.status >= 500 ? copy : response),
      () => resolve(copy),
    );
  });
}

/** Undefined for a request that the worker leaves to the browser. */
export function responseTo(request: Request): Promise<Response> | undefined {
  const { method, mode, url } = request;
  if (method !== "GET") return undefined;
  if (mode === "navigate" && isPage(url)) return page(request);
  const isSaved = FILES.some((file) => url === worker.registration.scope + file);
  return isSaved ? saved(url).then((copy) => copy ?? fetch(request)) : undefined;
}

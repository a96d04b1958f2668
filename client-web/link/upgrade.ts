// A page on a Home Screen may stay open for weeks, or come from the worker's copy. Either may be older than the server.
import { FILES_CACHE_PREFIX } from "../worker/messages.ts";

const RELOADED_KEY = "ask-sidecar reloaded";

/** The build that the document names, which is not this script's if the server was upgraded while the page loaded. */
const ownBuild = new URL((document.currentScript as HTMLScriptElement).src).searchParams.get("build");

/** The server's build, if this page should reload to get it. */
export async function newerBuild(): Promise<string | undefined> {
  const response = await fetch("build.txt", { cache: "no-store" }).catch(() => undefined);
  const build = response?.ok ? await response.text().catch(() => undefined) : undefined;
  if (build === ownBuild) sessionStorage.removeItem(RELOADED_KEY);
  // A proxy that keeps serving the old page must not cause one reload after another.
  if (!build || build === ownBuild || build === sessionStorage.getItem(RELOADED_KEY)) return undefined;
  // Over a slow line, the worker would answer the reload with its old copy.
  await window.caches?.delete(FILES_CACHE_PREFIX + ownBuild).catch(() => {});
  return build;
}

export function reloadFor(build: string): void {
  sessionStorage.setItem(RELOADED_KEY, build);
  location.reload();
}

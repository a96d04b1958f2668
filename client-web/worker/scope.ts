export const worker = self as unknown as ServiceWorkerGlobalScope;

export const sleep = (milliseconds: number): Promise<void> =>
  new Promise((resolve) => setTimeout(resolve, milliseconds));

/** The worker's scope may also hold the user's other sites, which a proxy serves at other paths. */
export function isPage(url: string): boolean {
  const { origin, pathname } = new URL(url);
  return ["", "index.html"].some((name) => origin + pathname === worker.registration.scope + name);
}

/** The one that had the focus last comes first. */
export async function openPages(): Promise<WindowClient[]> {
  const windows = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  return windows.filter(({ url }) => isPage(url));
}

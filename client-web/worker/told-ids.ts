// Which questions this device has announced. A browser ends an idle worker, and the person may dismiss a notification,
// so the ids are stored. Storage that fails must never keep a notification from showing.

const CACHE = "ask-sidecar told";
const KEY = "told-v1";

/** The tag of each id's notification. */
type Told = Record<string, string>;

async function stored(): Promise<Told> {
  return (await (await caches.match(KEY, { cacheName: CACHE }))?.json()) ?? {};
}

async function store(told: Told): Promise<void> {
  await (await caches.open(CACHE)).put(KEY, new Response(JSON.stringify(told)));
}

const read = (): Promise<Told> => stored().catch(() => ({}));
const write = (told: Told): Promise<void> => store(told).catch(() => {});

export async function areTold(ids: string[]): Promise<boolean> {
  const told = await read();
  return ids.length > 0 && ids.every((id) => id in told);
}

export const noteTold = async (ids: string[], tag: string): Promise<void> =>
  write({ ...(await read()), ...Object.fromEntries(ids.map((id) => [id, tag])) });

/** A question that has ended may be asked again under the same id, and is then news again. */
export const forgetTold = async (hasEnded: (id: string, tag: string) => boolean): Promise<void> =>
  write(Object.fromEntries(Object.entries(await read()).filter(([id, tag]) => !hasEnded(id, tag))));

/** What a sidecar or a screen lists as missed, newest first, with each entry's unsent texts. */
export async function missedOn(peer) {
  const { items } = await peer.request("journal/search", { words: [], limit: 200, missed: true });
  return items.map(({ missed, asker, unsent = [] }) => ({ ...missed, asker, texts: unsent.map(({ text }) => text) }));
}

/** Whether the asker has taken the newest result. */
export async function isNewestTaken(peer) {
  const [newest] = (await peer.request("journal/search", { words: [], limit: 1, endings: true })).items;
  return newest !== undefined && !newest.awaited && !newest.isNotTaken;
}

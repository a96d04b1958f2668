// A sidecar of a release without screens announces nothing, so it is found by its asking socket.
import { readdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { FEATURES } from "../../protocol/constants.ts";
import { announcedNames, readAnnouncement } from "../../protocol/state-folder/announcements.ts";
import { hostOfSocket, socketPath } from "../../protocol/wire/socket-paths.ts";
import { inspect } from "../sidecar/greeting.ts";

async function isOlder(path: string, client: string): Promise<boolean> {
  const presence = await inspect(path, client);
  return presence.kind === "listening" && !presence.features?.includes(FEATURES.screens);
}

/** A sentence for each, with the fix. */
export async function olderSidecars(client: string): Promise<string[]> {
  const readings = await Promise.all(announcedNames().map(readAnnouncement));
  const current = readings.map((reading) => reading.kind === "found" && reading.stored.host);
  const folder = dirname(socketPath("any"));
  const hosts = (await readdir(folder).catch(() => [])).flatMap((file) => {
    const host = hostOfSocket(file);
    return host === undefined || current.includes(host) ? [] : { path: join(folder, file), who: `Process ${host}` };
  });
  const sentences = hosts.map(async ({ path, who }) =>
    (await isOlder(path, client))
      ? `${who} runs an older pi-ask-sidecar, whose questions show only on its own screen. Update and restart it.`
      : [],
  );
  return (await Promise.all(sentences)).flat();
}

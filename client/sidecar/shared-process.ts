// Finds the shared sidecar, and starts or replaces it. Whoever needs it does that, as with gpg-agent.
import { existsSync } from "node:fs";
import { endProcess, mayStartInBackground, startInBackground } from "../../protocol/background/processes.ts";
import { reviveService } from "../../protocol/background/service.ts";
import { isBuildServer, isServiceOn } from "../../protocol/background/service-state.ts";
import { isNewer, VERSION } from "../../protocol/constants.ts";
import { type Announcement, announcedNames, readAnnouncement } from "../../protocol/state-folder/announcements.ts";
import { whileClaimed } from "../../protocol/state-folder/claims.ts";
import { isLive } from "../../protocol/wire/is-live.ts";
import { inboxPath } from "../../protocol/wire/socket-paths.ts";
import { inspect, type Presence } from "./greeting.ts";

const SECOND_LOOK_MS = 2000;

/** A program that may have to start a sidecar. */
export interface Starter {
  client: string;
  /** The path of `dist/sidecar.cjs`. */
  script: string;
}

/** Of the shared sidecar that runs. Somebody listens at its socket, so its process id is still its own. */
export async function sharedAnnouncement(): Promise<(Announcement & { name: string }) | undefined> {
  for (const name of announcedNames()) {
    const reading = await readAnnouncement(name);
    const found = reading.kind === "found" ? reading.stored : undefined;
    if (found?.shared && (await isLive(found.socket))) return { ...found, name };
  }
  return undefined;
}

/** Whether the sidecar is frozen or of an earlier release. A later release may share the folder, and is left alone. */
function isUnfit(presence: Presence): boolean {
  if (presence.kind === "absent") return false;
  return presence.server
    ? isNewer(VERSION, presence.server.version)
    : presence.kind === "faulty" && !!presence.isSilent;
}

/** Throws, with the fix, if none could be started. */
export async function reachShared({ client, script }: Starter): Promise<Presence> {
  const presence = await inspect(inboxPath(), client);
  const suspect = isUnfit(presence) ? await sharedAnnouncement() : undefined;
  // A sidecar that is only busy with many askers still replies on its socket for screens, and is not replaced.
  const isToReplace = suspect && isUnfit(await inspect(suspect.socket, client, SECOND_LOOK_MS));
  const isDying = presence.kind === "faulty" && presence.mayPass && !presence.isSilent;
  if (presence.kind !== "absent" && !isToReplace && !isDying) return presence;
  await whileClaimed("shared", async () => {
    // Another process may have replaced it meanwhile.
    if (isToReplace && (await sharedAnnouncement())?.pid === suspect.pid) await endProcess(suspect.pid);
    else if (await isLive(inboxPath())) return;
    await startInBackground("shared", [script, "--shared"], async () => (await sharedAnnouncement()) !== undefined);
  });
  return inspect(inboxPath(), client);
}

/** For a new ask. It starts the shared sidecar only where somebody may come to it: the service, or an open inbox. */
export async function findShared(starter: Starter): Promise<Presence> {
  if (!mayStartInBackground()) return inspect(inboxPath(), starter.client);
  await reviveService(starter.script);
  // A socket that nobody listens at is that of a sidecar which has died, perhaps under an inbox.
  const isExpected = existsSync(inboxPath()) || (isServiceOn() && !isBuildServer());
  const reached = isExpected ? await reachShared(starter).catch(() => undefined) : undefined;
  return reached ?? inspect(inboxPath(), starter.client);
}

/** Who would see a new question there. Any sidecar that names no audience has a screen of its own. */
export function audienceAt(presence: Presence): "inbox" | "service" | "nobody" {
  if (presence.kind !== "listening") return "nobody";
  const { audience = "inbox" } = presence;
  return audience === "service" && isBuildServer() ? "nobody" : audience;
}

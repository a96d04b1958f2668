// What `setup --all --remove` does once the agents' settings are clean.
import { existsSync } from "node:fs";
import { listWaiting } from "../../client/inbox/list-waiting.ts";
import { sharedAnnouncement } from "../../client/sidecar/shared-process.ts";
import { endProcess } from "../../protocol/background/processes.ts";
import { changeService } from "../../protocol/background/service.ts";
import { readServiceState } from "../../protocol/background/service-state.ts";
import { journalDirectory, lastingDirectory, withTilde } from "../../protocol/state-folder/folders.ts";
import { messageOf } from "../../protocol/wire/errors.ts";
import { lineOf } from "../list.ts";
import { CLIENT } from "../own-sidecar.ts";
import { turnPhoneOff } from "../phone/off.ts";
import { turnOff } from "../service/switch.ts";
import { releaseLauncher } from "./launcher.ts";

/** Undoes `phone`, ends what runs in the background, and deletes the launcher. Resolves with the lines to print. */
export async function removeTheRest(): Promise<string[]> {
  const wasOn = readServiceState() !== undefined;
  if (wasOn) await changeService(turnOff);
  const phone = await turnPhoneOff().then(
    ({ said, fault }) => (fault ? [...said, fault] : said),
    (error) => [messageOf(error)],
  );
  const shared = await sharedAnnouncement();
  // An asker that waits would start the shared sidecar again. That ends by itself once its questions have.
  const { headless: waiting } = await listWaiting(CLIENT);
  if (shared && waiting.length === 0) await endProcess(shared.pid);
  const users = releaseLauncher();
  return [
    ...phone,
    ...(wasOn ? ["The service is off."] : []),
    ...(waiting.length > 0 ? ["A background process stays until these are answered or withdrawn:"] : []),
    ...waiting.map(lineOf),
    ...users.map((path) => `The launcher stays, because ${withTilde(path)} still names it.`),
    ...(existsSync(journalDirectory()) ? [`Past questions stay in ${withTilde(lastingDirectory())}.`] : []),
    "Next, quit any open `inbox` or `web`. To delete the package too, run `npm uninstall -g pi-ask-sidecar`.",
  ];
}

import { inTurn } from "../../protocol/result/waiting-words.ts";
import type { Waiting } from "../../protocol/schemas/waiting.ts";
import { Disconnected, messageOf } from "../../protocol/wire/errors.ts";
import { sharedAnnouncement } from "../sidecar/shared-process.ts";
import { announcedSocket, leftOut, openLink, trustedAnnouncements } from "./sidecar-link.ts";

/** One frozen sidecar must not hold up a status bar. */
const REPLY_MS = 1000;

async function waitingIn(name: string, client: string): Promise<Waiting[]> {
  const socket = await announcedSocket(name);
  const link = socket && (await openLink(socket, name, { client: { name: client }, presents: "nothing" }, {}));
  if (!link) return [];
  const { connection, initialized } = link;
  let isSilent = false;
  const silence = setTimeout(() => {
    isSilent = true;
    connection.close();
  }, REPLY_MS);
  try {
    const [, { items }] = await Promise.all([initialized, connection.request("waiting/list", {})]);
    return items;
  } catch (error) {
    if (isSilent) throw new Error("it does not reply");
    // It has just quit.
    if (error instanceof Disconnected) return [];
    throw error;
  } finally {
    clearTimeout(silence);
    connection.close();
  }
}

interface AllThatWaits {
  items: Waiting[];
  /** Those of the items that wait in the shared sidecar. */
  headless: Waiting[];
  sidecars: number;
  faults: string[];
}

/** One look at every sidecar of this user, with the questions in turn. */
export async function listWaiting(client: string): Promise<AllThatWaits> {
  const faults: string[] = [];
  const names = trustedAnnouncements();
  const shared = await sharedAnnouncement();
  const lists = await Promise.all(
    names.map((name) =>
      waitingIn(name, client).catch((error) => {
        faults.push(leftOut(name, messageOf(error)));
        return [];
      }),
    ),
  );
  const items = lists.flat().sort(inTurn);
  const headless = lists[names.indexOf(shared?.name ?? "")] ?? [];
  return { items, headless, sidecars: trustedAnnouncements().length, faults };
}

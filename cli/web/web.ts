import { SharedLink } from "../../client/inbox/shared-link.ts";
import { readRunningService } from "../../protocol/background/service-state.ts";
import { loadSharedSettings } from "../../protocol/settings/shared.ts";
import { complain } from "../exit.ts";
import { whatAppears, whatStillWaits } from "../inbox/inbox-words.ts";
import { Interruption } from "../interruption.ts";
import { STARTER } from "../own-sidecar.ts";
import { type PageFlags, readAddress, type WantedAddress } from "./address.ts";
import { askRunningServer } from "./control-socket.ts";
import { removeStoredDevices } from "./devices.ts";
import { DEFAULT_PORT } from "./limits.ts";
import { outliveReaders, printLink, say } from "./pairing-link.ts";
import { linkOfRunningServer, type ServedPage, servePage } from "./served-page.ts";

/** How often to try. An attempt fails only if another server holds the socket and then quits before it replies. */
const ATTEMPTS = 10;

async function forget(): Promise<void> {
  // Remove the file first, so that a server which is starting right now reads no devices.
  await removeStoredDevices();
  await askRunningServer("forget");
  say("Every browser is unpaired, and no link that was printed works any more.");
}

/** Serves until it is ended. Resolves with false, at once, if another server has this state folder. */
async function serve(wanted: WantedAddress, opens: boolean | undefined): Promise<boolean> {
  const interruption = new Interruption();
  const quit = new Promise((resolve) => interruption.signal.addEventListener("abort", resolve));
  // If a host such as pi started this server, end when that host ends, in whatever way.
  process.once("disconnect", () => interruption.interrupt("SIGHUP"));
  if (process.connected === false && process.send) interruption.interrupt("SIGHUP");
  let isDisplaced = false;
  function displaced(): void {
    isDisplaced = true;
    interruption.interrupt("SIGTERM");
  }
  const sidecar = new SharedLink(STARTER, { warn: complain });
  let page: ServedPage | undefined;
  try {
    page = await servePage(wanted, { sidecar, isInbox: true, displaced });
    if (!page) return false;
    const status = `${whatAppears("there")} Run this again for a new link.`;
    await printLink(page.server.newPairingLink(), { status, isNew: true, opens });
    const { warning } = loadSharedSettings();
    if (warning) complain(warning);
    await quit;
  } finally {
    await page?.close();
    sidecar.close();
  }
  if (isDisplaced) throw new Error("The state folder was deleted, and another `ask-sidecar web` has taken it over.");
  for (const line of await whatStillWaits()) say(line);
  return true;
}

export async function runWeb({ forget: forgets, ...flags }: PageFlags & { forget?: boolean }): Promise<void> {
  if (forgets) return forget();
  // Fall back to a free port under a host, since `/ask-user web` has no flag for the port.
  const wanted = readAddress(flags, process.send ? [DEFAULT_PORT, 0] : [DEFAULT_PORT]);
  const [status, change] = readRunningService()?.page
    ? ["The service serves the page already.", "Give your flags to `ask-sidecar service start --web` to change it."]
    : ["The server was running already.", "End it to change its flags."];
  const hasFlags = (flags.port ?? flags.host ?? flags.url) !== undefined;
  outliveReaders();
  try {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const pairingLink = await linkOfRunningServer();
      if (pairingLink)
        return await printLink(pairingLink, {
          status: hasFlags ? `${status} ${change}` : status,
          isNew: false,
          opens: flags.open,
        });
      if (await serve(wanted, flags.open)) return;
    }
    throw new Error("Another `ask-sidecar web` is running and hangs up. End it, and run this again.");
  } finally {
    process.channel?.unref();
  }
}

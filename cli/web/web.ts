import { SharedLink } from "../../client/inbox/shared-link.ts";
import { readRunningService } from "../../protocol/background/service-state.ts";
import { cleanLine } from "../../protocol/clean-text.ts";
import { stringIn } from "../../protocol/plain-data.ts";
import { loadSharedSettings } from "../../protocol/settings/shared.ts";
import { complain } from "../exit.ts";
import { whatAppears, whatStillWaits } from "../inbox/inbox-words.ts";
import { Interruption } from "../interruption.ts";
import { STARTER } from "../own-sidecar.ts";
import { type PageFlags, readAddress, type WantedAddress } from "./address.ts";
import { DEFAULT_PORT } from "./limits.ts";
import { forgetAllDevices, forgetDevice, listDevices } from "./paired-devices.ts";
import { outliveReaders, printLink, say } from "./pairing-link.ts";
import { linkOfRunningServer, type ServedPage, servePage } from "./served-page.ts";

/** How often to try. An attempt fails only if another server holds the socket and then quits before it replies. */
const ATTEMPTS = 10;

interface WebFlags extends PageFlags {
  devices?: boolean;
  /** The id of one device, or true for all. */
  forget?: boolean | string;
}

async function forget(id: string | undefined): Promise<void> {
  if (id !== undefined) return say(`${(await forgetDevice(id)).name} is unpaired.`);
  await forgetAllDevices();
  say("Every browser is unpaired, and no link that was printed works any more.");
}

async function printDevices(): Promise<void> {
  const devices = (await listDevices()).toSorted((a, b) => b.usedAt - a.usedAt);
  if (devices.length === 0) return say("No browser is paired. `ask-sidecar web` prints a link that pairs one.");
  const width = Math.max(...devices.map(({ name }) => name.length));
  for (const { id, name, usedAt, isNotified, fault } of devices) {
    // The Swedish format is 2027-01-31 14:05.
    const used = new Date(usedAt).toLocaleString("sv", { dateStyle: "short", timeStyle: "short" });
    const cells = [id, name.padEnd(width), `used ${used}`, `notifications ${isNotified ? "on" : "off"}`, fault ?? ""];
    process.stdout.write(`${cleanLine(cells.join("  "))}\n`);
  }
  say("`ask-sidecar web --forget ID` unpairs one.");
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

export async function runWeb({ forget: forgets, devices, ...flags }: WebFlags): Promise<void> {
  outliveReaders();
  // An empty id, as from a shell's unset variable, must not unpair every browser.
  if (forgets || forgets === "") await forget(stringIn(forgets));
  if (devices) await printDevices();
  if (forgets !== undefined || devices) return;
  // Fall back to a free port under a host, since `/ask-user web` has no flag for the port.
  const wanted = readAddress(flags, process.send ? [DEFAULT_PORT, 0] : [DEFAULT_PORT]);
  const [status, change] = readRunningService()?.page
    ? ["The service serves the page already.", "Give your flags to `ask-sidecar service start --web` to change it."]
    : ["The server was running already.", "End it to change its flags."];
  const hasFlags = (flags.port ?? flags.host ?? flags.url) !== undefined;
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

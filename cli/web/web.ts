import { rm } from "node:fs/promises";
import { announceWeb, withdrawWebAnnouncement } from "../../protocol/state-folder/web-announcement.ts";
import { whoseQuestions } from "../inbox/inbox-sidecar.ts";
import { Interruption } from "../interruption.ts";
import { type PageFlags, readAddress, type WantedAddress } from "./address.ts";
import { askRunningServer, ControlSocket } from "./control-socket.ts";
import { devicesPath } from "./devices.ts";
import { DEFAULT_PORT } from "./limits.ts";
import { removeRedirect } from "./open-browser.ts";
import type { PageServer } from "./page-server.ts";
import { outliveReaders, type PairingLink, printLink, say } from "./pairing-link.ts";

/** Each is lost only to a server that then quits before it replies. */
const ATTEMPTS = 10;

async function forget(): Promise<void> {
  // First, so that a server which is starting just now reads none.
  await rm(devicesPath(), { force: true });
  await askRunningServer("forget");
  say("Every browser is unpaired, and no link that was printed works any more.");
}

async function linkOfRunningServer(): Promise<PairingLink | undefined> {
  const { link, notes } = (await askRunningServer("link")) ?? {};
  return typeof link === "string" && Array.isArray(notes) ? { link, notes: notes.map(String) } : undefined;
}

/** Serves until it is ended. Resolves with false, at once, if another server has this state folder. */
async function serve(wanted: WantedAddress, opens: boolean | undefined): Promise<boolean> {
  let starting: Promise<PageServer> | undefined;
  let isDisplaced = false;
  let interruption: Interruption | undefined;
  const running = async (): Promise<PageServer | undefined> => starting?.catch(() => undefined);
  const control = new ControlSocket({
    async reply(what) {
      const server = await running();
      if (what === "forget") return server?.forget().then(() => ({}));
      return interruption?.signal.aborted ? undefined : server?.newPairingLink();
    },
    async restored() {
      const server = await running();
      if (server) await Promise.all([server.devices.save(), announceWeb(server.address.url.href)]);
    },
    displaced() {
      isDisplaced = true;
      interruption?.interrupt("SIGTERM");
    },
  });
  try {
    if (!(await control.claim())) return false;
    interruption = new Interruption();
    const { signal } = interruption;
    const quit = new Promise((resolve) => signal.addEventListener("abort", resolve));
    // A host that started it has ended, in whatever way.
    process.once("disconnect", () => interruption?.interrupt("SIGHUP"));
    if (process.connected === false && process.send) interruption.interrupt("SIGHUP");
    starting = import("./page-server.ts").then(async ({ PageServer }) => PageServer.start(wanted));
    const server = await starting;
    await announceWeb(server.address.url.href);
    const status = `${whoseQuestions()} appear there. Run this again for a new link.`;
    await printLink(server.newPairingLink(), { status, isNew: true, opens });
    await quit;
  } finally {
    const server = await running();
    const closing = server?.close();
    if (server && !isDisplaced) await Promise.all([withdrawWebAnnouncement(), removeRedirect()]);
    control.close();
    await closing;
  }
  if (isDisplaced) throw new Error("The state folder was deleted, and another `ask-sidecar web` has taken it over.");
  return true;
}

export async function runWeb({ forget: forgets, ...flags }: PageFlags & { forget?: boolean }): Promise<void> {
  if (forgets) return forget();
  // Somebody who starts it from a host has no flag to name another port with.
  const wanted = readAddress(flags, process.send ? [DEFAULT_PORT, 0] : [DEFAULT_PORT]);
  const ignored = (flags.port ?? flags.host ?? flags.url) === undefined ? "" : " End it to change its flags.";
  const status = `The server was running already.${ignored}`;
  outliveReaders();
  try {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const pairingLink = await linkOfRunningServer();
      if (pairingLink) return await printLink(pairingLink, { status, isNew: false, opens: flags.open });
      if (await serve(wanted, flags.open)) return;
    }
    throw new Error("Another `ask-sidecar web` is running and hangs up. End it, and run this again.");
  } finally {
    process.channel?.unref();
  }
}

// The one page of a state folder, as `ask-sidecar web` and the service serve it.
import { stringIn } from "../../protocol/plain-data.ts";
import { announceWeb } from "../../protocol/state-folder/web-announcement.ts";
import { messageOf } from "../../protocol/wire/errors.ts";
import { complain } from "../exit.ts";
import type { WantedAddress } from "./address.ts";
import { askRunningServer, openControlSocket } from "./control-socket.ts";
import { removeRedirect } from "./open-browser.ts";
import type { PageServer } from "./page-server.ts";
import type { PairingLink } from "./pairing-link.ts";
import type { PageSidecar } from "./web-inbox.ts";

interface PageOptions {
  sidecar: PageSidecar;
  isInbox: boolean;
  /** The state folder was deleted, and another server has taken it over. */
  displaced(): void;
}

export interface ServedPage {
  server: PageServer;
  close(): Promise<void>;
}

export async function linkOfRunningServer(): Promise<PairingLink | undefined> {
  const { link, code, notes } = (await askRunningServer("link")) ?? {};
  return typeof link === "string" && Array.isArray(notes)
    ? { link, code: stringIn(code), notes: notes.map(String) }
    : undefined;
}

/** Resolves with nothing if another server has this state folder. */
export async function servePage(wanted: WantedAddress, options: PageOptions): Promise<ServedPage | undefined> {
  let starting: Promise<PageServer> | undefined;
  let isDisplaced = false;
  let isClosed = false;
  const running = async (): Promise<PageServer | undefined> => starting?.catch(() => undefined);
  async function restoreFiles(): Promise<void> {
    const server = await running();
    if (!server || isClosed) return;
    announceWeb(server.address.url.href);
    await server.restoreFiles();
  }
  const control = await openControlSocket({
    async reply(what, id) {
      const server = await running();
      if (what === "forget") return server?.forgetAll().then(() => ({}));
      if (what === "unpair") return server?.forget(id).then(() => ({}));
      if (!server || isClosed) return undefined;
      return what === "link" ? server.newPairingLink() : { tested: await server.pushes?.test() };
    },
    restore: () => void restoreFiles().catch((error) => complain(messageOf(error))),
    displaced() {
      isDisplaced = true;
      options.displaced();
    },
  });
  if (!control) return undefined;
  async function close(): Promise<void> {
    isClosed = true;
    const server = await running();
    server?.close();
    if (server && !isDisplaced) await removeRedirect();
    control?.close();
  }
  try {
    starting = import("./page-server.ts").then(({ PageServer }) =>
      PageServer.start(wanted, options.sidecar, { isInbox: options.isInbox, sendsPushes: true }),
    );
    const server = await starting;
    announceWeb(server.address.url.href);
    return { server, close };
  } catch (error) {
    await close();
    throw error;
  }
}

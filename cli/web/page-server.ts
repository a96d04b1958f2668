import { createServer, type Server } from "node:http";
import { linkTo } from "../../protocol/web.ts";
import { complain } from "../exit.ts";
import { PageAddress, type WantedAddress } from "./address.ts";
import { Devices } from "./devices.ts";
import { HTTP_OPTIONS, WEB_LIMITS } from "./limits.ts";
import { Pages } from "./pages.ts";
import { PairingCodes } from "./pairing-codes.ts";
import type { PairingLink } from "./pairing-link.ts";
import { WebPushes } from "./push/web-pushes.ts";
import { serveRoutes } from "./routes.ts";
import { sweepUploads } from "./uploads.ts";
import { type PageSidecar, WebInbox } from "./web-inbox.ts";

interface ServerRole {
  isInbox: boolean;
  sendsPushes: boolean;
}

/** The page on a port, with an inbox behind it. */
export class PageServer {
  readonly address: PageAddress;
  readonly pushes: WebPushes | undefined;
  readonly #devices: Devices;
  readonly #inbox: WebInbox;
  readonly #http: Server;
  readonly #pages: Pages;
  readonly #codes = new PairingCodes();

  private constructor(http: Server, address: PageAddress, devices: Devices, sidecar: PageSidecar, role: ServerRole) {
    this.#http = http;
    this.address = address;
    this.#devices = devices;
    this.pushes = role.sendsPushes ? new WebPushes(devices) : undefined;
    this.#inbox = new WebInbox(sidecar, role.isInbox, (message, isOver) => {
      if (!isOver) complain(message);
      this.#pages.warn(message, isOver);
    });
    this.#pages = new Pages(this.#inbox);
  }

  /** Resolves once it takes questions. */
  static async start(wanted: WantedAddress, sidecar: PageSidecar, role: ServerRole): Promise<PageServer> {
    const [devices] = await Promise.all([Devices.load(), sidecar.start(), sweepUploads()]);
    const http = createServer(HTTP_OPTIONS);
    const address = await PageAddress.listen(http, wanted);
    const server = new PageServer(http, address, devices, sidecar, role);
    try {
      const pair = (code: string, name: string): Promise<string> => server.#pair(code, name);
      serveRoutes(http, { address, devices, pages: server.#pages, pushes: server.pushes, pair });
      server.pushes?.follow();
      await server.#inbox.started;
      return server;
    } catch (error) {
      server.close();
      throw error;
    }
  }

  newPairingLink(): PairingLink {
    const { inLink, typed } = this.#codes.issue();
    const notes = [
      `Open the link to pair a browser. It works once, within ${WEB_LIMITS.codeMinutes} minutes.`,
      `Where the page asks for a code, as on a Home Screen, type ${typed}. It works once too.`,
      ...this.address.notes,
    ];
    return { link: linkTo(this.address.url.href, "code", inLink), code: typed, notes };
  }

  forget(id: string): Promise<void> {
    return this.#changeDevices(this.#devices.remove(id));
  }

  forgetAll(): Promise<void> {
    this.#codes.clear();
    return this.#changeDevices(this.#devices.remove());
  }

  /** The state folder was deleted. */
  async restoreFiles(): Promise<void> {
    await Promise.all([this.#devices.save(), this.pushes?.restore()]);
  }

  /** Frees the port at once. The pages are closed before the inbox, so that no page sees its questions disappear. */
  close(): void {
    this.#http.close();
    this.#pages.closeAll();
    this.#http.closeAllConnections();
    this.#inbox.close();
    this.pushes?.close();
  }

  #pair(code: string, name: string): Promise<string> {
    this.#codes.redeem(code);
    return this.#changeDevices(this.#devices.add(name));
  }

  /** Ends the pages and pushes of unpaired devices at once, without waiting for the change to be saved. */
  #changeDevices<Outcome>(saving: Promise<Outcome>): Promise<Outcome> {
    this.#pages.closeUnpaired((device) => this.#devices.has(device));
    this.pushes?.follow();
    return saving;
  }
}

import { createServer, type Server } from "node:http";
import { linkTo } from "../../protocol/web.ts";
import { complain } from "../exit.ts";
import { PageAddress, type WantedAddress } from "./address.ts";
import { Devices } from "./devices.ts";
import { HTTP_OPTIONS, WEB_LIMITS } from "./limits.ts";
import { Pages } from "./pages.ts";
import { PairingCodes } from "./pairing-codes.ts";
import type { PairingLink } from "./pairing-link.ts";
import { serveRoutes } from "./routes.ts";
import { sweepUploads } from "./uploads.ts";
import { type PageSidecar, WebInbox } from "./web-inbox.ts";

/** The page on a port, with an inbox behind it. */
export class PageServer {
  readonly address: PageAddress;
  readonly devices: Devices;
  readonly #inbox: WebInbox;
  readonly #http: Server;
  readonly #pages: Pages;
  readonly #codes = new PairingCodes();

  private constructor(http: Server, address: PageAddress, devices: Devices, sidecar: PageSidecar, isInbox: boolean) {
    this.#http = http;
    this.address = address;
    this.devices = devices;
    this.#inbox = new WebInbox(sidecar, isInbox, (message, isOver) => {
      if (!isOver) complain(message);
      this.#pages.warn(message, isOver);
    });
    this.#pages = new Pages(this.#inbox);
  }

  /** Resolves once it takes questions. */
  static async start(wanted: WantedAddress, sidecar: PageSidecar, isInbox = true): Promise<PageServer> {
    const [devices] = await Promise.all([Devices.load(), sidecar.start(), sweepUploads()]);
    const http = createServer(HTTP_OPTIONS);
    const address = await PageAddress.listen(http, wanted);
    const server = new PageServer(http, address, devices, sidecar, isInbox);
    try {
      serveRoutes(http, { address, devices, pages: server.#pages, pair: (code) => server.#pair(code) });
      await server.#inbox.started;
      return server;
    } catch (error) {
      server.close();
      throw error;
    }
  }

  newPairingLink(): PairingLink {
    const rule = `Open the link to pair a browser. It works once, within ${WEB_LIMITS.codeMinutes} minutes.`;
    return { link: linkTo(this.address.url.href, "code", this.#codes.issue()), notes: [rule, ...this.address.notes] };
  }

  forget(): Promise<void> {
    this.#codes.clear();
    return this.#changeDevices(this.devices.clear());
  }

  /** Frees the port at once. The pages are closed before the inbox, so that no page sees its questions disappear. */
  close(): void {
    this.#http.close();
    this.#pages.closeAll();
    this.#http.closeAllConnections();
    this.#inbox.close();
  }

  #pair(code: string): Promise<string> {
    this.#codes.redeem(code);
    return this.#changeDevices(this.devices.add());
  }

  /** Disconnects the pages of unpaired devices at once, without waiting for the change to be saved. */
  #changeDevices<Outcome>(saving: Promise<Outcome>): Promise<Outcome> {
    this.#pages.closeUnpaired((device) => this.devices.has(device));
    return saving;
  }
}

import { randomUUID } from "node:crypto";
import type { WebSocket } from "ws";
import { PROTOCOL_VERSION } from "../../protocol/constants.ts";
import type { Params, Result } from "../../protocol/schemas/methods.ts";
import { loadSharedSettings } from "../../protocol/settings/shared.ts";
import { CLOSE_CODES } from "../../protocol/web.ts";
import { type Connection, connect, type Handlers } from "../../protocol/wire/connection.ts";
import { failure } from "../../protocol/wire/errors.ts";
import type { Device } from "./devices.ts";
import { WEB_LIMITS } from "./limits.ts";
import { PageScreen } from "./page-screen.ts";
import { streamsOf } from "./socket-streams.ts";
import type { WebInbox } from "./web-inbox.ts";

/** Close codes from the WebSocket standard. A page connects again after either. */
const GOING_AWAY = 1001;
const TRY_LATER = 1013;

interface OpenPage {
  device: Device;
  socket: WebSocket;
  connection: Connection;
  /** Set once the page has sent `initialize`. */
  screenId?: string;
  screen?: PageScreen;
}

/** The sockets of paired browsers, and all that may be said on one. */
export class Pages {
  readonly #inbox: WebInbox;
  readonly #open = new Set<OpenPage>();

  constructor(inbox: WebInbox) {
    this.#inbox = inbox;
  }

  add(socket: WebSocket, device: Device): void {
    if (this.#open.size >= WEB_LIMITS.pages) this.#makeRoom();
    const handlers = this.#handlersFor(() => page);
    const page: OpenPage = { device, socket, connection: connect(streamsOf(socket), handlers) };
    this.#open.add(page);
    void page.connection.closed.then(() => this.#close(page, GOING_AWAY));
  }

  screenNamed(screenId: string): PageScreen | undefined {
    return [...this.#open].find((page) => page.screenId === screenId)?.screen;
  }

  warn(message: string, isOver?: boolean): void {
    for (const { screen } of this.#open) screen?.warn(message, isOver);
  }

  closeUnpaired(isPaired: (device: Device) => boolean): void {
    for (const page of this.#open) if (!isPaired(page.device)) this.#close(page, CLOSE_CODES.unpaired);
  }

  closeAll(): void {
    for (const page of this.#open) this.#close(page, GOING_AWAY);
  }

  /** Closes the oldest page of the device that has the most, so that no device keeps another out. */
  #makeRoom(): void {
    const pages = [...this.#open];
    const siblings = ({ device }: OpenPage): number => pages.filter((other) => other.device === device).length;
    const [page] = pages.toSorted((a, b) => siblings(b) - siblings(a));
    if (page) this.#close(page, TRY_LATER);
  }

  /** The page stops being a screen at once, however long the browser takes to close its end. */
  #close(page: OpenPage, code: number): void {
    if (!this.#open.delete(page)) return;
    page.socket.close(code);
    page.connection.close();
    page.screen?.rows.close();
  }

  #handlersFor(page: () => OpenPage): Handlers {
    function screen(): PageScreen {
      const { screen } = page();
      if (!screen) throw failure("notInitialized", "Send `initialize` first.");
      return screen;
    }
    return {
      initialize: (params) => this.#initialize(page(), params),
      ping: () => null,
      "waiting/list": () => screen().list(),
      "waiting/open": (params) => screen().open(params),
      "waiting/dismiss": (params) => screen().forward("waiting/dismiss", params),
      "waiting/touch": (params) => screen().touch(params),
      intent: (params) => screen().forward("intent", params),
      "view/sync": (params) => screen().forward("view/sync", params),
      "journal/search": (params) => screen() && this.#inbox.past.newest(params),
      "journal/dismiss": (params) => screen() && this.#inbox.past.dismiss(params),
    };
  }

  async #initialize(page: OpenPage, params: Params<"initialize">): Promise<Result<"initialize">> {
    const { protocolVersion, presents, screenId = randomUUID() } = params;
    if (page.screen) throw failure("invalidRequest", "This connection is already initialized.");
    if (protocolVersion !== PROTOCOL_VERSION) {
      const cause = `This server speaks protocol version ${PROTOCOL_VERSION}, not ${protocolVersion}.`;
      throw failure("unsupportedVersion", `${cause} Reload the page.`);
    }
    if (presents !== "view") throw failure("refused", 'Only views are sent here. Declare `presents: "view"`.');
    for (const other of this.#open) if (other.screenId === screenId) this.#close(other, CLOSE_CODES.screenIdTaken);
    const screen = new PageScreen(page.connection, { ...params, screenId });
    Object.assign(page, { screenId, screen });
    const { server, tool, auto, features } = await this.#inbox.attach(screen.rows);
    screen.startListing();
    // Repeat any fault in the settings. The server may have reported it long ago, or had no terminal to report it to.
    const { warning } = loadSharedSettings();
    if (warning) screen.warn(warning);
    return { protocolVersion, server, tool, auto, features, now: Date.now() };
  }
}

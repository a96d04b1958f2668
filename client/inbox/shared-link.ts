import { setTimeout as sleep } from "node:timers/promises";
import type { Params, Result } from "../../protocol/schemas/methods.ts";
import type { Connection } from "../../protocol/wire/connection.ts";
import { Disconnected, messageOf } from "../../protocol/wire/errors.ts";
import { inboxPath } from "../../protocol/wire/socket-paths.ts";
import { reachShared, type Starter, sharedAnnouncement } from "../sidecar/shared-process.ts";
import { openLink, trustedAnnouncements } from "./sidecar-link.ts";
import type { WaitingRows } from "./waiting-rows.ts";

/** After so many deaths in a row, each soon after its start, the sidecar is started only once a minute. */
const QUICK_DEATHS = 10;
const HEALTHY_MS = 5000;
const PAUSE_MS = { usual: 50, afterQuickDeaths: 60_000 };

interface SharedLinkListener {
  warn(message: string): void;
  /** Gets the shared sidecar's own warnings, for a program that has no other connection on which to hear them. */
  warned?(message: string): void;
}

interface Held {
  connection: Connection;
  welcome: Result<"initialize">;
}

/** Keeps the shared sidecar running for an inbox or the service, and reads the journal through it. */
export class SharedLink {
  readonly #starter: Starter;
  readonly #listener: SharedLinkListener;
  #held: Promise<Held>;
  #heldSince = 0;
  #deaths = 0;
  #isClosed = false;

  constructor(starter: Starter, listener: SharedLinkListener) {
    this.#starter = starter;
    this.#listener = listener;
    this.#held = this.#hold();
    this.#held.then(
      (held) => this.#keep(held),
      () => {},
    );
  }

  /** Rejects, with the fix, if the shared sidecar can't be reached. */
  async start(): Promise<Result<"initialize">> {
    return (await this.#held).welcome;
  }

  /** A frozen shared sidecar has no host that would replace it, so the screen that needs it does. */
  watch(screen: WaitingRows): void {
    screen.onSilence = () => void reachShared(this.#starter).catch(() => {});
  }

  searchJournal(params: Params<"journal/search">): Promise<Result<"journal/search">> {
    return this.#request((connection) => connection.request("journal/search", params));
  }

  async dismiss(ids: string[]): Promise<void> {
    await this.#request((connection) => connection.request("journal/dismiss", { ids }));
  }

  close(): void {
    this.#isClosed = true;
    void this.#held.then(
      ({ connection }) => connection.close(),
      () => {},
    );
  }

  async #request<Reply>(send: (connection: Connection) => Promise<Reply>): Promise<Reply> {
    for (;;) {
      const { connection } = await this.#held;
      try {
        return await send(connection);
      } catch (error) {
        if (!(error instanceof Disconnected) || this.#isClosed) throw error;
        await sleep(PAUSE_MS.usual);
      }
    }
  }

  async #hold(): Promise<Held> {
    const { client } = this.#starter;
    trustedAnnouncements();
    for (let attempt = 1; ; attempt++) {
      const presence = await reachShared(this.#starter);
      if (presence.kind === "faulty" && (presence.isSilent || !presence.mayPass)) throw new Error(presence.fault);
      const held = await this.#link(client);
      if (held) return held;
      if (attempt >= QUICK_DEATHS) throw new Error(`The shared sidecar at ${inboxPath()} ends as soon as it starts.`);
      await sleep(PAUSE_MS.usual * attempt);
    }
  }

  async #link(client: string): Promise<Held | undefined> {
    const announced = await sharedAnnouncement();
    const handlers = { warning: ({ message }: Params<"warning">) => this.#listener.warned?.(message) };
    const hello = { client: { name: client }, presents: "nothing" } as const;
    const link = announced && (await openLink(announced.socket, announced.name, hello, handlers));
    const welcome = await link?.initialized.catch(() => undefined);
    return link && welcome && { connection: link.connection, welcome };
  }

  #keep({ connection }: Held): void {
    this.#heldSince = Date.now();
    void connection.closed.then(() => this.#holdAgain("It keeps ending."));
  }

  #holdAgain(cause: string): void {
    if (this.#isClosed) return;
    this.#deaths = Date.now() - this.#heldSince > HEALTHY_MS && this.#heldSince > 0 ? 1 : this.#deaths + 1;
    this.#heldSince = 0;
    if (this.#deaths === QUICK_DEATHS)
      this.#listener.warn(`Headless agents can't ask, for want of the shared sidecar. ${cause}`);
    const pause = this.#deaths < QUICK_DEATHS ? PAUSE_MS.usual * this.#deaths : PAUSE_MS.afterQuickDeaths;
    this.#held = sleep(pause, undefined, { ref: false }).then(() =>
      this.#isClosed ? Promise.reject(new Disconnected()) : this.#hold(),
    );
    this.#held.then(
      (held) => this.#keep(held),
      (error) => this.#holdAgain(messageOf(error)),
    );
  }
}

// All of this user's sidecars, as the chat uses them: by a questionnaire's id, wherever it is now.
import { setTimeout as sleep } from "node:timers/promises";
import type { SharedLink } from "../../../client/inbox/shared-link.ts";
import { type WaitingRow, WaitingRows } from "../../../client/inbox/waiting-rows.ts";
import { COMES_BACK_MS } from "../../../protocol/constants.ts";
import type { PastQuestionnaire } from "../../../protocol/schemas/journal.ts";
import type { Params } from "../../../protocol/schemas/methods.ts";
import type { Closing } from "../../../protocol/schemas/waiting.ts";
import type { Connection } from "../../../protocol/wire/connection.ts";
import { messageOf } from "../../../protocol/wire/errors.ts";
import { CLIENT } from "../../own-sidecar.ts";
import type { PairedChat } from "../stored-chat.ts";
import { DialogLink } from "./dialog-link.ts";
import { SCREEN_NAME } from "./words.ts";

export interface SidecarsListener {
  rowsChanged(): void;
  /** A sidecar has come, gone or woken, so what could not be found out before may be now. */
  sidecarsChanged(): void;
  removed(id: string, closing: Closing): void;
  journalChanged(change: Params<"journal/changed">): void;
  warn(message: string): void;
}

export class Sidecars {
  readonly #waiting: WaitingRows;
  readonly #listener: SidecarsListener;
  readonly #links = new WeakMap<Connection, DialogLink>();
  #started: Promise<unknown> = Promise.resolve();
  #isStarting = true;

  constructor({ approvals }: PairedChat, shared: SharedLink, listener: SidecarsListener) {
    this.#listener = listener;
    this.#waiting = new WaitingRows(
      {
        client: { name: CLIENT },
        screenId: "telegram",
        screenName: SCREEN_NAME,
        presents: "dialogs",
        relayed: { approvals },
        confirmsSubmit: true,
        typesAtLists: true,
        attachesImages: true,
        fullPreviews: true,
        takesPushes: true,
      },
      {
        changed: listener.rowsChanged,
        handlersFor: (sidecar) => DialogLink.handlersFor(() => this.#linkTo(sidecar())),
        sidecarsChanged: listener.sidecarsChanged,
        removed: ({ id }, closing) => closing && listener.removed(id, closing),
        journalChanged: listener.journalChanged,
        warn: listener.warn,
      },
    );
    shared.watch(this.#waiting);
  }

  start(): void {
    const settled = sleep(COMES_BACK_MS, undefined, { ref: false }).then(() => {
      this.#isStarting = false;
      this.#listener.sidecarsChanged();
    });
    const attached = this.#waiting.sidecars.start().catch((error) => this.#listener.warn(messageOf(error)));
    this.#started = Promise.race([attached, settled]);
  }

  /** Resolves once each sidecar has said what waits there, or has had its time to. */
  get started(): Promise<unknown> {
    return this.#started;
  }

  /** The service has just started, so a question that is not listed may yet come back. */
  get isStarting(): boolean {
    return this.#isStarting;
  }

  /** In turn. A questionnaire that is moving is listed by two sidecars for a moment, and counts once. */
  get rows(): WaitingRow[] {
    const seen = new Set<string>();
    return this.#waiting.rows.filter(({ id }) => !seen.has(id) && seen.add(id));
  }

  /** The rows that may be shown under the settings as they are now. A sidecar that can't say is left out. */
  async freshRows(): Promise<WaitingRow[]> {
    await this.#started;
    const asked = this.#waiting.sidecars.connections.map((sidecar) => this.#linkTo(sidecar).list());
    const lists = await Promise.all(asked.map((list) => list.catch(() => ({ items: [] }))));
    const fresh = new Map(lists.flatMap(({ items }) => items.map((item) => [item.id, item])));
    return this.rows.flatMap(({ id, key }) => {
      const item = fresh.get(id);
      return item ? { ...item, key } : [];
    });
  }

  rowOf(id: string): WaitingRow | undefined {
    return this.#waiting.rows.find((row) => row.id === id);
  }

  /** None while the questionnaire is away. */
  linkOf(id: string): DialogLink | undefined {
    const sidecar = this.#waiting.sidecarOf(this.rowOf(id)?.key);
    return sidecar && this.#linkTo(sidecar);
  }

  /** All sidecars read one journal, so the first to reply is believed, and a frozen one delays nothing. */
  async pastOf(id: string): Promise<PastQuestionnaire | undefined> {
    const searches = this.#waiting.sidecars.connections.map((sidecar) => this.#linkTo(sidecar).search(id));
    return (await Promise.any(searches).catch(() => undefined))?.items[0];
  }

  close(): void {
    this.#waiting.close();
  }

  #linkTo(sidecar: Connection): DialogLink {
    const silenceChanged = (isSilent: boolean): void =>
      isSilent ? this.#waiting.onSilence?.() : this.#listener.sidecarsChanged();
    const link = this.#links.get(sidecar) ?? new DialogLink(sidecar, silenceChanged);
    this.#links.set(sidecar, link);
    return link;
  }
}

import { type InboxRow, WaitingRows } from "../../client/inbox/waiting-rows.ts";
import type { Params, Result } from "../../protocol/schemas/methods.ts";
import type { Waiting } from "../../protocol/schemas/waiting.ts";
import { digest, withTilde } from "../../protocol/state-folder/folders.ts";
import { WaitingFeed } from "../../protocol/waiting-changes.ts";
import type { Connection } from "../../protocol/wire/connection.ts";
import { Disconnected, failure } from "../../protocol/wire/errors.ts";
import { CLIENT } from "../own-sidecar.ts";
import { briefDetails } from "./past-answers.ts";

const SCREEN_NAME = "browser";

const notWaiting = (): Error => failure("refused", "This question no longer waits. It may have just ended.");

/** The error for a sidecar that is away. It is not a refusal, so the page keeps the edits that it sent. */
const away = ({ asker }: InboxRow): Error =>
  failure("internal", `The connection to ${asker} was lost. Try again in a moment.`);

const stalled = ({ asker }: InboxRow): string => `${asker} does not reply. Its question waits until it does.`;

/** Keeps one item for each row, since a feed resends any item that is not the same object as before. */
const items = new WeakMap<InboxRow, Waiting>();

function itemOf(row: InboxRow): Waiting {
  const { key: _key, isAway: _isAway, isSilent: _isSilent, uniqueId, ...rest } = row;
  const item = items.get(row) ?? { ...rest, id: uniqueId, folder: rest.folder && withTilde(rest.folder) };
  items.set(row, item);
  return item;
}

/** Makes all sidecars look like one to a page. It changes ids and knows no rule of a questionnaire. */
export class PageScreen {
  readonly rows: WaitingRows;
  readonly #page: Connection;
  /** None until the page is sent its first list. */
  #feed: WaitingFeed | undefined;
  /** The row of the last view. It is kept because the result arrives after the row has left the list. */
  #shown: InboxRow | undefined;
  /** The warnings that the page now shows about sidecars that do not reply. */
  #stalls: string[] = [];
  /** The page's view is from a sidecar that has gone. A new intent would overtake those that it must send again. */
  #isViewStale = false;

  constructor(page: Connection, hello: Params<"initialize"> & { screenId: string }) {
    this.#page = page;
    const { showsAllQuestions, editsAnswers, attachesImages, reportsVisibility } = hello;
    // The prefix keeps a page from taking the id, and so the place, of another kind of screen.
    const screenId = `page-${digest(hello.screenId)}`;
    const presenter = { showsAllQuestions, editsAnswers, attachesImages, reportsVisibility, screenName: SCREEN_NAME };
    this.rows = new WaitingRows(
      { client: { name: CLIENT }, screenId, ...presenter },
      {
        // Deferred, so that the page gets `view/close` before the list's change, as it would from a sidecar.
        changed: () => queueMicrotask(() => this.#sendChanges()),
        removed: ({ uniqueId }, { ending, answeredOn } = {}) => this.#feed?.remove(uniqueId, { ending, answeredOn }),
        ended: ({ id, details, unsent, applied, awaited }) =>
          page.notify("ask/ended", {
            ...{ unsent, applied, awaited },
            id: id && this.#asListed(id),
            details: briefDetails(details, editsAnswers),
          }),
        journalChanged: ({ id, isTaken }) => page.notify("journal/changed", { id: this.#asListed(id), isTaken }),
        // The page may have missed a change to any entry, so none is named.
        sidecarsChanged: () => this.#feed && page.notify("journal/changed", { id: "" }),
        warn: (message) => this.warn(message),
        recovered: (message) => this.warn(message, true),
      },
      {
        opened: (params, row) => {
          this.#isViewStale = false;
          this.#shown = row;
          page.notify("view/open", { ...params, id: row.uniqueId });
        },
        patched: (params, row) => page.notify("view/patch", { ...params, id: row.uniqueId }),
        detached: () => {
          this.#isViewStale = true;
        },
        closed: (closing, row) => page.notify("view/close", { ...closing, id: row.uniqueId }),
      },
    );
  }

  /** Sends the whole list, and from then on its changes. */
  startListing(): void {
    this.#feed = new WaitingFeed(this.#page);
    this.#feed.send(this.list().items);
  }

  list(): Result<"waiting/list"> {
    return { items: this.rows.rows.map(itemOf) };
  }

  async open({ id }: Params<"waiting/open">): Promise<void> {
    const row = id === undefined ? undefined : this.#rowOf(id);
    // Leave first even if this questionnaire is already open, since a sidecar sends a new view for each `waiting/open`.
    this.rows.leave();
    this.#isViewStale = false;
    if (row && !(await this.rows.open(row.key))) throw notWaiting();
  }

  touch({ holds }: Params<"waiting/touch">): void {
    this.rows.hold(holds);
    this.rows.touch();
  }

  /** Settles as the questionnaire's sidecar replies. */
  async forward<Method extends "intent" | "view/sync" | "image/attach" | "waiting/dismiss">(
    method: Method,
    params: Params<Method> & { id: string },
  ): Promise<Result<Method>> {
    const row = this.#rowOf(params.id);
    const sidecar = this.rows.sidecarOf(row.key);
    if (!sidecar || (this.#isViewStale && row.key === this.rows.openKey)) throw away(row);
    try {
      return await sidecar.request(method, { ...params, id: row.id });
    } catch (error) {
      throw error instanceof Disconnected ? away(row) : error;
    }
  }

  warn(message: string, isOver?: boolean): void {
    this.#page.notify("warning", { message, isOver });
  }

  #asListed(id: string): string {
    return this.#shown?.id === id ? this.#shown.uniqueId : id;
  }

  #rowOf(id: string): InboxRow {
    const row = this.rows.rows.find(({ uniqueId }) => uniqueId === id);
    if (!row) throw notWaiting();
    return row;
  }

  #sendStalls(): void {
    const before = this.#stalls;
    this.#stalls = this.rows.rows.filter(({ isSilent }) => isSilent).map(stalled);
    for (const message of before) if (!this.#stalls.includes(message)) this.warn(message, true);
    for (const message of this.#stalls) if (!before.includes(message)) this.warn(message);
  }

  #sendChanges(): void {
    if (!this.#feed) return;
    this.#sendStalls();
    this.#feed.send(this.list().items);
  }
}

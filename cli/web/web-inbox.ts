import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { WaitingRows } from "../../client/inbox/waiting-rows.ts";
import type { Result } from "../../protocol/schemas/methods.ts";
import { InboxSidecar } from "../inbox/inbox-sidecar.ts";
import { CLIENT } from "../own-sidecar.ts";
import { PastAnswers } from "./past-answers.ts";

/** A frozen sidecar must not keep the others' questions off the page. */
const FIRST_LIST_MS = 1500;
/** After a restart, time for the headless askers to ask again. A page would take their questions for withdrawn. */
const ASKERS_RETURN_MS = 300;

/** The server as an inbox, whether or not a page is open. */
export class WebInbox {
  readonly own: InboxSidecar;
  readonly past: PastAnswers;
  /** Resolves once it takes questions. */
  readonly started: Promise<void>;
  /** It opens nothing. While it is attached, a sidecar knows that a question can still reach the person. */
  readonly #screen: WaitingRows;
  readonly #settled: Promise<Result<"initialize">>;

  constructor(share: boolean, warn: (message: string, isOver?: boolean) => void) {
    const screenId = randomUUID();
    this.own = new InboxSidecar({ screenId, share, mayRestart: true }, warn);
    this.past = new PastAnswers(this.own.sidecar);
    this.#screen = new WaitingRows(
      { client: { name: CLIENT }, screenId },
      { changed: () => this.#follow(), warn, recovered: (message) => warn(message, true) },
    );
    this.started = this.own.attach(this.#screen, FIRST_LIST_MS);
    this.#settled = this.own.started.then((started) => sleep(ASKERS_RETURN_MS, started));
    this.#settled.catch(() => {});
  }

  /** Resolves once a page's rows are complete, with what the server's own sidecar said of itself. */
  async attach(rows: WaitingRows): Promise<Result<"initialize">> {
    const [started] = await Promise.all([this.#settled, this.own.attach(rows, FIRST_LIST_MS)]);
    return started;
  }

  async close(): Promise<void> {
    this.own.detach(this.#screen);
    await this.own.sidecar.stop();
  }

  #follow(): void {
    const rows = this.own.rowsIn(this.#screen);
    this.own.sidecar.watch(rows.length > 0);
    for (const { id } of rows) this.past.markOwn(id);
  }
}

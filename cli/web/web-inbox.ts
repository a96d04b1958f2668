import { setTimeout as sleep } from "node:timers/promises";
import type { SharedLink } from "../../client/inbox/shared-link.ts";
import { WaitingRows } from "../../client/inbox/waiting-rows.ts";
import type { Result } from "../../protocol/schemas/methods.ts";
import { CLIENT } from "../own-sidecar.ts";
import { PastAnswers } from "./past-answers.ts";

/** A frozen sidecar must not keep the others' questions off the page. */
const FIRST_LIST_MS = 1500;

/** The shared sidecar, or for the demo one of its own. */
export type PageSidecar = Pick<SharedLink, "start" | "searchJournal" | "dismiss"> & Partial<Pick<SharedLink, "watch">>;

/** The server's link to the sidecars, which lasts whether or not a page is open. */
export class WebInbox {
  readonly past: PastAnswers;
  /** Resolves once it takes questions. */
  readonly started: Promise<unknown>;
  readonly #sidecar: PageSidecar;
  /** A screen that opens no question. It only tells each sidecar that a question can still reach the person. */
  readonly #screen: WaitingRows | undefined;

  /** The service's page counts as an inbox only while a browser has it open. */
  constructor(sidecar: PageSidecar, isInbox: boolean, warn: (message: string, isOver?: boolean) => void) {
    this.#sidecar = sidecar;
    this.past = new PastAnswers(sidecar);
    const listener = { changed() {}, warn, recovered: (message: string) => warn(message, true) };
    this.#screen = isInbox ? new WaitingRows({ client: { name: CLIENT } }, listener) : undefined;
    this.started = this.#screen ? this.attach(this.#screen) : sidecar.start();
  }

  /** Resolves once a page's rows are complete, with what the sidecar said of itself. */
  async attach(rows: WaitingRows): Promise<Result<"initialize">> {
    this.#sidecar.watch?.(rows);
    const welcome = await this.#sidecar.start();
    await Promise.race([rows.sidecars.start(), sleep(FIRST_LIST_MS, undefined, { ref: false })]);
    return welcome;
  }

  close(): void {
    this.#screen?.close();
  }
}

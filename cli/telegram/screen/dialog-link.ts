// One sidecar's dialogs, for a screen that keeps none of them open.
import type { InputDialog, InputReply, SelectDialog, SelectReply } from "../../../protocol/schemas/dialog.ts";
import type { Params, Result } from "../../../protocol/schemas/methods.ts";
import type { Connection, Handlers } from "../../../protocol/wire/connection.ts";
import { Disconnected, isFailure } from "../../../protocol/wire/errors.ts";
import { Turns } from "./turns.ts";

/** The chat's updates are handled in order, so a frozen sidecar holds them up for this long, once. */
const SILENT_AFTER_MS = 4000;

export type ChatDialog = SelectDialog | InputDialog;

/** With no `dialog`, the questionnaire has left the screen. */
export interface NextDialog {
  dialog?: ChatDialog;
  isPutOff?: boolean;
}

/** A questionnaire that is open. Call a method as soon as its dialog has come. Each resolves with the next step. */
export interface Visit {
  reply(reply: SelectReply | InputReply): Promise<NextDialog>;
  attach(image: Omit<Params<"image/attach">, "id">): Promise<NextDialog>;
}

export class Silent extends Error {}

export class DialogLink {
  readonly #connection: Connection;
  readonly #silenceChanged: (isSilent: boolean) => void;
  readonly #turns = new Turns();
  /** How many tasks have had no reply in time, and still have none. */
  #overdue = 0;
  /** Settles the wait for the next step. */
  #next: { resolve(step: NextDialog): void; reject(error: Error): void } | undefined;
  #reply: ((reply: SelectReply | InputReply) => void) | undefined;

  constructor(connection: Connection, silenceChanged: (isSilent: boolean) => void) {
    this.#connection = connection;
    this.#silenceChanged = silenceChanged;
    void connection.closed.then((cause) => this.#next?.reject(new Disconnected(cause)));
  }

  /** A connection needs its handlers before there is a link for it. */
  static handlersFor(link: () => DialogLink): Handlers {
    const take = <Reply>(dialog: ChatDialog, withdrawn: AbortSignal): Promise<Reply | null> =>
      new Promise((resolve) => {
        if (withdrawn.aborted) return resolve(null);
        withdrawn.addEventListener("abort", () => resolve(null));
        link().#reply = (reply) => resolve(reply as Reply);
        link().#next?.resolve({ dialog });
      });
    return {
      "dialog/select": take<SelectReply>,
      "dialog/input": take<InputReply>,
      attention: ({ active, pending }) => {
        if (!active) link().#next?.resolve({ isPutOff: pending });
      },
    };
  }

  /** Opens the questionnaire for as long as `use` takes. Rejects with `Silent`, after which `use` is never begun. */
  visit<Value>(id: string, use: (step: NextDialog, visit: Visit) => Promise<Value>): Promise<Value> {
    const visit: Visit = {
      reply: (reply) => this.#after(async () => this.#reply?.(reply)),
      attach: async (image) => {
        await this.#connection.request("image/attach", { id, ...image });
        await this.#leave();
        return this.#open(id);
      },
    };
    return this.#inTime((late) =>
      this.#turns.run("", async () => {
        try {
          const step = await this.#open(id);
          late.throwIfAborted();
          return await use(step, visit);
        } finally {
          await this.#leave();
        }
      }),
    );
  }

  /** The sidecar reads the settings again before it replies. */
  list(): Promise<Result<"waiting/list">> {
    return this.#inTime(() => this.#connection.request("waiting/list", {}));
  }

  search(id: string): Promise<Result<"journal/search">> {
    return this.#inTime(() => this.#connection.request("journal/search", { id, words: [], limit: 1, endings: true }));
  }

  /** The step that follows what `act` does. */
  #after(act: () => Promise<unknown>): Promise<NextDialog> {
    return new Promise((resolve, reject) => {
      this.#next = { resolve, reject };
      act().catch(reject);
    });
  }

  #open(id: string): Promise<NextDialog> {
    return this.#after(() => this.#connection.request("waiting/open", { id })).catch((error) =>
      isFailure(error, "refused") ? {} : Promise.reject(error),
    );
  }

  /** Once the sidecar has replied, nothing more comes of this opening that could pass for the next one's. */
  async #leave(): Promise<void> {
    this.#next = undefined;
    await this.#connection.request("waiting/open", {}).catch(() => {});
  }

  #inTime<Value>(task: (late: AbortSignal) => Promise<Value>): Promise<Value> {
    if (this.#overdue > 0) return Promise.reject(new Silent());
    const late = new AbortController();
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        late.abort();
        reject(new Silent());
        if (++this.#overdue === 1) this.#silenceChanged(true);
      }, SILENT_AFTER_MS).unref();
      void task(late.signal)
        .then(resolve, reject)
        .finally(() => {
          clearTimeout(timer);
          if (late.signal.aborted && --this.#overdue === 0) this.#silenceChanged(false);
        });
    });
  }
}

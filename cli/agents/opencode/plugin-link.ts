// A hook's end of its pipes to the plugin.
import { createInterface } from "node:readline";
import type { ClientCall, ClientResult, HookStart, OpencodeEvent, PluginMessage } from "./plugin-messages.ts";

/** Undefined stands for the end of stdin, when opencode has quit. A listener returns true once it is done. */
type Listener = (message: HookStart | PluginMessage | undefined) => boolean;

export class PluginLink {
  readonly #listeners = new Set<Listener>();
  #hasQuit = false;

  /** Resolves with the first line. `listen` runs before the next line is read, so that it misses no event. */
  start(listen: (start: HookStart) => void): Promise<HookStart | undefined> {
    // A write fails only once opencode has quit, which the end of stdin reports.
    process.stdout.on("error", () => {});
    createInterface({ input: process.stdin })
      .on("line", (line) => this.#tell(JSON.parse(line)))
      .on("close", () => {
        this.#hasQuit = true;
        this.#tell(undefined);
      });
    return new Promise((resolve) =>
      this.#listen((message) => {
        const start = message && "version" in message ? message : undefined;
        if (start) listen(start);
        resolve(start);
        return true;
      }),
    );
  }

  /** Calls a method of opencode's SDK. Every event that came before the result has been handled by then. */
  call(name: `${string}.${string}`, parameters: object): Promise<ClientResult> {
    const [group = "", method = ""] = name.split(".");
    process.stdout.write(`${JSON.stringify({ group, method, parameters } satisfies ClientCall)}\n`);
    return new Promise((resolve) =>
      this.#listen((message) => {
        if (message && !("result" in message)) return false;
        resolve(message?.result ?? { isOk: false });
        return true;
      }),
    );
  }

  /** Calls `found` with the next event that fits, or with nothing if opencode quits first. */
  onNext(fits: (event: OpencodeEvent) => boolean, found: (event?: OpencodeEvent) => void): void {
    this.#listen((message) => {
      if (message && !("event" in message && fits(message.event))) return false;
      found(message?.event);
      return true;
    });
  }

  #listen(listener: Listener): void {
    if (this.#hasQuit) listener(undefined);
    else this.#listeners.add(listener);
  }

  #tell(message: HookStart | PluginMessage | undefined): void {
    for (const listener of [...this.#listeners]) if (listener(message)) this.#listeners.delete(listener);
  }
}

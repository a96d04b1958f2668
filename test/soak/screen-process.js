import { fork } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { signal, waitUntilGone } from "../support/processes.js";
import { textSoFar } from "../support/text-so-far.js";
import { until } from "../support/until.js";

export class ScreenKilled extends Error {}

/** The soak's handle on one life of fixtures/host.js or fixtures/inbox.js. */
export class ScreenProcess {
  /** The number of the call on its screen. */
  showing;
  /** The host's, for askers. */
  socket;
  #child;
  #pending = new Map();
  #commands = 0;
  #ended;

  constructor(name, argument, scratch, onEvent) {
    const NODE_OPTIONS = `--no-warnings --expose-gc --require "${join(import.meta.dirname, "fixtures/heap-probe.cjs")}"`;
    // Each life would compile the same TypeScript again.
    const env = { ...scratch.env, NODE_OPTIONS, NODE_COMPILE_CACHE: join(scratch.root, "compiled") };
    this.#child = fork(join(import.meta.dirname, `fixtures/${name}.js`), [argument], { env });
    this.pid = this.#child.pid;
    this.#child.on("exit", (code, signal) =>
      this.#end(new Error(`The ${name} exited by itself, with ${code ?? signal}.`)),
    );
    this.#child.on("message", (message) => {
      if (message.event === "shown") this.showing = message.number;
      if (message.event === "closed") this.showing = undefined;
      if (message.event) onEvent(message);
      const waiting = this.#pending.get(message.id);
      if (message.told) return waiting?.onTold(message.told);
      this.#pending.delete(message.id);
      if (message.error) waiting?.reject(new Error(message.error));
      else waiting?.resolve(message.value);
    });
  }

  /** `onTold` gets what the command says before its reply. */
  run(command, params, onTold) {
    return new Promise((resolve, reject) => {
      if (this.#ended) throw this.#ended;
      const id = ++this.#commands;
      this.#pending.set(id, { resolve, reject, onTold });
      this.#child.send({ id, command, params }, () => {});
    });
  }

  async start() {
    this.socket = (await this.run("start"))?.socket;
    return this;
  }

  /** What it had not yet told the soak is lost with it. */
  async kill() {
    this.#child.kill("SIGKILL");
    this.#child.removeAllListeners("message");
    this.#end(new ScreenKilled());
    await waitUntilGone(this.pid);
  }

  #end(cause) {
    this.#ended ??= cause;
    for (const { reject } of this.#pending.values()) reject(this.#ended);
  }
}

/** Of a screen's process, or of a sidecar that one started. */
export async function heapOf(scratch, pid) {
  const file = join(scratch.root, `heap-${pid}`);
  rmSync(file, { force: true });
  signal(pid, "SIGUSR2");
  return Number(await until(() => textSoFar(file), "the size of a heap"));
}

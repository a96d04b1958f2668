import { fork } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { sidecarOf, signal, waitUntilGone } from "../support/processes.js";
import { SIDECAR } from "../support/sidecar.js";
import { until } from "../support/until.js";

export class HostKilled extends Error {}

/** The soak's handle on one life of host.js. */
export class HostProcess {
  /** The number of the call on its screen. */
  showing;
  socket;
  #scratch;
  #child;
  #pending = new Map();
  #commands = 0;

  constructor(scratch, onEvent) {
    this.#scratch = scratch;
    const NODE_OPTIONS = `--no-warnings --expose-gc --require "${join(import.meta.dirname, "fixtures/heap-probe.cjs")}"`;
    // Each life of the host would compile the same TypeScript again.
    const env = { ...scratch.env, NODE_OPTIONS, NODE_COMPILE_CACHE: join(scratch.root, "compiled") };
    this.#child = fork(join(import.meta.dirname, "fixtures/host.js"), [SIDECAR], { env });
    this.#child.on("message", (message) => {
      if (message.event === "shown") this.showing = message.number;
      if (message.event === "closed") this.showing = undefined;
      if (message.event) onEvent(message);
      const waiting = this.#pending.get(message.id);
      this.#pending.delete(message.id);
      if (message.error) waiting?.reject(new Error(message.error));
      else waiting?.resolve(message.value);
    });
  }

  run(command, params) {
    return new Promise((resolve, reject) => {
      if (this.#child.killed) throw new HostKilled();
      const id = ++this.#commands;
      this.#pending.set(id, { resolve, reject });
      this.#child.send({ id, command, params }, () => {});
    });
  }

  async start() {
    ({ socket: this.socket } = await this.run("start"));
    return this;
  }

  sidecarPid() {
    return sidecarOf(this.#child.pid);
  }

  /** What it had not yet told the soak is lost with it. */
  async kill() {
    this.#child.kill("SIGKILL");
    this.#child.removeAllListeners("message");
    for (const { reject } of this.#pending.values()) reject(new HostKilled());
    await waitUntilGone(this.#child.pid);
  }

  async heaps() {
    const heapOf = async (pid) => {
      const file = join(this.#scratch.root, `heap-${pid}`);
      rmSync(file, { force: true });
      signal(pid, "SIGUSR2");
      return Number(await until(() => existsSync(file) && readFileSync(file, "utf8"), "the size of a heap"));
    };
    return { host: await heapOf(this.#child.pid), sidecar: await heapOf(await this.sidecarPid()) };
  }
}

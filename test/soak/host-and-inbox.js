import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { journalFolder } from "../support/journal.js";
import { sidecarOf, signal } from "../support/processes.js";
import { makeScratch } from "../support/scratch.js";
import { SIDECAR } from "../support/sidecar.js";
import { textSoFar } from "../support/text-so-far.js";
import { until } from "../support/until.js";
import { orphansIn } from "./orphans.js";
import { heapOf, ScreenProcess } from "./screen-process.js";

/** The soak's processes: a host with its sidecar, and an inbox. A screen that is killed is started again. */
export class HostAndInbox {
  scratch = makeScratch();
  host;
  inbox;
  /** Resolves with the host in its newest life. */
  hostStarted;
  isInboxFrozen = false;
  #judge;
  #options;
  #screenId = randomUUID();

  constructor(judge, options) {
    this.#judge = judge;
    this.#options = options;
  }

  async start() {
    this.hostStarted = this.#start("host", SIDECAR);
    await this.hostStarted;
    // Not at once: it finds the panel's code in the host's compile cache.
    await this.#start("inbox", this.#screenId);
  }

  sidecarPid() {
    return sidecarOf(this.host.pid);
  }

  killHost() {
    this.#judge.expectUntaken();
    this.hostStarted = this.host
      .kill()
      .then(() => this.#expectNothingLeft())
      .then(() => this.#start("host", SIDECAR));
    return this.hostStarted;
  }

  /** A real inbox comes back as a new screen. With its old id it gets its places back. */
  async killInbox({ keepsId }) {
    await this.inbox.kill();
    this.isInboxFrozen = false;
    if (!keepsId) this.#screenId = randomUUID();
    await this.#start("inbox", this.#screenId);
  }

  freezeInbox(isFrozen) {
    if (isFrozen !== this.isInboxFrozen) signal(this.inbox.pid, isFrozen ? "SIGSTOP" : "SIGCONT");
    this.isInboxFrozen = isFrozen;
  }

  /** Resolves once the journal has all keys so far. One write may have begun before them, so it waits for two. */
  async waitForJournal(screen, number) {
    for (let writes = 0; writes < 2; writes++) {
      const id = await screen.run("touch", { number });
      const file = join(journalFolder(this.scratch), `${id}.json`);
      const before = textSoFar(file);
      const hasEnded = async () => !(await screen.run("touch", { number }));
      await until(async () => textSoFar(file) !== before || (await hasEnded()), `a write of ${file}`);
    }
  }

  async heaps() {
    this.freezeInbox(false);
    const pids = { host: this.host.pid, inbox: this.inbox.pid, sidecar: await this.sidecarPid() };
    const heaps = {};
    for (const [name, pid] of Object.entries(pids)) heaps[name] = await heapOf(this.scratch, pid);
    return heaps;
  }

  /** With no inbox to sweep up after it, a host must leave nothing, whether it quits or is killed. */
  async stop() {
    await this.inbox.kill();
    await this.host.run("stop");
    await this.killHost();
    await this.host.kill();
    await this.#expectNothingLeft();
  }

  async #start(name, argument) {
    const screen = new ScreenProcess(name, argument, this.scratch, (event) => this.#judge.hear(name, event));
    this[name] = await screen.start();
    return screen;
  }

  async #expectNothingLeft() {
    this.#judge.faults.orphans.push(...(await orphansIn(this.scratch, this.inbox.pid, this.#options.orphanMs)));
  }
}

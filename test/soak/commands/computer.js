import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { runCommand } from "../../cli/command.js";
import { openInbox } from "../../cli/inbox/open-inbox.js";
import { pair } from "../../cli/web/browser.js";
import { journalFolder } from "../../support/journal.js";
import { commandOf, signal, waitUntilGone } from "../../support/processes.js";
import { makeScratch } from "../../support/scratch.js";
import { startSidecar } from "../../support/sidecar.js";
import { jsonFilesSoFar, textSoFar } from "../../support/text-so-far.js";
import { until } from "../../support/until.js";
import { startWeb } from "../../support/web.js";

/** The service gives up on its sixth start in a minute, and the soak kills it faster than any real fault would. */
const MAX_SERVICE_DEATHS = 3;

/** One person's computer: a state folder, and the screens, hosts and background processes that use it. */
export class Computer {
  scratch = makeScratch();
  inboxes = [];
  web;
  hosts = [];
  /** While the service is on: `{hasPage, deaths}`. */
  service;
  /** Of the paired browser. */
  token;

  get hasScreen() {
    return this.inboxes.length > 0 || this.web !== undefined;
  }

  get takesQuestions() {
    return this.hasScreen || this.service !== undefined;
  }

  get hasPage() {
    return this.web !== undefined || this.service?.hasPage === true;
  }

  get mayKillService() {
    return (this.service?.deaths ?? 0) < MAX_SERVICE_DEATHS;
  }

  sharedPids = () => this.#pidsOf(/sidecar\.cjs --shared$/);
  servicePids = () => this.#pidsOf(/ service run$/);

  /** Resolves with its stdout. */
  async run(...args) {
    const { code, stdout, stderr } = await runCommand(this.scratch, args);
    if (code !== 0) throw new Error(`\`${args.join(" ")}\` exited with ${code}: ${stderr}`);
    return stdout;
  }

  /** A service that comes back may listen on another port. */
  pageAddress() {
    return until(() => {
      const { url, pid } = JSON.parse(textSoFar(join(this.scratch.stateDir, "web/address.json")) || "{}");
      return url && commandOf(pid) && { port: Number(new URL(url).port) };
    }, "the page's address");
  }

  async openInbox() {
    this.inboxes.push(await openInbox(this.scratch, { rows: 50 }));
  }

  async openWeb() {
    this.web = await startWeb(this.scratch);
    this.token ??= await pair(this.web);
  }

  async closeScreens(random) {
    const [inboxes, web] = [this.inboxes.splice(0), this.web];
    this.web = undefined;
    const ways = [(inbox) => inbox.press("ctrl+c"), (inbox) => inbox.hangUp(), (inbox) => inbox.kill("SIGKILL")];
    for (const inbox of inboxes) random.pick(ways)(inbox);
    web?.kill(random.pick(["SIGINT", "SIGTERM", "SIGKILL"]));
    await waitUntilGone(...[...inboxes, ...(web ? [web] : [])].map(({ pid }) => pid));
  }

  async startService(hasPage) {
    const printed = await this.run("service", "start", ...(hasPage ? ["--web", "--port", "0"] : []));
    this.service = { hasPage, deaths: 0 };
    if (hasPage) this.token ??= await pair(await this.pageAddress(), /http\S+#\S+/.exec(printed)[0]);
  }

  async stopService() {
    await this.run("service", "stop");
    this.service = undefined;
  }

  async startHost() {
    const host = await startSidecar({ scratch: this.scratch, screenName: "host" });
    this.hosts.push(host);
    return host;
  }

  async endHost(host, isKilled) {
    this.hosts = this.hosts.filter((other) => other !== host);
    if (isKilled) host.kill();
    else host.request("shutdown").catch(() => {});
    await waitUntilGone(host.pid);
  }

  async kill(pids, name = "SIGKILL") {
    if (this.service && this.servicePids().some((pid) => pids.includes(pid))) this.service.deaths++;
    for (const pid of pids) signal(pid, name);
    await waitUntilGone(...pids);
  }

  /** All are frozen before any is killed, so that none sees another die. */
  async reboot({ emptiesTmp }) {
    const frozen = new Set();
    for (let known = -1; known < frozen.size; ) {
      known = frozen.size;
      for (const pid of this.scratch.processes()) signal(frozen.add(pid) && pid, "SIGSTOP");
    }
    await this.kill([...frozen]);
    Object.assign(this, { inboxes: [], web: undefined, hosts: [] });
    const { tmp } = this.scratch;
    if (emptiesTmp) for (const name of readdirSync(tmp)) rmSync(join(tmp, name), { recursive: true });
  }

  /** Whether a reboot would leave all these words in one file. */
  hasOnDisk(...words) {
    const files = jsonFilesSoFar(journalFolder(this.scratch));
    return files.some(({ text }) => words.every((word) => text.includes(word)));
  }

  #pidsOf(command) {
    return this.scratch.processes().filter((pid) => command.test(commandOf(pid)));
  }
}

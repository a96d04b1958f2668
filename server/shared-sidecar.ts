// The sidecar that has no host. It takes the headless askers, so that their questions outlast every screen.
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { reviveService } from "../protocol/background/service.ts";
import { isServiceOn } from "../protocol/background/service-state.ts";
import { UNWATCHED_MINUTES } from "../protocol/constants.ts";
import { MINUTE_MS } from "../protocol/result/waiting-words.ts";
import type { Audience } from "../protocol/schemas/asker.ts";
import { loadSharedSettings } from "../protocol/settings/shared.ts";
import { settingsWatch } from "../protocol/settings/watch.ts";
import { FIX_THE_FOLDER } from "../protocol/state-folder/folders.ts";
import { prune } from "../protocol/state-folder/pruning.ts";
import { nobodyAnswered } from "../protocol/wire/errors.ts";
import { inboxPath } from "../protocol/wire/socket-paths.ts";
import type { Ask } from "./asks/admission.ts";
import { AskService } from "./asks/ask-service.ts";
import type { OpenAsk } from "./asks/open-ask.ts";
import { HOST } from "./questionnaire/places.ts";
import type { ScreenLink } from "./screens/screen.ts";
import { AskingSocket } from "./sockets/asking-socket.ts";
import { ScreenSocket } from "./sockets/screen-socket.ts";

/** How long it stays with nothing to do. Its starter may be busy, so it waits longer for its first visitor. */
const LINGER_MS = { unvisited: 10_000, visited: 1000 };
/** After a crash, the open inboxes attach again well within this. */
const SCREENS_RETURN_MS = 1000;
/** A dying service closes its connections just before its own sockets, so wait this long before checking on it. */
const DYING_MS = 100;
const WARNINGS_KEPT = 5;

/** Stands in for the host that the shared sidecar lacks. It presents nothing, and drops what it is sent. */
const NO_HOST: ScreenLink = {
  connection: () => ({ request: () => new Promise(() => {}), notify() {}, close() {}, closed: new Promise(() => {}) }),
  output: { cork() {}, uncork() {} },
  place: HOST,
  client: () => "",
};

export class SharedSidecarServer {
  readonly #service: AskService;
  readonly #askers: AskingSocket;
  readonly #screens: ScreenSocket;
  readonly #settingsWatch = settingsWatch(() => this.#followSettings());
  /** Since when each ask has had nobody who could see it. */
  #unwatchedSince = new Map<OpenAsk, number>();
  /** Warnings that arose while no inbox was open. The next inbox gets them. */
  #unseenWarnings: string[] = [];
  #screensMayReturn = existsSync(inboxPath());
  #isVisited = false;
  #settingsWarning: string | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(script: string) {
    this.#service = new AskService({
      host: NO_HOST,
      warn: (message) => this.#warn(message),
      followSettings: () => this.#followSettings(),
      accepts: (ask) => ask.accepted === true || this.#isWatched(ask),
    });
    this.#service.screens.waitsForScreens = true;
    this.#service.screens.onChange = () => this.#follow();
    this.#askers = new AskingSocket(this.#service, () => this.#audience());
    this.#screens = new ScreenSocket(this.#service);
    this.#askers.onPeerLeft = () => this.#follow();
    this.#screens.onPeerLeft = () => {
      this.#follow();
      if (isServiceOn()) void sleep(DYING_MS).then(() => reviveService(script).then(() => this.#follow()));
    };
  }

  /** Throws the reason why it can't listen. */
  async start(): Promise<void> {
    setTimeout(() => (this.#screensMayReturn = false), SCREENS_RETURN_MS).unref();
    // If another shared sidecar takes the socket, this one exits. Its askers reconnect to the other, as after a crash.
    const isListening = await this.#askers.listen(inboxPath(), () => process.exit());
    // The shared sidecar announces itself even with sharing off, since the inboxes are its only screens.
    if (!isListening || !(await this.#screens.offer("announced"))) {
      this.#askers.stopListening();
      throw new Error(`${this.#unseenWarnings.join(" ")} ${FIX_THE_FOLDER}`);
    }
    this.#follow();
  }

  /** Call it at the process's exit. After a death the askers' socket stays, so the next sidecar waits for screens. */
  cleanUp(): void {
    this.#screens.stopListening();
    this.#service.pushes.stop();
    this.#service.journal.flushAtExit();
  }

  get #hasInbox(): boolean {
    return this.#service.screens.others.some(({ isWatched }) => isWatched);
  }

  #isWatched({ besideDialog, skipsService }: Ask, serviceIsOn = isServiceOn): boolean {
    return besideDialog === true || this.#hasInbox || (!skipsService && serviceIsOn());
  }

  async #audience(): Promise<Audience> {
    this.#isVisited = true;
    while (this.#screensMayReturn && !this.#hasInbox && !isServiceOn()) await sleep(10);
    return this.#hasInbox ? "inbox" : isServiceOn() ? "service" : "nobody";
  }

  #warn(message: string): void {
    for (const { connection } of this.#service.screens.others) connection.notify("warning", { message });
    if (!this.#hasInbox) this.#unseenWarnings = [...this.#unseenWarnings, message].slice(-WARNINGS_KEPT);
  }

  #followSettings(): void {
    const { settings, warning } = loadSharedSettings();
    // An inbox reads the settings itself when it opens.
    if (warning && warning !== this.#settingsWarning && this.#hasInbox) this.#warn(warning);
    this.#settingsWarning = warning;
    this.#service.useNotifySettings(settings.share ? settings.notify : undefined);
  }

  /** Fails the asks that no screen has come for, and exits once idle. A timer runs only while either lies ahead. */
  #follow(): void {
    const { queue, deliveries } = this.#service;
    clearTimeout(this.#timer);
    if (this.#hasInbox) for (const message of this.#unseenWarnings.splice(0)) this.#warn(message);
    this.#settingsWatch.isOn = queue.asks.length > 0;
    if (queue.asks.length + deliveries.count === 0 && !this.#askers.hasPeers && !this.#screens.hasPeers) {
      this.#timer = setTimeout(() => void this.#exitIfIdle(), LINGER_MS[this.#isVisited ? "visited" : "unvisited"]);
    }
    const [now, serviceIsOn] = [Date.now(), queue.asks.length > 0 && !this.#hasInbox && isServiceOn()];
    const unwatched = queue.asks.filter(({ ask }) => !this.#isWatched(ask, () => serviceIsOn));
    this.#unwatchedSince = new Map(unwatched.map((open) => [open, this.#unwatchedSince.get(open) ?? now]));
    if (unwatched.length === 0) return;
    const first = Math.min(...this.#unwatchedSince.values());
    this.#timer = setTimeout(() => this.#giveUp(first), first + UNWATCHED_MINUTES * MINUTE_MS - now);
  }

  #giveUp(unwatchedSince: number): void {
    for (const [open, since] of this.#unwatchedSince) {
      if (since === unwatchedSince && !this.#isWatched(open.ask)) open.fail({ error: nobodyAnswered() });
    }
    this.#follow();
  }

  async #exitIfIdle(): Promise<void> {
    await this.#service.journal.settled();
    // A sidecar that was killed may have left a half-written file.
    await prune();
    if (!this.#askers.hasPeers && !this.#screens.hasPeers && this.#service.deliveries.count === 0) {
      this.#askers.stopListening();
      process.exit();
    }
  }
}

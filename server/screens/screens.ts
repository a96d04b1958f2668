import type { Params } from "../../protocol/schemas/methods.ts";
import type { Presenter } from "../../protocol/schemas/screen.ts";
import type { Closing } from "../../protocol/schemas/waiting.ts";
import { nobodyAnswered } from "../../protocol/wire/errors.ts";
import type { Pushes } from "../notifications/pushes.ts";
import { concerns, isPaused } from "./countdown.ts";
import { HostScreen } from "./host-screen.ts";
import { type AllScreens, type QueuedAsk, Screen, type ScreenLink } from "./screen.ts";

/** Other screens are updated this much later, so that the screen with the key press paints first even on few cores. */
const OTHERS_AFTER_MS = 10;

/** Every screen that may show the queue. No other screen ever stands between the host and its reply. */
export class Screens implements AllScreens {
  readonly queue: AllScreens["queue"];
  readonly host: HostScreen;
  /** Whether asks are accepted, and wait, while no screen is attached. */
  waitsForScreens = false;
  timeouts = true;
  /** The shared sidecar has no host. */
  hostPid: number | undefined;
  /** Called after a question or a screen may have come or gone. */
  onChange: (() => void) | undefined;
  readonly #pushes: Pick<Pushes, "follow" | "settings">;
  #others: readonly Screen[] = [];
  #catchingUp: NodeJS.Timeout | undefined;

  constructor(host: ScreenLink, queue: AllScreens["queue"], pushes: Pick<Pushes, "follow" | "settings">) {
    this.#pushes = pushes;
    this.queue = queue;
    this.host = new HostScreen(host, this);
  }

  get takesAsks(): boolean {
    return this.host.canPresent || this.waitsForScreens;
  }

  get others(): readonly Screen[] {
    return this.#others;
  }

  get all(): Screen[] {
    return [this.host, ...this.#others];
  }

  /** For the screens that list what was missed. Call it once the disk has the change. */
  tellOfJournal(change: Params<"journal/changed">): void {
    for (const { connection, canPresent, presenter } of this.#others)
      if (canPresent && presenter.listsWaiting) connection.notify("journal/changed", change);
  }

  get notifySettings(): AllScreens["notifySettings"] {
    return this.#pushes.settings;
  }

  get takePushes(): boolean {
    return this.#others.some(({ presenter }) => presenter.takesPushes);
  }

  /** A screen gets its rows first, so that it knows each questionnaire that the push names. */
  push(push: Params<"waiting/push">): void {
    for (const screen of this.#others.filter(({ presenter }) => presenter.takesPushes)) {
      screen.catchUp();
      screen.connection.notify("waiting/push", push);
    }
  }

  showing(ask: QueuedAsk): Screen[] {
    return this.all.filter(({ shownAsk }) => shownAsk === ask);
  }

  /** A screen that comes back takes over from its old connection, which may only seem to be open. */
  attach(link: ScreenLink): Screen {
    const earlier = this.#others.find(({ place }) => place === link.place);
    const screen = new Screen(link, this);
    earlier?.release();
    earlier?.connection.close();
    this.#others = [...this.#others.filter((other) => other !== earlier), screen];
    return screen;
  }

  detach(screen: Screen): void {
    if (!this.#others.includes(screen)) return;
    this.#others = this.#others.filter((other) => other !== screen);
    screen.release();
    this.failWhatHasNoScreen();
    this.update();
  }

  /**
   * Stops telling the other screens anything, so that each waits for its questionnaire to come back in another sidecar.
   */
  dropOthers(): void {
    this.#catchUp();
    this.#others = [];
  }

  usePresenter(screen: Screen, presenter: Presenter): void {
    screen.usePresenter(presenter);
    if (!screen.canPresent) {
      this.failWhatHasNoScreen();
      screen.release();
    }
    this.update();
    screen.catchUp();
  }

  failWhatHasNoScreen(): void {
    if (this.waitsForScreens) return;
    for (const ask of this.queue.asks) {
      // A pending ask blocks nobody and can be opened again from a list, so a fault in showing it does not fail it.
      const mayShow = (screen: Screen): boolean => !screen.faultWith(ask) || (ask.isPending && screen.listsPending);
      const hasScreen = this.all.some((screen) => screen.isWatched && mayShow(screen));
      if (!hasScreen) ask.fail(this.host.faultWith(ask) ?? { error: nobodyAnswered() });
    }
  }

  /** An asker now waits for this ask, so every screen gets another try at showing it. */
  forgetFaults(ask: QueuedAsk): void {
    for (const screen of this.all) screen.forgetFault(ask);
  }

  /**
   * Takes an ask that has left the queue off every screen. `endedOn` is the screen that ended it, and gets no
   * `answeredOn`.
   */
  remove(ask: QueuedAsk, { ending, answeredOn }: Closing, endedOn?: Screen): void {
    for (const screen of this.all) screen.remove(ask.id, screen === endedOn ? { ending } : { ending, answeredOn });
    this.update();
  }

  /**
   * Call it when anything has changed. `used` had input from the person. With `isNewsElsewhere` false, other screens
   * hear of it only if a countdown has changed.
   */
  update(used?: Screen, isNewsElsewhere = true): void {
    this.host.showNext();
    const hasTicked = this.followCountdowns(used);
    this.host.refresh();
    if (used !== this.host) used?.refresh();
    if (isNewsElsewhere || hasTicked) this.#catchingUp ??= setTimeout(() => this.#catchUp(), OTHERS_AFTER_MS);
  }

  /** Input also restarts the wait for a push, as it does each countdown. Returns whether any countdown reads differently. */
  followCountdowns(used?: Screen): boolean {
    this.#pushes.follow(used !== undefined);
    // A call that joins may take the time-out away.
    const timed = this.queue.asks.filter(
      ({ deadline, entry, countdown }) => deadline ?? entry.call.timeoutSeconds ?? countdown.shown,
    );
    if (timed.length === 0) return false;
    const [uses, host, input] = [this.all.map(({ use }) => use), this.host.use, used?.use];
    const changes = timed.map((ask) => {
      if (ask.deadline !== undefined) return ask.countdown.followDeadline(ask.deadline);
      // In the queue of a host that does not list it, a call waits for its turn.
      const isDue = concerns(host, ask.id) || !this.host.canPresent || this.host.faultWith(ask) !== undefined;
      const seconds = this.timeouts && isDue && !ask.isPending ? ask.entry.call.timeoutSeconds : undefined;
      return ask.countdown.follow(seconds, isPaused(uses, ask.id), input !== undefined && concerns(input, ask.id));
    });
    return changes.includes(true);
  }

  #catchUp(): void {
    clearTimeout(this.#catchingUp);
    this.#catchingUp = undefined;
    for (const screen of this.all) screen.catchUp();
    this.onChange?.();
  }
}

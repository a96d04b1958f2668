import type { Configuration } from "../../protocol/schemas/asker.ts";
import type { NotifySettings } from "../../protocol/settings/shared-schema.ts";
import { nobodyAnswered } from "../../protocol/wire/errors.ts";
import type { Entry } from "../journal/format.ts";
import { Journal } from "../journal/journal.ts";
import { Pushes } from "../notifications/pushes.ts";
import { Queue } from "../screens/queue.ts";
import type { ScreenLink } from "../screens/screen.ts";
import { Screens } from "../screens/screens.ts";
import type { Ask, SidecarFacts } from "./admission.ts";
import { Deliveries } from "./deliveries.ts";
import type { OpenAsk } from "./open-ask.ts";

interface AskServiceOptions {
  host: ScreenLink;
  warn(message: string): void;
  /** Called before each ask and each push, since the settings may have changed. */
  followSettings(): void;
  /** Only the shared sidecar has this. Any other takes an ask whenever its host does. */
  accepts?(ask: Ask): boolean;
  writeDelayMs?: number;
}

/** What all the askers and screens of one sidecar share. */
export class AskService {
  readonly journal: Journal;
  readonly queue = new Queue<OpenAsk>();
  readonly screens: Screens;
  readonly pushes: Pushes;
  readonly deliveries: Deliveries;
  readonly warn: (message: string) => void;
  readonly followSettings: () => void;
  configuration: Configuration = { auto: false, timeouts: true };
  readonly #accepts: AskServiceOptions["accepts"];
  #stillShown: string | undefined;
  #lastAskedAt = 0;

  constructor({ host, warn, followSettings, accepts, writeDelayMs }: AskServiceOptions) {
    this.warn = warn;
    this.followSettings = followSettings;
    this.#accepts = accepts;
    this.pushes = new Pushes({
      queue: this.queue,
      screens: () => this.screens,
      warn,
      catchUp: () => this.journal.inOrder([], followSettings),
    });
    this.screens = new Screens(host, this.queue, this.pushes);
    // A screen drops its unsaved intents when their view closes, so its output is held until the journal has them.
    const waiting = (saved: Promise<void>, closedId: string | undefined): void => {
      for (const screen of this.screens.all) {
        if (closedId === undefined || screen.shownAsk?.id === closedId) screen.holdOutputUntil(saved);
      }
    };
    const replaced = (id: string): void => this.screens.tellOfJournal({ id });
    this.journal = new Journal({ warn, writeDelayMs, waiting, replaced });
    this.deliveries = new Deliveries(this.journal, this.screens);
  }

  get isShared(): boolean {
    return this.#accepts !== undefined;
  }

  /** Takes none while sharing is off. */
  useNotifySettings(settings: NotifySettings | undefined): void {
    this.pushes.settings = settings;
    for (const screen of this.screens.others) if (screen.presenter.relayed) screen.catchUp();
  }

  factsFor(ask: Ask): SidecarFacts {
    // The time orders the queue, so no two asks get the same one.
    this.#lastAskedAt = Math.max(Date.now(), this.#lastAskedAt + 0.001);
    return {
      isKeyInUse: this.queue.asks.some((open) => open.isAskedBy(ask.id)),
      auto: this.configuration.auto,
      canPresent: this.#accepts?.(ask) ?? this.screens.takesAsks,
      isShared: this.isShared,
      stillShown: this.#stillShown,
      now: this.#lastAskedAt,
    };
  }

  /**
   * The person cancelled the question or answered elsewhere. The asker may report this before or after it withdraws the
   * ask.
   */
  async markCancelled(id: string): Promise<void> {
    const open = this.queue.find(id);
    if (open) open.entry = { ...open.entry, byPerson: true };
    else
      await this.changeClosed(id, (entry) => {
        if (entry.ending) return undefined;
        this.deliveries.forget(id);
        return { ...entry, byPerson: true, deliversIn: undefined };
      });
  }

  /** Returns whether anything changed. */
  configure({
    auto = this.configuration.auto,
    timeouts = this.configuration.timeouts,
  }: Partial<Configuration>): boolean {
    const before = this.configuration;
    this.configuration = { auto, timeouts };
    this.screens.timeouts = timeouts;
    if (timeouts !== before.timeouts) this.screens.update();
    return auto !== before.auto || timeouts !== before.timeouts;
  }

  /** Keeps the host's screen for an ask that it still shows from before the sidecar was restarted. */
  expectBack(id: string): void {
    this.#stillShown = id;
    if (this.screens.host.canPresent) this.screens.host.hold(id);
  }

  /** The host is leaving, and its own asks are interrupted. Other askers learn that nobody answered. */
  async close(): Promise<void> {
    const { screens } = this;
    this.pushes.stop();
    // First, so that no ask is shown in the place of one that ends.
    screens.host.usePresenter({ presents: "nothing" });
    screens.waitsForScreens = false;
    for (const open of this.queue.asks) if (open.ask.side === "host") open.interrupt("withdrawn");
    screens.dropOthers();
    for (const open of this.queue.asks) open.fail({ error: nobodyAnswered() });
    await this.deliveries.close();
  }

  tellOfJournalOnceSaved(id: string): void {
    void this.journal.saved().then(() => this.screens.tellOfJournal({ id }));
  }

  /** Saves the entry of a questionnaire that is not open. */
  saveClosed(id: string, entry: Entry): void {
    this.journal.saveNow(id, entry);
    this.tellOfJournalOnceSaved(id);
  }

  async changeClosed(id: string, change: (entry: Entry) => Entry | undefined): Promise<void> {
    const isChanged = await this.journal.update(id, (entry) => (this.queue.find(id) ? undefined : change(entry)));
    if (isChanged) this.screens.tellOfJournal({ id });
  }
}

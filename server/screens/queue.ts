import { cleanLine, clip } from "../../protocol/clean-text.ts";
import { LIMITS, RETRY_MS } from "../../protocol/constants.ts";
import type { Ending } from "../../protocol/schemas/details.ts";
import type { Presenter } from "../../protocol/schemas/methods.ts";
import type { Connection } from "../../protocol/wire/connection.ts";
import { failure, nobodyAnswered } from "../../protocol/wire/errors.ts";
import type { OpenQuestionnaire } from "../asks/open-ask.ts";
import { Showing, type Venue } from "./host-screen.ts";

type Screen =
  | { kind: "free" }
  /** Kept for a questionnaire that the host still shows from before a restart, until its asker is back. */
  | { kind: "held"; id: string; timer: NodeJS.Timeout }
  | { kind: "showing"; id: string; label: string; showing: Showing };

/** Shows questionnaires one at a time, in the order in which they were first asked. */
export class Queue implements Venue {
  readonly host: Connection;
  presenter: Presenter = { presents: "nothing" };
  timeouts = true;
  #open: OpenQuestionnaire[] = [];
  #screen: Screen = { kind: "free" };

  constructor(host: Connection) {
    this.host = host;
  }

  get canPresent(): boolean {
    return this.presenter.presents !== "nothing";
  }

  get waiting(): number {
    return Math.max(0, this.#open.length - 1);
  }

  get showing(): Showing | undefined {
    return this.#screen.kind === "showing" ? this.#screen.showing : undefined;
  }

  find(id: string): OpenQuestionnaire | undefined {
    return this.#open.find((open) => open.id === id);
  }

  checkRoom(): void {
    if (this.#open.length < LIMITS.waitingCalls) return;
    const cause = `${LIMITS.waitingCalls} calls are already waiting, so the user never saw this one.`;
    throw failure("queueFull", `${cause} Ask again later.`);
  }

  add(open: OpenQuestionnaire): void {
    const later = this.#open.findIndex(({ entry }) => entry.askedAt > open.entry.askedAt);
    this.#open.splice(later < 0 ? this.#open.length : later, 0, open);
    open.closed.addEventListener("abort", () => {
      this.#open = this.#open.filter((other) => other !== open);
      this.release(open.id, open.entry.state.ending);
    });
    this.#fillScreen();
  }

  hold(id: string): void {
    this.#screen = { kind: "held", id, timer: setTimeout(() => this.release(id), RETRY_MS) };
  }

  /** Frees the screen if this questionnaire has it. */
  release(id: string, ending?: Ending): void {
    const screen = this.#screen;
    if (screen.kind !== "free" && screen.id === id) {
      this.#screen = { kind: "free" };
      if (screen.kind === "held") clearTimeout(screen.timer);
      else screen.showing.close();
      const label = screen.kind === "showing" ? screen.label : "";
      const told = this.presenter.reportsVisibility ? ending : undefined;
      this.host.notify("attention", { id, active: false, label, ending: told });
    }
    this.#fillScreen();
  }

  /** An open questionnaire moves to the new presenter. With none, nobody is left to answer. */
  present(presenter: Presenter): void {
    this.presenter = presenter;
    if (!this.canPresent) {
      for (const open of this.#open) open.fail(nobodyAnswered());
      return;
    }
    const screen = this.#screen;
    if (screen.kind !== "showing") return;
    screen.showing.close();
    const open = this.find(screen.id);
    if (open) this.#screen = { ...screen, showing: new Showing(this, open) };
  }

  allowTimeouts(timeouts: boolean): void {
    if (timeouts === this.timeouts) return;
    this.timeouts = timeouts;
    this.showing?.act([]);
  }

  /** The host is leaving: its own questions are interrupted, and other askers learn that nobody answered. */
  close(): void {
    this.presenter = { presents: "nothing" };
    for (const open of this.#open) if (open.fromHost) open.interrupt();
    this.present(this.presenter);
  }

  #fillScreen(): void {
    const screen = this.#screen;
    if (screen.kind === "showing") screen.showing.refresh();
    if (screen.kind === "showing" || !this.canPresent) return;
    const open = screen.kind === "held" ? this.find(screen.id) : this.#open[0];
    if (!open) return;
    if (screen.kind === "held") clearTimeout(screen.timer);
    const { id, entry } = open;
    const label = clip(cleanLine(entry.call.questions[0]?.question ?? ""), 120);
    this.host.notify("attention", { id, active: true, label });
    this.#screen = { kind: "showing", id, label, showing: new Showing(this, open) };
  }
}

import type { Details } from "../../protocol/schemas/details.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import type { Presenter } from "../../protocol/schemas/screen.ts";
import type { Waiting } from "../../protocol/schemas/waiting.ts";
import { WaitingMirror } from "../../protocol/waiting-changes.ts";
import type { Handlers } from "../../protocol/wire/connection.ts";
import { SOCKET_VARIABLE } from "../../protocol/wire/socket-paths.ts";
import type { ShownView } from "./shown-view.ts";
import { Sidecar, type SidecarOptions } from "./sidecar.ts";

/** What one session of a host shows for the sidecar. */
export interface AttachedScreen
  extends Required<Pick<Handlers, "dialog/select" | "dialog/input" | "explain" | "warning">> {
  readonly presenter: Presenter;
  show(shown: ShownView): void;
  attention(attention: Params<"attention">): void;
  record(details: Details): void;
  /** All that waits, in turn, for a presenter that lists it. */
  list(waiting: Waiting[]): void;
}

const withdrawn = (signal: AbortSignal): Promise<never> =>
  new Promise((_, reject) => {
    if (signal.aborted) reject(signal.reason);
    signal.addEventListener("abort", () => reject(signal.reason));
  });

/** A sidecar that outlasts its host's sessions. What comes between two of them waits for the next one's screen. */
export class DetachableSidecar {
  readonly sidecar: Sidecar;
  readonly #unrecorded: Details[] = [];
  readonly #waiting = new WaitingMirror();
  #screen: AttachedScreen | undefined;
  #attention: Params<"attention"> | undefined;

  constructor(options: Pick<SidecarOptions, "script" | "client" | "socket">) {
    this.sidecar = new Sidecar({
      ...options,
      presenter: { presents: "nothing" },
      show: (shown) => this.#screen?.show(shown),
      attention: (attention) => {
        this.#attention = attention.active ? attention : undefined;
        // An ended questionnaire leaves the list at once, since the sidecar's own update of the list comes a moment
        // later.
        if (attention.ending && this.#waiting.remove(attention.id)) this.#list();
        this.#screen?.attention(attention);
      },
      started: () => this.#forgetList(),
      gaveUp: () => this.#forgetList(),
      handlers: {
        "waiting/changed": (changes) => {
          this.#waiting.follow(changes);
          this.#list();
        },
        "dialog/select": (dialog, signal) => this.#relay((screen) => screen["dialog/select"](dialog, signal), signal),
        "dialog/input": (dialog, signal) => this.#relay((screen) => screen["dialog/input"](dialog, signal), signal),
        explain: (params, signal) => this.#relay((screen) => screen.explain(params, signal), signal),
        warning: (params) => this.#screen?.warning(params),
        "ask/ended": ({ details }) => {
          if (this.#screen) this.#screen.record(details);
          else this.#unrecorded.push(details);
        },
      },
    });
  }

  /** Resolves once descendants can ask. */
  async start(): Promise<void> {
    const { socket } = await this.sidecar.start();
    if (socket) process.env[SOCKET_VARIABLE] = socket;
  }

  /** Naming the presenter makes the sidecar show an open questionnaire afresh. */
  attach(screen: AttachedScreen): void {
    this.#screen = screen;
    if (this.#attention) screen.attention(this.#attention);
    for (const details of this.#unrecorded.splice(0)) screen.record(details);
    if (!screen.presenter.listsWaiting && !screen.presenter.listsPending) this.#waiting.clear();
    this.#list();
    this.sidecar.configure({ presenter: screen.presenter });
  }

  detach(screen: AttachedScreen): void {
    if (this.#screen === screen) this.#screen = undefined;
  }

  #forgetList(): void {
    this.#waiting.clear();
    this.#list();
  }

  #list(): void {
    this.#screen?.list(this.#waiting.items);
  }

  /** What a departing session replies is not the user's doing. The request waits to be sent to the next one. */
  async #relay<Reply>(ask: (screen: AttachedScreen) => Reply | Promise<Reply>, signal: AbortSignal): Promise<Reply> {
    const screen = this.#screen;
    try {
      const reply = screen && { value: await ask(screen) };
      if (reply && screen === this.#screen) return reply.value;
    } catch (error) {
      if (screen === this.#screen) throw error;
    }
    return withdrawn(signal);
  }
}

import type { Handlers } from "../../protocol/connection.ts";
import type { ShownView } from "../../protocol/host/shown-view.ts";
import { Sidecar } from "../../protocol/host/sidecar.ts";
import { SOCKET_VARIABLE } from "../../protocol/paths.ts";
import type { Details } from "../../protocol/schemas/details.ts";
import type { Params, Presenter } from "../../protocol/schemas/methods.ts";

/** The session whose screen the sidecar is using. */
export interface Audience extends Required<Pick<Handlers, "dialog/select" | "dialog/input" | "explain" | "warning">> {
  readonly presenter: Presenter;
  show(shown: ShownView): void;
  attention(attention: Params<"attention">): void;
  record(details: Details): void;
}

const withdrawn = (signal: AbortSignal): Promise<never> =>
  new Promise((_, reject) => {
    if (signal.aborted) reject(signal.reason);
    signal.addEventListener("abort", () => reject(signal.reason));
  });

/** The sidecar of this pi process. It outlasts /reload, /new and resume, since running subagents hold its socket. */
export class Station {
  readonly sidecar: Sidecar;
  readonly #unrecorded: Details[] = [];
  #audience: Audience | undefined;
  #attention: Params<"attention"> | undefined;

  constructor(script: string, presenter: Presenter) {
    this.sidecar = new Sidecar({
      script,
      client: "pi",
      presenter,
      show: (shown) => this.#audience?.show(shown),
      attention: (attention) => {
        this.#attention = attention.active ? attention : undefined;
        this.#audience?.attention(attention);
      },
      handlers: {
        "dialog/select": (dialog, signal) =>
          this.#relay((audience) => audience["dialog/select"](dialog, signal), signal),
        "dialog/input": (dialog, signal) => this.#relay((audience) => audience["dialog/input"](dialog, signal), signal),
        explain: (params, signal) => this.#relay((audience) => audience.explain(params, signal), signal),
        warning: (params) => this.#audience?.warning(params),
        "ask/ended": ({ details }) => {
          if (this.#audience) this.#audience.record(details);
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
  attach(audience: Audience): void {
    this.#audience = audience;
    if (this.#attention) audience.attention(this.#attention);
    for (const details of this.#unrecorded.splice(0)) audience.record(details);
    this.sidecar.configure({ presenter: audience.presenter });
  }

  detach(audience: Audience): void {
    if (this.#audience === audience) this.#audience = undefined;
  }

  /** What a departing session replies is not the user's doing. The request waits to be sent to the next one. */
  async #relay<Reply>(ask: (audience: Audience) => Reply | Promise<Reply>, signal: AbortSignal): Promise<Reply> {
    const audience = this.#audience;
    try {
      const reply = audience && { value: await ask(audience) };
      if (reply && audience === this.#audience) return reply.value;
    } catch (error) {
      if (audience === this.#audience) throw error;
    }
    return withdrawn(signal);
  }
}

// pi loads the extension anew for each session, so a module's variable would not last.
const STATION = Symbol.for("pi-ask-sidecar.station");
const processWide = globalThis as { [STATION]?: Station };

export const currentStation = (): Station | undefined => processWide[STATION];

export function openStation(script: string, presenter: Presenter): Station {
  processWide[STATION] ??= new Station(script, presenter);
  return processWide[STATION];
}

export async function closeStation(): Promise<void> {
  const station = currentStation();
  delete processWide[STATION];
  await station?.sidecar.stop();
}

// What the inbox in a terminal and `ask-sidecar web` share.
import { setTimeout as sleep } from "node:timers/promises";
import { trustedAnnouncements } from "../../client/inbox/sidecar-link.ts";
import type { WaitingRow, WaitingRows } from "../../client/inbox/waiting-rows.ts";
import { Sidecar, type SidecarOptions } from "../../client/sidecar/sidecar.ts";
import { SocketAsker } from "../../client/sidecar/socket-asker.ts";
import type { Result } from "../../protocol/schemas/methods.ts";
import { loadSharedSettings } from "../../protocol/settings/shared.ts";
import { messageOf } from "../../protocol/wire/errors.ts";
import { inboxPath } from "../../protocol/wire/socket-paths.ts";
import { CLIENT, SIDECAR_SCRIPT } from "../own-sidecar.ts";

export const FIX_THE_FOLDER = "Fix that, or name another folder in ASK_SIDECAR_STATE_DIR.";

/** Throws, with the fix, if no inbox can open there. */
export async function checkStateFolder(): Promise<void> {
  const presence = await new SocketAsker(inboxPath(), CLIENT).inspect();
  if (presence.kind === "faulty") throw new Error(`The inbox can't open. ${presence.fault}`);
  try {
    trustedAnnouncements();
  } catch (error) {
    throw new Error(`The inbox can't open: ${messageOf(error)}`);
  }
}

export const whoseQuestions = (): string =>
  `${loadSharedSettings().settings.share ? "Every agent's" : "Sharing is off, so only headless agents'"} questions`;

/** The sidecar that takes the headless askers. An inbox is a screen of it as of any other. */
export class InboxSidecar {
  readonly sidecar: Sidecar;
  /** Rejects, with the fix, if it can't listen. */
  readonly started: Promise<Result<"initialize">>;
  readonly #screens = new Set<WaitingRows>();
  #screenSocket: string | undefined;

  constructor(hello: SidecarOptions["hello"], warn: (message: string) => void) {
    const socket = inboxPath();
    this.sidecar = new Sidecar({
      script: SIDECAR_SCRIPT,
      client: CLIENT,
      presenter: { presents: "nothing" },
      socket,
      hello: { ...hello, waitsForScreens: true, waitsForSocket: true },
      started: ({ screenSocket }) => {
        const isReplacement = this.#screenSocket !== undefined;
        this.#screenSocket = screenSocket ?? this.#screenSocket;
        if (isReplacement) for (const screen of this.#screens) void this.#attachToOwn(screen);
      },
      handlers: { warning: ({ message }) => warn(message) },
    });
    this.started = this.sidecar.start().then((started) => {
      if (started.socket && started.screenSocket) return started;
      throw new Error(`The inbox can't listen${started.socket ? " for screens" : ` at ${socket}`}. ${FIX_THE_FOLDER}`);
    });
    // `attach` reports it.
    this.started.catch(() => {});
  }

  /** To this sidecar and all others. Resolves once each has said what waits there, or been silent for `patienceMs`. */
  async attach(screen: WaitingRows, patienceMs: number): Promise<void> {
    const patiently = (step: Promise<void>): Promise<void> => Promise.race([step, sleep(patienceMs)]);
    this.#screens.add(screen);
    await Promise.all([
      patiently(screen.sidecars.start()),
      this.started.then(() => patiently(this.#attachToOwn(screen))),
    ]);
  }

  detach(screen: WaitingRows): void {
    this.#screens.delete(screen);
    screen.close();
  }

  /** Those of a screen's rows that wait in this sidecar. */
  rowsIn(screen: WaitingRows): WaitingRow[] {
    return this.#screenSocket === undefined ? [] : screen.rowsAt(this.#screenSocket);
  }

  /** Where nothing is shared, it is not announced. */
  async #attachToOwn(screen: WaitingRows): Promise<void> {
    if (this.#screenSocket) await screen.sidecars.attach(this.#screenSocket).catch(() => {});
  }
}

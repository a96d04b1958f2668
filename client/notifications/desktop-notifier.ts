import type { DesktopNotice, Waiting } from "../../protocol/schemas/waiting.ts";
import { loadSharedSettings } from "../../protocol/settings/shared.ts";
import { identify, sequenceFor } from "./terminals.ts";
import { askTmux, throughTmux } from "./tmux.ts";

const BURST_MS = 3000;

export type DesktopRoute =
  | { kind: "unknown" }
  /** tmux would drop the sequence. */
  | { kind: "blocked"; terminal: string }
  | { kind: "open"; terminal: string; sequence(notice: DesktopNotice): string };

/** How a notification gets from this process's terminal to the desktop just now. */
export async function findDesktopRoute(env: NodeJS.ProcessEnv = process.env): Promise<DesktopRoute> {
  const tmux = env.TMUX ? await askTmux(env) : undefined;
  const terminal = identify(tmux ?? { term: env.TERM ?? "", program: env.TERM_PROGRAM ?? "" }, env);
  if (!terminal) return { kind: "unknown" };
  if (tmux?.blocksPassthrough) return { kind: "blocked", terminal: terminal.name };
  const sequence = (notice: DesktopNotice): string => {
    const plain = sequenceFor(terminal, notice, crypto.randomUUID());
    return tmux ? throughTmux(plain) : plain;
  };
  return { kind: "open", terminal: terminal.name, sequence };
}

type Listed = Pick<Waiting, "id" | "notification">;

/** Has the terminal tell of each questionnaire that joins a list. Of several that come together, it tells the first. */
export class DesktopNotifier {
  readonly #write: (sequence: string) => void;
  #listed: Set<string> | undefined;
  #last: { id: string; at: number } | undefined;

  /** `write` must lead to a terminal. */
  constructor(write: (sequence: string) => void) {
    this.#write = write;
  }

  /** What is in the first list waited before the person came, and is no news. */
  follow(rows: Listed[]): void {
    const [before, last] = [this.#listed, this.#last];
    this.#listed = new Set(rows.map(({ id }) => id));
    const { id, notification } = rows.find((row) => row.notification && before?.has(row.id) === false) ?? {};
    const isInBurst = last && this.#listed.has(last.id) && performance.now() - last.at < BURST_MS;
    if (id === undefined || !notification || isInBurst) return;
    this.#last = { id, at: performance.now() };
    // The notification waits until the question is drawn. A failure is ignored, since the question is on screen anyway.
    setImmediate(() => this.#notify(id, notification).catch(() => {}));
  }

  async #notify(id: string, notice: DesktopNotice): Promise<void> {
    if (!loadSharedSettings().settings.notify.terminal) return;
    const route = await findDesktopRoute();
    if (route.kind === "open" && this.#listed?.has(id)) this.#write(route.sequence(notice));
  }
}

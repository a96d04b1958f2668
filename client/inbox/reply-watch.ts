import type { Connection } from "../../protocol/wire/connection.ts";

/** Longer than a sidecar waits for a slow disk. */
const SILENT_AFTER_MS = 1500;

/**
 * Tells a frozen sidecar from a quiet one. It checks a sidecar only when the person needs that sidecar, so nothing
 * polls.
 */
export class ReplyWatch {
  readonly #asked = new Set<Connection>();
  readonly #report: (sidecar: Connection, isSilent: boolean) => void;

  constructor(report: (sidecar: Connection, isSilent: boolean) => void) {
    this.#report = report;
  }

  async check(sidecar: Connection | undefined): Promise<void> {
    if (!sidecar || this.#asked.has(sidecar)) return;
    this.#asked.add(sidecar);
    let isSilent = false;
    const silence = setTimeout(() => {
      isSilent = true;
      this.#report(sidecar, true);
    }, SILENT_AFTER_MS).unref();
    await sidecar.request("ping", {}).catch(() => {});
    clearTimeout(silence);
    this.#asked.delete(sidecar);
    if (isSilent) this.#report(sidecar, false);
  }
}

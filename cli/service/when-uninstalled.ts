// Once the package is uninstalled, no command is left that could stop the service, so the service has to notice.
import { existsSync } from "node:fs";
import { listWaiting } from "../../client/inbox/list-waiting.ts";
import { FileWatch } from "../../protocol/file-watch.ts";
import { currentScript } from "../../protocol/install/own-command.ts";
import { MINUTE_MS } from "../../protocol/result/waiting-words.ts";
import { CLI_SCRIPT, CLIENT } from "../own-sidecar.ts";

/** An upgrade removes the package too, for as long as npm takes to fetch and build the next. */
const UPGRADE_MS = 5 * MINUTE_MS;

const isInstalled = (): boolean => existsSync(currentScript(CLI_SCRIPT));

/** Calls `gone` once the package has been missing for a while, and no question depends on the service. */
export function whenUninstalled(gone: () => void): void {
  let timer: NodeJS.Timeout | undefined;
  function follow(): void {
    if (!isInstalled()) timer ??= setTimeout(check, UPGRADE_MS).unref();
    else if (timer) {
      clearTimeout(timer);
      timer = undefined;
    }
  }
  async function check(): Promise<void> {
    const { headless } = await listWaiting(CLIENT).catch(() => ({ headless: [] }));
    timer = undefined;
    if (headless.length === 0 && !isInstalled()) gone();
    else follow();
  }
  new FileWatch({ paths: () => [currentScript(CLI_SCRIPT)], changed: follow }).isOn = true;
}

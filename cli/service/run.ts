// The service's own process. It keeps the shared sidecar running, and the page and Telegram if those are set up.
import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer } from "node:net";
import { SharedLink } from "../../client/inbox/shared-link.ts";
import {
  type RunningService,
  readServiceState,
  runningServicePath,
  type ServiceState,
  serviceSocketPath,
  serviceStatePath,
} from "../../protocol/background/service-state.ts";
import { VERSION } from "../../protocol/constants.ts";
import { writeStoredAtOnce } from "../../protocol/state-folder/stored-file.ts";
import { messageOf } from "../../protocol/wire/errors.ts";
import { PrivateSocket } from "../../protocol/wire/private-socket.ts";
import { Interruption } from "../interruption.ts";
import { STARTER } from "../own-sidecar.ts";
import { DEFAULT_PORT } from "../web/limits.ts";
import type { ServedPage } from "../web/served-page.ts";
import { serveTelegram } from "./telegram.ts";
import { whenUninstalled } from "./when-uninstalled.ts";

const WEB_RUNS = "`ask-sidecar web` is serving the page. End it, and run `ask-sidecar service start --web` again.";

async function openPage(
  { web = {}, lastPort }: ServiceState,
  sidecar: SharedLink,
  displaced: () => void,
): Promise<ServedPage> {
  const [{ readAddress }, { servePage }] = await Promise.all([
    import("../web/address.ts"),
    import("../web/served-page.ts"),
  ]);
  const wanted = readAddress(web, [DEFAULT_PORT]);
  const ports = wanted.ports[0] === 0 && lastPort ? [lastPort, 0] : wanted.ports;
  const page = await servePage({ ...wanted, ports }, { sidecar, isInbox: false, displaced });
  if (!page) throw new Error(WEB_RUNS);
  return page;
}

export async function runService(): Promise<void> {
  const state = readServiceState();
  if (!state) throw new Error("The service is off. Turn it on with `ask-sidecar service start`.");
  const interruption = new Interruption();
  const quit = once(interruption.signal, "abort");
  const end = (): void => interruption.interrupt("SIGTERM");
  const running: RunningService = { version: 1, pid: process.pid, release: VERSION };
  let isReady = false;
  function save(): void {
    if (isReady) writeStoredAtOnce(runningServicePath(), running);
  }
  /** The state folder was deleted, which must not turn the service off in silence. */
  function restore(): void {
    if (isReady && state && !readServiceState()) writeStoredAtOnce(serviceStatePath(), state);
    save();
  }
  function saveIfPossible(): void {
    try {
      save();
    } catch {
      // The news may be about that very folder.
    }
  }
  function warn(message: string): void {
    running.lastWarning = message;
    saveIfPossible();
  }
  const socket = new PrivateSocket(
    createServer((peer) => peer.destroy()).on("error", () => {}),
    {
      path: serviceSocketPath(),
      announcement: { path: runningServicePath(), write: restore },
      loss: "the service can't be found",
      warn,
      taken: end,
    },
  );
  if (!(await socket.open())) throw new Error(running.lastWarning ?? "The service is running already.");
  const sidecar = new SharedLink(STARTER, { warn, warned: warn });
  let page: ServedPage | undefined;
  let telegram: Awaited<ReturnType<typeof serveTelegram>>;
  try {
    await sidecar.start();
    // Questions must still wait and push where the page can't be served.
    try {
      page = state.web && (await openPage(state, sidecar, end));
    } catch (error) {
      running.pageFault = messageOf(error);
    }
    running.page = page && { url: page.server.address.url.href, port: page.server.address.port };
    telegram = await serveTelegram(sidecar, {
      warn,
      failed(cause) {
        running.telegramFault = cause;
        saveIfPossible();
      },
    });
    isReady = true;
    save();
    whenUninstalled(() => {
      isReady = false;
      rmSync(serviceStatePath(), { force: true });
      end();
    });
    await quit;
  } finally {
    isReady = false;
    await Promise.all([page?.close(), telegram?.close()]);
    socket.close();
    sidecar.close();
  }
}

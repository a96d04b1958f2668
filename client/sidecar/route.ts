import { loadSharedSettings } from "../../protocol/settings/shared.ts";
import { inboxPath, SOCKET_VARIABLE } from "../../protocol/wire/socket-paths.ts";
import { SocketAsker } from "./socket-asker.ts";

interface SocketRoute {
  kind: "parent" | "inbox";
  asker: SocketAsker;
  auto: boolean;
  /** It can't be asked, and nobody else is there. Asking fails with this cause. */
  fault?: string;
}

export type Route = ({ kind: "screen" | "driver" | "nobody" } | SocketRoute) & {
  /** For the user: why a parent that is there is not the one asked, or a fault in the settings. */
  warning?: string;
};

interface RouteOptions {
  client: string;
  /** The asker has a screen of its own. */
  screen: boolean;
  /** Whoever drives the asker can show dialogs. */
  driver: boolean;
}

async function routeAt(
  kind: SocketRoute["kind"],
  path: string | undefined,
  client: string,
): Promise<(SocketRoute & Pick<Route, "warning">) | undefined> {
  if (!path) return undefined;
  const asker = new SocketAsker(path, client);
  const presence = await asker.inspect();
  if (presence.kind === "absent") return undefined;
  return presence.kind === "faulty"
    ? { kind, asker, auto: false, fault: presence.fault }
    : // An asker that has a sidecar of its own gets this warning from there.
      { kind, asker, auto: presence.auto, warning: loadSharedSettings().warning };
}

/** Who gets asked. Call it for each question: parents and inboxes come and go. */
export async function findRoute({ client, screen, driver }: RouteOptions): Promise<Route> {
  if (screen) return { kind: "screen" };
  const parent = await routeAt("parent", process.env[SOCKET_VARIABLE], client);
  if (parent && !parent.fault) return parent;
  const next = driver ? ({ kind: "driver" } as const) : await routeAt("inbox", inboxPath(), client);
  if (!parent) return next ?? { kind: "nobody" };
  if (!next || (next.kind !== "driver" && next.fault)) return parent;
  return { ...next, warning: `Questions can't go to the parent's screen. ${parent.fault}` };
}

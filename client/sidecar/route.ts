import { loadSharedSettings } from "../../protocol/settings/shared.ts";
import { inboxPath, SOCKET_VARIABLE } from "../../protocol/wire/socket-paths.ts";
import { inspect, type Presence } from "./greeting.ts";
import { audienceAt, findShared, type Starter } from "./shared-process.ts";
import { SocketAsker } from "./socket-asker.ts";

interface SocketRoute {
  kind: "parent" | "inbox" | "service";
  asker: SocketAsker;
  auto: boolean;
  /** Set if this sidecar can't be asked and nobody else is there. Asking then fails with this cause. */
  fault?: string;
}

export type Route = ({ kind: "screen" | "driver" | "nobody" } | SocketRoute) & {
  /** For the user: why a parent that is there is not the one asked, or a fault in the settings. */
  warning?: string;
};

interface RouteOptions extends Starter {
  /** The asker has a screen of its own. */
  screen: boolean;
  /** Whoever drives the asker can show dialogs. */
  driver: boolean;
}

function routeAt(
  kind: "parent" | "inbox",
  path: string,
  presence: Presence,
  { client, script }: Starter,
): (SocketRoute & Pick<Route, "warning">) | undefined {
  const asker = new SocketAsker(path, client, { script });
  if (presence.kind === "faulty") return { kind, asker, auto: false, fault: presence.fault };
  const audience = audienceAt(presence);
  if (presence.kind === "absent" || audience === "nobody") return undefined;
  // This asker starts no sidecar that would warn of a fault in the settings, so the route carries the warning.
  const { warning } = loadSharedSettings();
  return { kind: audience === "service" ? audience : kind, asker, auto: presence.auto, warning };
}

/** Who gets asked. Call it for each question: parents and inboxes come and go. */
export async function findRoute(options: RouteOptions): Promise<Route> {
  const { client, screen, driver } = options;
  if (screen) return { kind: "screen" };
  const given = process.env[SOCKET_VARIABLE];
  // In a container, the socket that is given is the shared sidecar's.
  const parent = given ? routeAt("parent", given, await inspect(given, client), options) : undefined;
  if (parent && !parent.fault) return parent.kind === "service" && driver ? { kind: "driver" } : parent;
  const next = driver
    ? ({ kind: "driver" } as const)
    : routeAt("inbox", inboxPath(), await findShared(options), options);
  if (!parent) return next ?? { kind: "nobody" };
  if (!next || (next.kind !== "driver" && next.fault)) return parent;
  return { ...next, warning: `Questions can't go to the parent's screen. ${parent.fault}` };
}

import { inboxPath, SOCKET_VARIABLE } from "../paths.ts";
import { SocketAsker } from "./socket-asker.ts";

export type Rung =
  { kind: "screen" | "driver" | "nobody" } | { kind: "parent" | "inbox"; asker: SocketAsker; auto: boolean };

interface Situation {
  client: string;
  /** The asker has a screen of its own. */
  screen: boolean;
  /** Whoever drives the asker can show dialogs. */
  driver: boolean;
}

/** Who gets asked. Call it for each question: parents and inboxes come and go. */
export async function findRung({ client, screen, driver }: Situation): Promise<Rung> {
  async function listening(kind: "parent" | "inbox", path: string | undefined): Promise<Rung | undefined> {
    if (!path) return undefined;
    const asker = new SocketAsker(path, client);
    const mode = await asker.probe();
    return mode && { kind, asker, auto: mode.auto };
  }

  if (screen) return { kind: "screen" };
  const parent = await listening("parent", process.env[SOCKET_VARIABLE]);
  if (parent) return parent;
  if (driver) return { kind: "driver" };
  return (await listening("inbox", inboxPath())) ?? { kind: "nobody" };
}

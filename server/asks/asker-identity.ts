// Who asks, and the id that their key stands for.
import { randomUUID } from "node:crypto";
import { cleanLine, clip } from "../../protocol/clean-text.ts";
import { askerIn } from "../../protocol/result/summary.ts";
import type { Origin } from "../../protocol/schemas/call.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import { entryId } from "../../protocol/state-folder/entry-id.ts";
import { withTilde } from "../../protocol/state-folder/folders.ts";

export type Side = "host" | "socket";

export interface AskerIdentity {
  side: Side;
  /** Shown when an asker on the socket gives no name of its own. */
  client: string;
}

export function originOf(
  { side, client }: AskerIdentity,
  { origin }: Pick<Params<"ask">, "origin">,
): Origin | undefined {
  const given: Origin = typeof origin === "string" ? { name: origin } : (origin ?? {});
  const name = given.name || (side === "socket" ? client : undefined);
  const { cwd } = given;
  return side === "socket" || name || cwd ? { name: name && clip(name, 200), cwd: cwd && clip(cwd, 1000) } : undefined;
}

/** A key is the asker's own: the same one from another side or origin names another questionnaire. */
export function idOf(asker: AskerIdentity, params: Pick<Params<"ask">, "key" | "origin">): string {
  const origin = originOf(asker, params);
  return entryId(asker.side, params.key ?? randomUUID(), origin);
}

/** It may have been deleted. */
function ownFolder(): string | undefined {
  try {
    return process.cwd();
  } catch {
    return undefined;
  }
}

/** Away from its own screen, even a host needs a name. It shares its folder with its sidecar. */
export function shownOriginOf(asker: AskerIdentity, params: Pick<Params<"ask">, "origin" | "shownAs">): Origin {
  const { name, cwd } = { ...originOf(asker, params), ...params.shownAs };
  const origin = { name: name || asker.client, cwd: cwd || (asker.side === "host" ? ownFolder() : undefined) };
  return originOf(asker, { origin }) ?? {};
}

/** As the person sees it. */
export const askerLabel = (origin: Origin | undefined): string | undefined =>
  askerIn({ name: origin?.name, cwd: origin?.cwd && withTilde(origin.cwd) });

/** Where the asker's files are. A name that a screen can't be sent as it is would lead to another folder. */
export function folderOf(side: Side, origin: Origin | undefined): string | undefined {
  if (!origin?.cwd) return side === "host" ? "." : undefined;
  return cleanLine(origin.cwd) === origin.cwd ? origin.cwd : undefined;
}

// The calls of this branch, as the history lists them and as reopening needs them.
import type { ExtensionContext, SessionEntry } from "@mariozechner/pi-coding-agent";
import { readCall } from "../../protocol/call/read-call.ts";
import { interruptedResult } from "../../protocol/result/result.ts";
import type { Details } from "../../protocol/schemas/details.ts";
import { isDetails } from "../../protocol/validators.generated.js";
import { wasNeverShown } from "../compat/pi-tool-errors.ts";
import { type Asked, askedIn, toolResultOf } from "./asked.ts";
import { dataOf, detailsIn, storedResults } from "./entries.ts";
import { asSeenInPi } from "./screen-name.ts";

/** A call with no result counts as interrupted. A result's own key comes first: in a fork it names the session that asked. */
export function detailsFor(asked: Asked, later: SessionEntry[]): Details | undefined {
  const result = toolResultOf(asked, later);
  const details: unknown = result?.details;
  const reading = readCall(asked.call);
  if (reading.kind === "refused" || (result && wasNeverShown(result))) return undefined;
  if (isDetails(details)) return details;
  const { title, description } = reading.call;
  return { ...interruptedResult(asked.call, asked.key).details, title, description, origin: asked.origin };
}

/** Oldest first: every result but a pending one that another followed, and each call that a crash or a fault left without one. */
export function pastCalls(ctx: ExtensionContext, toolName: string): { timestamp: string; details: Details }[] {
  const branch = ctx.sessionManager.getBranch();
  // A call that joined another is listed as that one.
  const joined = branch.map((entry) => dataOf(entry, "ask-user-joined")?.key);
  const listed = new Set([...joined, ...storedResults(ctx).map(({ details }) => details.key)]);
  function withoutResult(asked: Asked, index: number): Details[] {
    if (listed.has(asked.key)) return [];
    listed.add(asked.key);
    const later = branch.slice(index);
    const result = toolResultOf(asked, later);
    // Any other result is listed in its own place, or is another extension's.
    const details = result && !result.isError ? undefined : detailsFor(asked, later);
    return details?.key === asked.key ? [details] : [];
  }
  const all = branch.flatMap((entry, index) => {
    const stored = asSeenInPi(detailsIn(entry));
    const own = stored ? [stored] : askedIn(ctx, entry, toolName).flatMap((asked) => withoutResult(asked, index));
    return own.map((details) => ({ timestamp: entry.timestamp, details }));
  });
  const isReplaced = ({ ending, key }: Details, at: number): boolean =>
    ending === "pending" &&
    all.slice(at + 1).some(({ details }) => details.key === key && details.ending !== "interrupted");
  return all.filter(({ details }, at) => !isReplaced(details, at));
}

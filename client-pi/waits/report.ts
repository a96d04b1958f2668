import type { ExtensionAPI, ExtensionContext } from "@mariozechner/pi-coding-agent";
import { type AnsweredWait, reportWait, type WaitReport } from "../../client/waits/report-wait.ts";
import { lastReply, originOf } from "../transcript/conversation.ts";

export const AGENT = "pi";

interface Reporter {
  pi: ExtensionAPI;
  ctx: ExtensionContext;
  /** The path of `dist/sidecar.cjs`. */
  script: string;
}

/** The wait goes to the shared sidecar. In pi's own sidecar it would open and ring in the terminal that shows it anyway. */
export const reportFromPi = (
  { pi, ctx, script }: Reporter,
  wait: WaitReport["wait"],
  signal: AbortSignal,
): Promise<AnsweredWait | undefined> =>
  reportWait(
    { client: AGENT, script },
    { agent: AGENT, origin: originOf(pi, ctx), pid: process.pid, lastMessage: lastReply(ctx), wait },
    signal,
  );

import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import { cleanText } from "../protocol/clean-text.ts";

export type Notices = Record<"tell" | "warn", (message: string) => void>;

/** What the user is told: in pi's transcript, or on stderr when it has no UI. Nothing once the session has `ended`. */
export function noticesOf(ctx: ExtensionContext, ended: AbortSignal): Notices {
  const notifier = (type: "info" | "warning") => (message: string) => {
    if (ended.aborted) return;
    if (ctx.hasUI) ctx.ui.notify(cleanText(message), type);
    else process.stderr.write(`${cleanText(message)}\n`);
  };
  return { tell: notifier("info"), warn: notifier("warning") };
}

/** pi pads a notice on both sides, and its full screen may add a scroll bar. */
const MARGINS = 3;

/** pi wraps a notice with no indent, so one that has an indent is wrapped first, to this. Nothing without a terminal. */
export const noticeWidth = (): number | undefined =>
  process.stdout.isTTY && process.stdout.columns > MARGINS ? process.stdout.columns - MARGINS : undefined;

import { PENDING_MARK, timeLeft } from "../../../protocol/result/waiting-words.ts";
import type { View } from "../../../protocol/schemas/view.ts";
import type { PanelTheme } from "../theme.ts";

const URGENT_SECONDS = 10;

/** The time that is left, or the mark of a pending questionnaire. */
export function clockOf(
  { countdown, pending }: Pick<View, "countdown" | "pending">,
  theme: PanelTheme,
): string | undefined {
  if (pending) return theme.fg("dim", PENDING_MARK);
  if (!countdown) return undefined;
  const { seconds, paused } = countdown;
  const clock = timeLeft(countdown);
  if (paused) return theme.fg("dim", clock);
  return seconds <= URGENT_SECONDS ? theme.fg("warning", theme.bold(clock)) : theme.fg("muted", clock);
}

export const waitingOf = ({ waiting }: View, theme: PanelTheme): string | undefined =>
  waiting > 0 ? theme.fg("muted", `${waiting} more waiting`) : undefined;

export const joined = (parts: (string | undefined | false)[], separator: string): string =>
  parts.filter(Boolean).join(separator);

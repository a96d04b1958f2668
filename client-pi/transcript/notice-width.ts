/** pi pads a notice on both sides, and its full screen may add a scroll bar. */
const MARGINS = 3;

/** pi wraps a notice with no indent, so one that has an indent is wrapped first, to this. Nothing without a terminal. */
export const noticeWidth = (): number | undefined =>
  process.stdout.isTTY && process.stdout.columns > MARGINS ? process.stdout.columns - MARGINS : undefined;

const TICK_MS = 100;
/** Well inside the three seconds after which a host takes its sidecar for frozen. */
const TICKS = 10;

/**
 * The outcome of work on the disk, or "slow" after a second or once `giveUp` aborts. The work goes on regardless.
 * It counts ticks rather than time, so that a process that was busy or suspended does not blame the disk.
 */
export function unlessSlow<T>(work: Promise<T>, giveUp: AbortSignal): Promise<T | "slow"> {
  if (giveUp.aborted) return Promise.resolve("slow");
  let ticks = 0;
  let timer: NodeJS.Timeout;
  const slow = new Promise<"slow">((resolve) => {
    timer = setInterval(() => (++ticks >= TICKS || giveUp.aborted) && resolve("slow"), TICK_MS);
  });
  return Promise.race([work, slow]).finally(() => clearInterval(timer));
}

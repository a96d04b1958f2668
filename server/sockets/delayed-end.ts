import { once } from "node:events";
import { PassThrough, type Readable } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";

/**
 * The same input, whose end comes only after `settled`. A connection closes when its input ends, and a peer that has
 * sent its last request is still owed the replies that wait for the disk.
 */
export function withDelayedEnd(source: Readable, settled: () => Promise<void>): Readable {
  const input = new PassThrough();
  source.pipe(input, { end: false });
  const ended = new Promise((resolve) => {
    for (const event of ["end", "close", "error"]) source.on(event, resolve);
  });
  void ended.then(async () => {
    // The reader keeps it paused while it holds frames, and a frame reaches its handler a turn after it is read.
    while (input.isPaused() || input.readableLength > 0) await (input.isPaused() ? once(input, "resume") : nextTurn());
    await nextTurn();
    await settled();
    input.end();
  });
  return input;
}

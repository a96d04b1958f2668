import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 60_000;

/**
 * Resolves with the time of arrival of the bytes that made `isPainted` true. Output is only stamped as it arrives,
 * and goes to the emulator every `holdMs`, so that emulating takes no CPU from the program that is being timed.
 */
export async function paintedAt(terminal, isPainted, holdMs) {
  if (isPainted(terminal.screen())) throw new Error(`It is painted before the start:\n${terminal.screen()}`);
  const receive = terminal.receive.bind(terminal);
  const held = [];
  terminal.receive = (data) => held.push({ data, at: performance.now() });
  const deadline = performance.now() + PATIENCE_MS;
  let painted;
  while (painted === undefined && !terminal.exit && performance.now() < deadline) {
    await sleep(holdMs);
    while (held.length > 0) {
      const { data, at } = held.shift();
      await receive(data);
      if (isPainted(terminal.screen())) painted ??= at;
    }
  }
  delete terminal.receive;
  if (painted === undefined) throw new Error(`Nothing painted ${isPainted}. The screen:\n${terminal.screen()}`);
  return painted;
}

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

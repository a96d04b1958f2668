// A claim gives one process at a time the right to something, for a moment. It is an empty file named for both.
import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { stateDirectory } from "./folders.ts";
import { isOpenIn, isRunning } from "./is-running.ts";
import { PRIVATE_FILE, PRIVATE_FOLDER, savedAtOf } from "./stored-file.ts";

/** A claim this old belongs to a process that is frozen. */
const LAPSES_MS = 15_000;
const PAUSE_MS = 20;

export type Release = () => Promise<void>;

let made = 0;

const remove = (path: string): Promise<void> => rm(path, { force: true }).catch(() => {});

async function hasRival(folder: string, name: string, own: string): Promise<boolean> {
  for (const file of await readdir(folder)) {
    const [claimed, pid] = file.split(".");
    const path = join(folder, file);
    // Claims on other things are looked at only to sweep those of the dead.
    if (file === own || (claimed !== name && (Number(pid) === process.pid || isRunning(Number(pid))))) continue;
    const madeAt = (await savedAtOf(path)) ?? 0;
    if (isOpenIn(Number(pid), madeAt) && Date.now() - madeAt < LAPSES_MS) return true;
    await remove(path);
  }
  return false;
}

/**
 * Resolves with nothing if another process kept the claim for all of `patienceMs`. Each process writes its claim before
 * it looks for others, so two can both fail and try again, but never both succeed. `name` has no dot.
 */
export async function claim(name: string, patienceMs: number): Promise<Release | undefined> {
  const folder = join(stateDirectory(), "claims");
  const own = `${name}.${process.pid}.${made++}`;
  const release = (): Promise<void> => remove(join(folder, own));
  const deadline = performance.now() + patienceMs;
  try {
    await mkdir(folder, PRIVATE_FOLDER);
    for (let attempt = 1; ; attempt++) {
      await writeFile(join(folder, own), "", PRIVATE_FILE);
      if (!(await hasRival(folder, name, own))) return release;
      await release();
      // On a busy machine, the time may pass in one collision.
      if (attempt > 3 && performance.now() > deadline) return undefined;
      await sleep(PAUSE_MS * Math.min(attempt, 10) * Math.random());
    }
  } catch {
    // A folder that can't be written must not stop the work. That work reports the fault, if it matters there.
    return release;
  }
}

export async function whileClaimed<Outcome>(name: string, work: () => Promise<Outcome>): Promise<Outcome> {
  const release = await claim(name, Number.POSITIVE_INFINITY);
  try {
    return await work();
  } finally {
    await release?.();
  }
}

// A claim gives one process at a time the right to something, for a moment. It is an empty file named for both.
import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { stateDirectory } from "./folders.ts";
import { isOpenIn, isRunning } from "./is-running.ts";
import { PRIVATE_FILE, PRIVATE_FOLDER, savedAtOf } from "./stored-file.ts";

/** A claim this old belongs to a process that is frozen. */
const LAPSES_MS = 60_000;
const PAUSE_MS = 10;
const FEWEST_LOOKS = 8;

export type Release = () => Promise<void>;

let made = 0;

const remove = (path: string): Promise<void> => rm(path, { force: true }).catch(() => {});

/** The files of the other living claims to this name. Those of the dead are swept, whatever their name. */
async function rivalsOf(folder: string, name: string, own: string): Promise<string[]> {
  const rivals: string[] = [];
  for (const file of await readdir(folder)) {
    const [claimed, pid] = file.split(".");
    if (file === own || (claimed !== name && (Number(pid) === process.pid || isRunning(Number(pid))))) continue;
    const madeAt = await savedAtOf(join(folder, file));
    if (madeAt === undefined) continue;
    if (isOpenIn(Number(pid), madeAt) && Date.now() - madeAt < LAPSES_MS) rivals.push(file);
    else await remove(join(folder, file));
  }
  return rivals;
}

/**
 * Resolves with nothing if another process kept the claim for all of `patienceMs`. A process has the claim once it has
 * written its file and then found no rival, so two never both have it. `name` has no dot.
 */
export async function claim(name: string, patienceMs: number): Promise<Release | undefined> {
  const folder = join(stateDirectory(), "claims");
  const own = `${name}.${process.pid}.${made++}`;
  const release = (): Promise<void> => remove(join(folder, own));
  const deadline = performance.now() + patienceMs;
  try {
    await mkdir(folder, PRIVATE_FOLDER);
    for (let [looks, isInLine] = [1, true]; ; looks++) {
      if (isInLine) await writeFile(join(folder, own), "", PRIVATE_FILE);
      const rivals = await rivalsOf(folder, name, own);
      if (isInLine && rivals.length === 0) return release;
      // When several claims come together, only the first by name stays in line, so that one of them succeeds.
      isInLine = rivals.every((rival) => own < rival);
      // On a busy machine, the time may pass in a look or two.
      const givesUp = rivals.length > 0 && looks > FEWEST_LOOKS && performance.now() > deadline;
      if (!isInLine || givesUp) await release();
      if (givesUp) return undefined;
      if (rivals.length > 0) await sleep(PAUSE_MS * Math.min(looks, FEWEST_LOOKS));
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

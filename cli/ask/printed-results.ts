// What `ask-sidecar ask --key` remembers between runs. An acknowledgement can be lost on its way, or with a sidecar
// that had not saved it. So once a result is printed, the command goes on under another key, which has no result.
import { randomUUID } from "node:crypto";
import { utimes } from "node:fs/promises";
import { join } from "node:path";
import { SCRIPT_NAME } from "../../protocol/constants.ts";
import { isRecord } from "../../protocol/plain-data.ts";
import { entryId } from "../../protocol/state-folder/entry-id.ts";
import { digest, FIX_THE_FOLDER, journalDirectory } from "../../protocol/state-folder/folders.ts";
import { prune } from "../../protocol/state-folder/pruning.ts";
import { readStored, writeStored } from "../../protocol/state-folder/stored-file.ts";
import { messageOf } from "../../protocol/wire/errors.ts";

/** The stored format. */
interface Printed {
  version: 1;
  nextKey: string;
}

function isPrinted(value: unknown): value is Printed {
  const { version, nextKey } = (value ?? {}) as Record<string, unknown>;
  return version === 1 && typeof nextKey === "string";
}

interface UnspentKey {
  /** To send in place of the user's. */
  key: string;
  /** Call it once the result is printed. */
  spend(): Promise<void>;
}

interface KeyedRun {
  /** From `--key`. */
  given: string;
  /** From `--name`. */
  name: string | undefined;
  /** The script asks on its own terminal, where its `origin` names no folder. */
  isHere: boolean;
}

const notePath = (given: string, asker: unknown): string =>
  join(journalDirectory(), `${digest(JSON.stringify([given, asker]))}.printed`);

/** Release 0.1 kept one key for a terminal in every folder. Its entry tells whether it was asked in this one. */
async function keyOfFormerRelease({ given, name }: KeyedRun): Promise<string | undefined> {
  const note = await readStored(notePath(given, name), isPrinted);
  if (note.kind !== "found" && note.kind !== "missing") return undefined;
  const key = note.kind === "found" ? note.stored.nextKey : given;
  const id = entryId("host", key, { name: name || undefined });
  const entry = await readStored(join(journalDirectory(), `${id}.json`), isRecord);
  const shownAs = entry.kind === "found" ? entry.stored.shownAs : undefined;
  return isRecord(shownAs) && shownAs.cwd === process.cwd() ? key : undefined;
}

/**
 * The key for a folder in which nothing has been printed yet. On a socket the given key will do, since the sidecar
 * tells folders apart.
 */
async function firstKey(run: KeyedRun): Promise<string> {
  if (!run.isHere) return run.given;
  return (await keyOfFormerRelease(run)) ?? digest(JSON.stringify([run.given, process.cwd()]));
}

/**
 * A key of this folder under which this command has printed no result, on any screen. Never rejects: a fault costs a
 * warning.
 */
export async function unspentKey(run: KeyedRun, warn: (message: string) => void): Promise<UnspentKey> {
  const path = notePath(run.given, { name: run.name ?? SCRIPT_NAME, cwd: process.cwd() });

  async function moveOn(): Promise<string> {
    const printed: Printed = { version: 1, nextKey: randomUUID() };
    await writeStored(path, printed, { syncs: true }).catch((error) =>
      warn(
        `Can't note in ${path} that a result was printed (${messageOf(error)}), so a later run with this key may ` +
          `print it again. ${FIX_THE_FOLDER}`,
      ),
    );
    return printed.nextKey;
  }
  const spend = async (): Promise<void> => void (await moveOn());

  const reading = await readStored(path, isPrinted);
  // A new file makes the folder grow, so the command prunes it. The sidecar may be pruning a different folder.
  if (reading.kind === "missing") return { key: await firstKey(run), spend: () => spend().then(prune) };
  if (reading.kind === "found") {
    // Pruning goes by age, and this file must last as long as the drafts that it leads to.
    await utimes(path, new Date(), new Date()).catch(() => {});
    return { key: reading.stored.nextKey, spend };
  }
  warn(`${path} can't be read (${reading.cause}), so the question is asked afresh.`);
  return { key: reading.kind === "damaged" ? await moveOn() : randomUUID(), spend };
}

// What `ask-sidecar ask --key` remembers between runs. An acknowledgement can be lost on its way, or with a sidecar
// that had not saved it. So once a result is printed, the command goes on under another key, which has no result.
import { randomUUID } from "node:crypto";
import { utimes } from "node:fs/promises";
import { join } from "node:path";
import type { Params } from "../../protocol/schemas/methods.ts";
import { digest, journalDirectory } from "../../protocol/state-folder/folders.ts";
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

/** A key under which this command has printed no result. Never rejects: a fault costs a warning. */
export async function unspentKey(
  given: string,
  origin: Params<"ask">["origin"],
  warn: (message: string) => void,
): Promise<UnspentKey> {
  const path = join(journalDirectory(), `${digest(JSON.stringify([given, origin]))}.printed`);

  async function moveOn(): Promise<string> {
    const printed: Printed = { version: 1, nextKey: randomUUID() };
    await writeStored(path, `${JSON.stringify(printed)}\n`, { syncs: true }).catch((error) =>
      warn(
        `Can't note in ${path} that a result was printed (${messageOf(error)}), so a later run with this key may ` +
          "print it again. Fix that folder, or name another in ASK_SIDECAR_STATE_DIR.",
      ),
    );
    return printed.nextKey;
  }
  const spend = async (): Promise<void> => void (await moveOn());

  const reading = await readStored(path, isPrinted);
  // A new file is what makes the folder grow, and the sidecar may be pruning another.
  if (reading.kind === "missing") return { key: given, spend: () => spend().then(prune) };
  if (reading.kind === "found") {
    // Pruning goes by age, and this file must last as long as the drafts that it leads to.
    await utimes(path, new Date(), new Date()).catch(() => {});
    return { key: reading.stored.nextKey, spend };
  }
  warn(`${path} can't be read (${reading.cause}), so the question is asked afresh.`);
  return { key: reading.kind === "damaged" ? await moveOn() : randomUUID(), spend };
}

// The key that signs every push (VAPID). A subscription is made for one key, so the key must last.
import { join } from "node:path";
import type { VapidKeys } from "web-push";
import { fieldsIn } from "../../../protocol/plain-data.ts";
import { FIX_THE_FOLDER, lastingDirectory } from "../../../protocol/state-folder/folders.ts";
import { readStored, writeStored } from "../../../protocol/state-folder/stored-file.ts";
import { messageOf } from "../../../protocol/wire/errors.ts";

const keyPath = (): string => join(lastingDirectory(), "web", "push-key.json");

function isStored(value: unknown): value is VapidKeys {
  const { version, publicKey, privateKey } = fieldsIn(value);
  return version === 1 && /^[\w-]{87}$/.test(`${publicKey}`) && /^[\w-]{43}$/.test(`${privateKey}`);
}

/** Undefined if none was made yet. */
export async function readPushKey(): Promise<VapidKeys | undefined> {
  const reading = await readStored(keyPath(), isStored);
  if (reading.kind === "found") return reading.stored;
  if (reading.kind === "missing") return undefined;
  const fix = "Fix that, or delete the file and turn notifications on again in each browser.";
  throw new Error(`The key for pushes in ${reading.path} can't be read: ${reading.cause}. ${fix}`);
}

export async function writePushKey({ publicKey, privateKey }: VapidKeys): Promise<void> {
  await writeStored(keyPath(), { version: 1, publicKey, privateKey }, { syncs: true }).catch((error) => {
    throw new Error(`The key for pushes can't be saved: ${messageOf(error)}. ${FIX_THE_FOLDER}`);
  });
}

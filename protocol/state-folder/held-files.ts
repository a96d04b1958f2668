// For Windows, where a pipe has no owner that Node can read, and a process id is soon given out again. A process holds a
// file in this user's own folder to show that something is its own. The system lets go of the file when the process dies.
import { closeSync, constants, mkdirSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../wire/errors.ts";
import { heldDirectory } from "./folders.ts";

/** libuv's `UV_FS_O_EXLOCK` and `UV_FS_O_TEMPORARY`, which Node passes on and does not export. */
const OPENED_BY_NO_OTHER = 0x1000_0000;
const DELETED_WHEN_CLOSED = 0x40;

const pathOf = (name: string): string => join(heldDirectory(), encodeURIComponent(name));

/** Bun drops both flags, so its file names the holder. */
function holdByProcessId(path: string): () => void {
  writeFileSync(path, `${process.pid}`);
  const release = (): void => {
    process.off("exit", release);
    rmSync(path, { force: true });
  };
  process.on("exit", release);
  return release;
}

/** Returns the function that lets go of the file, to be called at most once. Throws if the file can't be made. */
export function hold(name: string): () => void {
  mkdirSync(heldDirectory(), { recursive: true });
  if (process.versions.bun) return holdByProcessId(pathOf(name));
  const file = openSync(
    pathOf(name),
    constants.O_WRONLY | constants.O_CREAT | OPENED_BY_NO_OTHER | DELETED_WHEN_CLOSED,
  );
  return () => closeSync(file);
}

/** Whether a living process of this user holds the file. */
export function isHeld(name: string): boolean {
  try {
    // A file that can be read is Bun's, or was left by a power cut. `kill` throws for another user's process.
    const holder = Number(readFileSync(pathOf(name), "utf8"));
    return holder > 0 && process.kill(holder, 0);
  } catch (error) {
    return codeOf(error) === "EBUSY";
  }
}

// Reads what a running program writes. Any of its files may be missing yet, or go between a listing and a read.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

function unlessMissing(read, nothing) {
  try {
    return read();
  } catch (error) {
    if (error.code === "ENOENT") return nothing;
    throw error;
  }
}

/** What another process has written to a file. It is empty while there is no such file. */
export const textSoFar = (path) => unlessMissing(() => readFileSync(path, "utf8"), "");

/** The `{path, text}` of every file in a folder and below it, temporary ones included. */
export function filesSoFar(folder) {
  return unlessMissing(() => readdirSync(folder, { withFileTypes: true }), []).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return filesSoFar(path);
    return entry.isFile() ? unlessMissing(() => [{ path, text: readFileSync(path, "utf8") }], []) : [];
  });
}

/** The same for the files whose name ends in `.json`, which are always whole. */
export const jsonFilesSoFar = (folder) => filesSoFar(folder).filter(({ path }) => path.endsWith(".json"));

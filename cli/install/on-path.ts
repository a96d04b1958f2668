import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** Each file on PATH that has this name, with or without one of Windows' endings for programs. */
export function pathsOnPath(name: string): string[] {
  const endings = ["", ...(process.env.PATHEXT?.split(delimiter) ?? [])];
  const folders = process.env.PATH?.split(delimiter).filter(Boolean) ?? [];
  return folders.flatMap((folder) => endings.map((ending) => join(folder, name + ending))).filter(existsSync);
}

// A link that `setup` puts in an agent's folder, for an agent that finds its plugins by looking into that folder.
import { lstatSync, mkdirSync, readlinkSync, rmdirSync, symlinkSync, unlinkSync } from "node:fs";
import { dirname, resolve } from "node:path";

export interface FolderLink {
  path: string;
  target: string;
  isWanted: boolean;
  /** A sentence on what the person loses while the link is missing. */
  withoutIt: string;
}

/** What is at the link's path. Whatever does not lead to our target is the user's. */
function foundAt({ path, target }: FolderLink): "nothing" | "ours" | "other" {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats) return "nothing";
  return stats.isSymbolicLink() && resolve(readlinkSync(path)) === target ? "ours" : "other";
}

export function linkNeedsChange(link: FolderLink): boolean {
  try {
    return (foundAt(link) === "ours") !== link.isWanted;
  } catch {
    return link.isWanted;
  }
}

/** Throws with the reason why the link can't be changed. */
export function changeLink(link: FolderLink): void {
  const { path, target, isWanted } = link;
  if (isWanted) {
    if (foundAt(link) === "other") throw new Error("something that is not ours has this name");
    mkdirSync(dirname(path), { recursive: true });
    // On Windows, a junction needs no special right. Other systems ignore the type.
    symlinkSync(target, path, "junction");
    return;
  }
  unlinkSync(path);
  try {
    rmdirSync(dirname(path));
  } catch {
    // The folder holds more than our link.
  }
}

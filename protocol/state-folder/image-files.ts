// Reading an image, and keeping its copy beside the journal.
import { constants } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import { join } from "node:path";
import { LIMITS } from "../constants.ts";
import { codeOf } from "../wire/errors.ts";
import { digest, journalDirectory } from "./folders.ts";
import { isMissing } from "./stored-file.ts";

/** How each kind starts, in hex. */
const SIGNATURES = {
  "image/png": /^89504e470d0a1a0a/,
  "image/jpeg": /^ffd8ff/,
  "image/gif": /^474946383[79]61/,
  "image/webp": /^52494646.{8}57454250/,
};

export interface ImageFile {
  kind: "image";
  data: Buffer;
  mimeType: string;
}

export type ImageReading =
  ImageFile | { kind: "missing" | "notFile" | "tooLarge" | "notImage" } | { kind: "unreadable"; code: string };

function imageIn(data: Buffer): ImageReading {
  if (data.length > LIMITS.imageBytes) return { kind: "tooLarge" };
  const start = data.toString("hex", 0, 12);
  const [mimeType] = Object.entries(SIGNATURES).find(([, signature]) => signature.test(start)) ?? [];
  return mimeType ? { kind: "image", data, mimeType } : { kind: "notImage" };
}

/** Goes by the content, not the name. Never rejects. */
export async function readImage(path: string): Promise<ImageReading> {
  let file: FileHandle | undefined;
  try {
    // Opening a named pipe would otherwise wait for a writer.
    file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const stats = await file.stat();
    if (!stats.isFile()) return { kind: "notFile" };
    return stats.size > LIMITS.imageBytes ? { kind: "tooLarge" } : imageIn(await file.readFile());
  } catch (error) {
    return isMissing(error) ? { kind: "missing" } : { kind: "unreadable", code: codeOf(error) ?? "unknown cause" };
  } finally {
    await file?.close().catch(() => {});
  }
}

/** The id follows from the content, so an image has one copy however often it is attached. */
export function placeOfCopy({ data, mimeType }: ImageFile): { id: string; path: string } {
  const id = digest(data);
  return { id, path: join(journalDirectory(), `${id}.${mimeType.slice("image/".length)}`) };
}

// What a terminal pastes when files are dropped on it, and what people copy from a file manager.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** This includes kinds of image that can't be attached, so that the person is told why they are refused. */
const IMAGE_NAME = /\.(?:png|jpe?g|gif|webp|bmp|tiff?|heic|avif)$/i;
const LONGEST_PASTE = 16_000;
/** On Windows a backslash is part of the path. */
const QUOTING = process.platform === "win32" ? /'([^']*)'|"([^"]*)"/g : /'([^']*)'|"([^"]*)"|\\(.)/g;
/** Only ASCII space parts two paths. Terminals escape no other kind, such as the U+202F in a macOS screenshot's name. */
const WORD = new RegExp(`(?:${QUOTING.source}|[^ \\t\\r\\n])+`, "g");
/** Zed writes that space as `\u{202f}`, between double quotes. */
const CODE_POINT = /\\u\{([\da-f]{1,5})\}/g;

const withCodePoints = (text: string | undefined): string | undefined =>
  text?.replace(CODE_POINT, (_, hex) => String.fromCodePoint(Number.parseInt(hex, 16)));

const unquoted = (word: string): string =>
  word.replace(QUOTING, (_, single, double, escaped) => single ?? withCodePoints(double) ?? escaped);

function pathOf(name: string, folder: string): string | undefined {
  if (!IMAGE_NAME.test(name)) return undefined;
  if (name.startsWith("~/")) return join(homedir(), name.slice(2));
  try {
    const path = name.startsWith("file://") ? fileURLToPath(name) : name;
    // A name alone is as likely to be the answer itself, unless there is such a file.
    return isAbsolute(path) || existsSync(resolve(folder, path)) ? resolve(folder, path) : undefined;
  } catch {
    return undefined;
  }
}

/** The images that a paste names, if it is nothing but their paths. */
export function imagePathsIn(pasted: string, folder: string): string[] {
  if (pasted.length > LONGEST_PASTE) return [];
  const text = pasted.trim();
  // Spaces may stand bare in a path that was copied, and are quoted in one that was dropped.
  const readings = [text.split("\n"), (text.match(WORD) ?? []).map(unquoted)]
    .map((names) => names.map((name) => pathOf(name, folder)))
    .filter((paths): paths is string[] => paths.every((path) => path !== undefined));
  return readings.find((paths) => paths.every((path) => existsSync(path))) ?? readings.at(-1) ?? [];
}

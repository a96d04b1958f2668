// Each resolves with what to tell the person, if an image was not attached.
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { cleanLine } from "../../../protocol/clean-text.ts";
import { messageOf } from "../../../protocol/wire/errors.ts";
import type { ShownView } from "../../sidecar/shown-view.ts";
import { clipboardImage } from "./clipboard.ts";

const NO_IMAGE = "The clipboard holds no image. Paste text with your terminal's own key.";
const NO_CLIPBOARD = "No clipboard can be read here (Linux needs wl-paste or xclip). Paste the image's path instead.";

export async function attachFiles(shown: ShownView, paths: string[]): Promise<string | undefined> {
  const refusals: (string | undefined)[] = [];
  for (const path of paths) refusals.push(await shown.attach(path));
  return refusals.filter(Boolean).join(" ") || undefined;
}

export async function attachFromClipboard(shown: ShownView): Promise<string | undefined> {
  let folder: string | undefined;
  try {
    const image = await clipboardImage();
    if (!image) return image === null ? NO_IMAGE : NO_CLIPBOARD;
    folder = await mkdtemp(join(tmpdir(), "ask-sidecar-"));
    const file = join(folder, "clipboard");
    await writeFile(file, image);
    return await shown.attach(file, `clipboard ${new Date().toTimeString().slice(0, 8)}`);
  } catch (error) {
    return cleanLine(`The clipboard could not be read (${messageOf(error)}). Paste the image's path instead.`);
  } finally {
    if (folder) await rm(folder, { recursive: true, force: true });
  }
}

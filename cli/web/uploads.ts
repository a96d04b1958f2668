import { randomUUID } from "node:crypto";
import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import type { IncomingMessage } from "node:http";
import { join } from "node:path";
import { cleanLine } from "../../protocol/clean-text.ts";
import { LIMITS } from "../../protocol/constants.ts";
import { FIX_THE_FOLDER } from "../../protocol/state-folder/folders.ts";
import { PRIVATE_FILE, PRIVATE_FOLDER } from "../../protocol/state-folder/stored-file.ts";
import { webDirectory } from "../../protocol/state-folder/web-announcement.ts";
import { isFailure, messageOf } from "../../protocol/wire/errors.ts";
import { WEB_LIMITS } from "./limits.ts";
import type { Pages } from "./pages.ts";
import { HttpError, readBody } from "./replies.ts";

const FILE_ENDING = ".upload";

/** Removes what a server left that was killed in mid-upload. */
export async function sweepUploads(): Promise<void> {
  const names = (await readdir(webDirectory()).catch(() => [])).filter((name) => name.endsWith(FILE_ENDING));
  await Promise.allSettled(names.map((name) => rm(join(webDirectory(), name))));
}

async function withPrivateFile(content: Buffer, use: (path: string) => Promise<unknown>): Promise<void> {
  const path = join(webDirectory(), `${randomUUID()}${FILE_ENDING}`);
  try {
    await mkdir(webDirectory(), PRIVATE_FOLDER)
      .then(() => writeFile(path, content, PRIVATE_FILE))
      .catch((error) => {
        throw new Error(`The image can't be saved: ${messageOf(error)}. ${FIX_THE_FOLDER}`);
      });
    await use(path);
  } finally {
    await rm(path, { force: true });
  }
}

/** Takes images from paired browsers. A page gives bytes and a name for the person, and never a path. */
export class UploadReceiver {
  readonly #pages: Pages;
  #running = 0;

  constructor(pages: Pages) {
    this.#pages = pages;
  }

  /** `admitted` is called once the upload counts among those that are bounded here. */
  async receive(request: IncomingMessage, query: URLSearchParams, admitted: () => void): Promise<void> {
    const [screenId, id, page] = ["screen", "id", "page"].map((field) => query.get(field));
    const name = cleanLine(query.get("name") ?? "") || "image";
    if (!screenId || !id || !/^\d{1,4}$/.test(page ?? ""))
      throw new HttpError(400, "An upload needs `screen`, `id` and a number in `page`. Reload the page.");
    if (this.#running >= WEB_LIMITS.uploads)
      throw new HttpError(429, `${WEB_LIMITS.uploads} images are on their way already. Attach this one after them.`);
    this.#running++;
    request.socket.once("close", () => this.#running--).setTimeout(WEB_LIMITS.stalledUploadMs);
    admitted();

    const content = await readBody(request, LIMITS.imageBytes);
    if (!content)
      throw new HttpError(413, `${name} is over ${LIMITS.imageBytes / 2 ** 20} MB: crop it or scale it down.`);
    // Look the screen up only now, since the page may have reconnected during the upload.
    const screen = this.#pages.screenNamed(screenId);
    if (!screen) throw new HttpError(409, "The page is offline. Attach the image again once it has reconnected.");
    await withPrivateFile(content, (path) =>
      screen.forward("image/attach", { id, page: Number(page), name, path }),
    ).catch((error) => {
      throw new HttpError(isFailure(error, "refused") ? 422 : 409, messageOf(error));
    });
  }
}

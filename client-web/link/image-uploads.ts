import { WEB_PATHS } from "../../protocol/web.ts";
import { scaledImage } from "../parts/scaled-image.ts";
import { authorization, post, ServerRefusal } from "./pairing.ts";
import { screenId } from "./server-link.ts";

export interface Upload {
  page: number;
  file: File;
  /** Why it is not attached. `canRetry` is for a lost connection. */
  failure?: { message: string; canRetry: boolean };
}

/** The images of one questionnaire that are on their way, or did not get there. */
export class ImageUploads {
  all: Upload[] = [];
  readonly #id: string;
  readonly #changed: () => void;
  /** The server hands out no file, so only an image from this tab has a picture. */
  readonly #pictures = new Map<string, string>();
  #queue: Promise<void> = Promise.resolve();

  constructor(id: string, changed: () => void) {
    this.#id = id;
    this.#changed = changed;
  }

  get isBusy(): boolean {
    return this.all.some(({ failure }) => !failure);
  }

  pictureOf({ name, bytes }: { name: string; bytes: number }): string | undefined {
    return this.#pictures.get(`${bytes} ${name}`);
  }

  add(page: number, files: Iterable<File>): void {
    for (const file of files) {
      const upload = { page, file };
      this.all = [...this.all, upload];
      this.#queue = this.#queue.then(() => this.#send(upload));
    }
    this.#changed();
  }

  replace(upload: Upload, ...by: Upload[]): void {
    this.all = this.all.flatMap((each) => (each === upload ? by : each));
    this.#changed();
  }

  release(): void {
    for (const picture of this.#pictures.values()) URL.revokeObjectURL(picture);
  }

  async #send(upload: Upload): Promise<void> {
    const { page } = upload;
    const file = await scaledImage(upload.file).catch(() => undefined);
    if (!file) {
      const message = `${upload.file.name} is not attached: this browser could not read it or scale it.`;
      return this.replace(upload, { ...upload, failure: { message, canRetry: false } });
    }
    const query = new URLSearchParams({ screen: screenId(), id: this.#id, page: `${page}`, name: file.name });
    try {
      await post(`${WEB_PATHS.images}?${query}`, { headers: authorization(), body: file });
      this.#pictures.set(`${file.size} ${file.name}`, URL.createObjectURL(file));
      this.replace(upload);
    } catch (error) {
      const canRetry = !(error instanceof ServerRefusal);
      const message = canRetry
        ? `${file.name} is not attached: the connection was lost.`
        : (error as ServerRefusal).message;
      this.replace(upload, { ...upload, failure: { message, canRetry } });
    }
  }
}

// A result as the content that pi and MCP give to a model.
import type { AskResult } from "../schemas/details.ts";
import { readImage } from "../state-folder/image-files.ts";

interface ImagePart {
  type: "image";
  /** Base64. */
  data: string;
  mimeType: string;
}

type Part = { type: "text"; text: string } | ImagePart;

/** Makes an image small enough for its way to the model, or gives undefined. `path` is the file that holds it. */
export type ImageFitter = (image: ImagePart, path: string) => ImagePart | undefined | Promise<ImagePart | undefined>;

async function partFor(path: string, fit: ImageFitter): Promise<Part> {
  const reading = await readImage(path);
  if (reading.kind !== "image") return { type: "text", text: `The user's image ${path} is gone or can't be read.` };
  const fitted = await fit({ type: "image", data: reading.data.toString("base64"), mimeType: reading.mimeType }, path);
  return fitted ?? { type: "text", text: `The user's image ${path} could not be included here. Open that file.` };
}

/** The text, then one part for each image, in the order in which the text lists them. */
export async function contentOf({ text, details }: AskResult, fit: ImageFitter): Promise<Part[]> {
  const parts: Part[] = [{ type: "text", text }];
  for (const { images = [] } of [...details.answers, details]) {
    for (const { path } of images) parts.push(await partFor(path, fit));
  }
  return parts;
}

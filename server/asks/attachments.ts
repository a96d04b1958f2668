// From a path that the person gave to an image that a questionnaire can hold.

import { basename, isAbsolute } from "node:path";
import { imagesOn } from "../../protocol/answers/sheet.ts";
import { cleanLine, clip } from "../../protocol/clean-text.ts";
import { LIMITS } from "../../protocol/constants.ts";
import type { Answers } from "../../protocol/schemas/answers.ts";
import type { Image } from "../../protocol/schemas/details.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import { FIX_THE_FOLDER, journalDirectory } from "../../protocol/state-folder/folders.ts";
import { type ImageFile, type ImageReading, placeOfCopy, readImage } from "../../protocol/state-folder/image-files.ts";
import { writeStored } from "../../protocol/state-folder/stored-file.ts";
import { codeOf, failure } from "../../protocol/wire/errors.ts";

const NAME_CHARACTERS = 80;

/** The message of a refusal is shown to the person. */
const refused = (sentence: string): Error => failure("refused", cleanLine(sentence));

export const nowhereToAttach = (): Error =>
  refused("An image can't be attached here: a secret question takes none, nor does an asker that can't use one.");

export const attachedTooLate = (): Error => refused("The image was not attached, because the question closed first.");

function faultIn(reading: Exclude<ImageReading, ImageFile>): string {
  switch (reading.kind) {
    case "missing":
      return "was not found: check its path";
    case "notFile":
      return "is not a regular file: name an image file";
    case "tooLarge":
      return `is over ${LIMITS.imageBytes / 1024 / 1024} MB: crop it or scale it down`;
    case "notImage":
      return "is not a PNG, JPEG, GIF or WebP image: convert it to one of those";
    case "unreadable":
      return `can't be read (${reading.code}): check its path and its permissions`;
  }
}

/** Copies the file beside the journal, if that page has room for it. Throws what the person is told otherwise. */
export async function copyImage(
  { path, name: given }: Params<"image/attach">,
  answers: Answers,
  page: number,
): Promise<Image> {
  const name = clip(cleanLine(given ?? "") || cleanLine(basename(path)) || "image", NAME_CHARACTERS);
  if (!isAbsolute(path)) throw refused(`${name} was named by a relative path: give its full path.`);
  const reading = await readImage(path);
  if (reading.kind !== "image") throw refused(`${name} ${faultIn(reading)}.`);
  const copy = placeOfCopy(reading);
  const count = [answers, ...answers.replies].flatMap(({ images = [] }) => images).length;
  if (count >= LIMITS.images && !imagesOn(answers, page).some(({ id }) => id === copy.id)) {
    throw refused(`These answers already have ${LIMITS.images} images: remove one to attach ${name}.`);
  }
  await writeStored(copy.path, reading.data).catch((error) => {
    throw refused(`${name} can't be copied to ${journalDirectory()} (${codeOf(error)}). ${FIX_THE_FOLDER}`);
  });
  return { ...copy, name, mimeType: reading.mimeType, bytes: reading.data.length };
}

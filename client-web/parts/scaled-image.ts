// An image as it leaves the browser: small enough for any model, and without the place where it was taken.

const LONG_SIDE = 2000;
/** Past this, an MCP client's model gets only a path. */
const MOST_BYTES = 3_750_000;
const JPEG_QUALITY = 0.85;

const PNG_GIF_OR_WEBP = /^(?:.PNG|GIF8|RIFF.{4}WEBP)/s;
/**
 * Finds EXIF or XMP data. A short chunk name must stand beside the top byte of its chunk's length, or pixels would
 * match by chance.
 */
const METADATA = /\0.{3}eXIf|(?:EXIF|XMP ).{3}\0|Raw profile type|XML:com\.adobe\.xmp|XMP DataXMP/s;

const charactersOf = async (blob: Blob): Promise<string> => new TextDecoder("latin1").decode(await blob.arrayBuffer());

/** A canvas holds only pixels, so no metadata survives it. */
function redrawn(bitmap: ImageBitmap, longSide: number, type: string): Promise<Blob> {
  const scale = Math.min(1, longSide / Math.max(bitmap.width, bitmap.height));
  const scaled = (side: number): number => Math.max(1, Math.round(side * scale));
  const [width, height] = [scaled(bitmap.width), scaled(bitmap.height)];
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = canvas.getContext("2d");
  if (!context) throw new Error("No canvas");
  context.imageSmoothingQuality = "high";
  // Paint a white background, or transparent pixels would turn black.
  context.fillStyle = "#fff";
  if (type === "image/jpeg") context.fillRect(0, 0, width, height);
  context.drawImage(bitmap, 0, 0, width, height);
  return new Promise((resolve, reject) =>
    canvas.toBlob((blob) => (blob ? resolve(blob) : reject(new Error("No image"))), type, JPEG_QUALITY),
  );
}

/** What the browser can't decode comes back as it is, so that the server's refusal names the cause. */
export async function scaledImage(file: File): Promise<File> {
  const mayBeSharp = PNG_GIF_OR_WEBP.test(await charactersOf(file.slice(0, 12)));
  if (mayBeSharp && file.size < MOST_BYTES && !METADATA.test(await charactersOf(file))) return file;
  // By default it follows the EXIF orientation. Chrome 110 throws if that is asked for by name.
  const bitmap = await createImageBitmap(file).catch(() => undefined);
  if (!bitmap) return file;
  try {
    let blob = await redrawn(bitmap, LONG_SIDE, mayBeSharp ? "image/png" : "image/jpeg");
    for (let side = LONG_SIDE; blob.size >= MOST_BYTES; side *= 0.8) blob = await redrawn(bitmap, side, "image/jpeg");
    const { type } = blob;
    const ending = type === "image/png" ? ".png" : ".jpg";
    return new File([blob], type === file.type ? file.name : file.name.replace(/(?:\.\w+)?$/, ending), { type });
  } finally {
    bitmap.close();
  }
}

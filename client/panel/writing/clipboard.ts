// A terminal pastes only text, so an image is fetched from the system's clipboard.
import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { promisify } from "node:util";
import { LIMITS } from "../../../protocol/constants.ts";
import { codeOf } from "../../../protocol/wire/errors.ts";
import { nativeClipboardImage } from "../pi-tui-compat.ts";

const TIMEOUT_MS = 5000;
/** Room for an image that is too large, in hex, so that the sidecar can say so. */
const OUTPUT_BYTES = 8 * LIMITS.imageBytes;
const TYPES = ["image/png", "image/jpeg", "image/webp", "image/gif"];
const POWERSHELL = [
  "Add-Type -AssemblyName System.Windows.Forms",
  "$image = [Windows.Forms.Clipboard]::GetImage()",
  "if ($image) { $png = New-Object IO.MemoryStream; $image.Save($png, [Drawing.Imaging.ImageFormat]::Png)",
  "[Convert]::ToBase64String($png.ToArray()) }",
].join("; ");

/** The image, or null for a clipboard that holds none. Undefined where this way to read it does not exist. */
type Reading = Uint8Array | null | undefined;

async function output(command: string, ...args: string[]): Promise<Buffer | null | undefined> {
  // Windows looks for a program in the working folder first, so that must not be the project.
  const cwd = process.platform === "win32" ? homedir() : undefined;
  const options = { cwd, encoding: "buffer", timeout: TIMEOUT_MS, maxBuffer: OUTPUT_BYTES } as const;
  try {
    return (await promisify(execFile)(command, args, options)).stdout;
  } catch (error) {
    // Each of these programs exits with a number when the clipboard lacks what was asked for.
    if (typeof (error as { code?: unknown }).code === "number") return null;
    if (codeOf(error) === "ENOENT") return undefined;
    throw error;
  }
}

async function byType(command: string, list: string[], fetch: string[]): Promise<Reading> {
  const listed = await output(command, ...list);
  if (!listed) return listed;
  const offered = listed.toString().split(/\s+/);
  const type = TYPES.find((each) => offered.includes(each)) ?? offered.find((each) => each.startsWith("image/"));
  return type ? output(command, ...fetch, type) : null;
}

async function decoded(
  printed: Promise<Buffer | null | undefined>,
  data: RegExp,
  as: BufferEncoding,
): Promise<Reading> {
  const text = await printed;
  const found = text && data.exec(text.toString());
  return found ? Buffer.from(found[1] ?? "", as) : text && null;
}

function readers(): (() => Promise<Reading>)[] {
  const { platform, env } = process;
  const xclip = ["-selection", "clipboard", "-out", "-target"];
  const all = [
    env.WAYLAND_DISPLAY && (() => byType("wl-paste", ["--list-types"], ["--no-newline", "--type"])),
    env.DISPLAY && (() => byType("xclip", [...xclip, "TARGETS"], xclip)),
    nativeClipboardImage,
    platform === "darwin" &&
      (() => decoded(output("osascript", "-e", "the clipboard as «class PNGf»"), /PNGf(\w+)/, "hex")),
    (platform === "win32" || env.WSL_DISTRO_NAME) &&
      (() => decoded(output("powershell.exe", "-NoProfile", "-STA", "-Command", POWERSHELL), /(\S+)/, "base64")),
  ];
  return all.filter((reader) => typeof reader === "function");
}

/** A machine can have several clipboards, as WSL does. The first image counts. */
export async function clipboardImage(): Promise<Reading> {
  let reading: Reading;
  for (const read of readers()) {
    const next = await read();
    if (next) return next;
    if (next === null) reading = null;
  }
  return reading;
}

const ENCODING_BY_MARK: Record<string, string> = { fffe: "utf-16le", feff: "utf-16be" };

/** A file's text, as editors and shells save it. Undefined for an encoding that could only be guessed. */
export function decodeText(bytes: Buffer): string | undefined {
  try {
    return new TextDecoder(ENCODING_BY_MARK[bytes.toString("hex", 0, 2)], { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

export const UNKNOWN_ENCODING = "is neither UTF-8 nor UTF-16 with a byte order mark. Save it as UTF-8.";

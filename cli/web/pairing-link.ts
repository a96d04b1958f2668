// Hands a pairing link to the person.
import type { PairingNotice } from "../../client/inbox/pairing-notice.ts";
import { cleanLine } from "../../protocol/clean-text.ts";
import { openInBrowser } from "./open-browser.ts";

export interface PairingLink {
  link: string;
  /** A short code for typing, which pairs one more browser. A running server of release 0.1 gives none. */
  code?: string;
  /** Sentences for the person. One of them has the code. */
  notes: string[];
}

/** Colours from the fixed part of the 256-colour palette, which no theme changes. */
const BLACK_ON_WHITE = "\x1b[38;5;16;48;5;231m";
const RESET = "\x1b[39;49m";

async function qrCodeOf(link: string): Promise<PairingNotice["qrCode"]> {
  const { renderUnicodeCompact } = await import("uqr");
  // With `invert`, uqr draws the dark modules, which suits black text on white.
  const rows = renderUnicodeCompact(link, { border: 2, invert: true }).split("\n");
  return { columns: rows[0]?.length ?? 0, lines: rows.map((row) => `${BLACK_ON_WHITE}${row}${RESET}`) };
}

export const say = (sentence: string): void => void process.stderr.write(`${cleanLine(sentence)}\n`);

/** A server must outlive whoever read its link, such as `head -1`. */
export function outliveReaders(): void {
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
}

interface PrintOptions {
  /** A sentence to print after the notes. A host that started this command does not get it, and uses its own words. */
  status: string;
  isNew: boolean;
  opens: boolean | undefined;
}

export async function printLink({ link, notes }: PairingLink, { status, isNew, opens }: PrintOptions): Promise<void> {
  const { stdout } = process;
  stdout.write(`${link}\n`);
  // The notes come before the code, so that a terminal of 24 rows still shows all of the code.
  for (const sentence of notes) say(sentence);
  if (stdout.isTTY) {
    const { columns, lines } = await qrCodeOf(link);
    // A terminal that does not know its size says 0.
    if (columns <= (stdout.columns || columns)) stdout.write(`\n${lines.join("\n")}\n\n`);
    else say(`The QR code needs ${columns} columns. Widen the terminal and run this again.`);
  }
  say(status);
  if (process.connected) {
    const notice: PairingNotice = { link, notes, isNew, qrCode: await qrCodeOf(link) };
    await new Promise((sent) => process.send?.(notice, sent));
  }
  if (opens) await openInBrowser(link);
}

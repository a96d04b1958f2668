// Reads and replaces one file of an agent's settings.
import { accessSync, constants, lstatSync, readFileSync, realpathSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { isDeepStrictEqual } from "node:util";
import { isRecord } from "../../../protocol/plain-data.ts";
import { isMissing, writeStored } from "../../../protocol/state-folder/stored-file.ts";
import { messageOf } from "../../../protocol/wire/errors.ts";

export interface FileSyntax {
  /** Throws with the cause, and quotes nothing. An empty text has no settings. */
  parse(text: string): unknown;
  /** The text with these values, and otherwise as it was. */
  patch(text: string, wanted: Record<string, unknown>): string;
}

export interface SettingsFile {
  path: string;
  syntax: FileSyntax;
  /** Few users have this file before `setup` makes it, so it is deleted once nothing is left in it. */
  goesWhenEmpty?: boolean;
}

export interface SettingsText {
  byteOrderMark: string;
  text: string;
  values: Record<string, unknown>;
}

export const NO_SETTINGS: SettingsText = { byteOrderMark: "", text: "", values: {} };

export const lineBreakOf = (text: string): string => (text.includes("\r\n") ? "\r\n" : "\n");

function readBytes(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    if (!isMissing(error)) throw new Error(`it can't be read (${messageOf(error)})`);
    if (lstatSync(path, { throwIfNoEntry: false })) throw new Error("it links to a file that is not there");
    return undefined;
  }
}

export function readSettings({ path, syntax }: SettingsFile): SettingsText {
  const bytes = readBytes(path);
  if (!bytes) return NO_SETTINGS;
  try {
    const whole = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
    const byteOrderMark = whole.startsWith("\ufeff") ? "\ufeff" : "";
    const text = whole.slice(byteOrderMark.length);
    const values = syntax.parse(text);
    if (!isRecord(values)) throw new Error("it must hold an object");
    return { byteOrderMark, text, values };
  } catch (error) {
    throw new Error(`it can't be parsed (${messageOf(error)})`);
  }
}

/** Reads its own result back, so that a layout which the syntax gets wrong costs no setting. */
export function withValues(syntax: FileSyntax, from: SettingsText, values: Record<string, unknown>): SettingsText {
  const text = syntax.patch(from.text, values);
  const isSame = isDeepStrictEqual(structuredClone(syntax.parse(text)), structuredClone(values));
  if (!isSame) throw new Error("its layout can't be kept");
  return { ...from, text, values };
}

/** Replacing a file needs no right to write it, so the user's wish is checked here. */
export function checkWritable(path: string): void {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return;
  if (!(stats.mode & 0o222)) throw new Error("it is read-only");
  accessSync(path, constants.W_OK);
}

/** In one step, since the agent may be reading. A link stays a link, and the file keeps its mode and owner. */
export function writeSettings(
  { path, goesWhenEmpty }: SettingsFile,
  { byteOrderMark, text }: SettingsText,
): Promise<void> {
  if (goesWhenEmpty && text.trim() === "{}" && lstatSync(path).isFile()) return rm(path);
  const access = statSync(path, { throwIfNoEntry: false });
  return writeStored(access ? realpathSync(path) : path, byteOrderMark + text, { syncs: true, access });
}

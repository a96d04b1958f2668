// How the processes of one Claude session tell each other what happened. A note is an empty file whose name says it
// all, so nobody reads half a note. It holds only digests, and never an input or an answer.
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stateDirectory } from "../../../protocol/state-folder/folders.ts";
import { PRIVATE_FILE, PRIVATE_FOLDER } from "../../../protocol/state-folder/stored-file.ts";
import { NOTE_KINDS, type WaitNote } from "./fate.ts";

const VERSION = "v1";
/** A waiting process reads each note at once, and remembers it. */
const KEPT_MS = 60_000;

export const notesDirectory = (): string => join(stateDirectory(), "hooks");

const namesOnDisk = (): string[] => (existsSync(notesDirectory()) ? readdirSync(notesDirectory()) : []);

const nameOfNote = ({ conversation, at, kind, call = "", wait = "", outcome = "" }: WaitNote): string =>
  [VERSION, conversation, at, kind, call, wait, outcome, process.pid].join("_");

export function noteNamed(name: string): WaitNote | undefined {
  const [version, conversation = "", at, given, ...rest] = name.split("_");
  const [call, wait, outcome] = rest.map((field) => field || undefined);
  const kind = NOTE_KINDS.find((each) => each === given);
  return version === VERSION && kind ? { conversation, at: Number(at), kind, call, wait, outcome } : undefined;
}

export const namesOfNotes = (conversation: string): string[] =>
  namesOnDisk().filter((name) => name.startsWith(`${VERSION}_${conversation}_`));

/** Stores the note and returns its name. The old notes of every session are removed first. */
export function addNote(note: WaitNote): string {
  for (const path of namesOnDisk().map((name) => join(notesDirectory(), name))) {
    const savedAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs;
    if (savedAt !== undefined && Date.now() - savedAt > KEPT_MS) rmSync(path, { force: true });
  }
  mkdirSync(notesDirectory(), PRIVATE_FOLDER);
  writeFileSync(join(notesDirectory(), nameOfNote(note)), "", PRIVATE_FILE);
  return nameOfNote(note);
}

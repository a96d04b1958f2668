// The trace that a bug report can attach: one line of JSON for each event, from every process of ours.
import { closeSync, constants, fchmodSync, fstatSync, openSync, writeSync } from "node:fs";
import { basename, resolve } from "node:path";
import { LIMITS, VERSION } from "../constants.ts";
import { renamePatientlySync } from "../state-folder/retries.ts";
import { codeOf, messageOf } from "./errors.ts";

export type TraceFields = Record<string, string | number | boolean | undefined>;

const VALUE_CHARACTERS = 200;
const PRIVATE = 0o600;
// Without O_NONBLOCK, opening a named pipe that nobody reads would never return.
const APPEND = constants.O_WRONLY | constants.O_APPEND | constants.O_CREAT | (constants.O_NONBLOCK ?? 0);

let file = process.env.ASK_SIDECAR_LOG ? resolve(process.env.ASK_SIDECAR_LOG) : undefined;
let who: string | undefined;
let warn: ((message: string) => void) | undefined;
let unreportedFault: string | undefined;

/** The trace's absolute path. Undefined when none is kept, or it can't be written. */
export const traceFile = (): string | undefined => file;

/** For a process that is all ours: names it in the trace in place of its title, and records its start and exit. */
export function traceProcess(name: string): void {
  if (file === undefined) return;
  who = name;
  trace("start", { version: VERSION, node: process.version, platform: process.platform, parent: process.ppid });
  process.on("exit", (code) => trace("exit", { code }));
}

/** Says where the one warning about an unwritable trace goes. Otherwise it goes to stderr when the process exits. */
export function onTraceFault(listener: (message: string) => void): void {
  warn = listener;
  reportFault();
}

function reportFault(): void {
  const fault = unreportedFault;
  if (!fault || !warn) return;
  unreportedFault = undefined;
  warn(fault);
}

/** Opens the file for each line, since another process may have set it aside. */
function append(path: string, line: string): void {
  const descriptor = openSync(path, APPEND, PRIVATE);
  try {
    const stats = fstatSync(descriptor);
    // /dev/stdout would put the lines among the frames.
    if (!stats.isFile()) throw new Error("it is not a regular file");
    if ((stats.mode & 0o777) !== PRIVATE) fchmodSync(descriptor, PRIVATE);
    const size = stats.size + writeSync(descriptor, line);
    if (size >= LIMITS.traceBytes) setAside(path);
  } finally {
    closeSync(descriptor);
  }
}

function setAside(path: string): void {
  try {
    renamePatientlySync(path, `${path}.old`);
  } catch (error) {
    // Another process was quicker.
    if (codeOf(error) !== "ENOENT") throw error;
  }
}

/** Reading the title aborts Node on Windows, in a console that has none: https://github.com/libuv/libuv/issues/2667 */
const hostName = (): string => basename(process.platform === "win32" ? process.execPath : process.title);

const clipped = (_: string, value: unknown): unknown =>
  typeof value === "string" ? value.slice(0, VALUE_CHARACTERS) : value;

/**
 * Appends one event. It never throws. Pass only kinds, counts, ids and words of our own: never a key, a text, a label
 * or an error's message, which may quote one.
 */
export function trace(event: string, fields?: TraceFields): void {
  if (file === undefined) return;
  const line = { time: new Date().toISOString(), pid: process.pid, who: who ?? hostName(), event };
  try {
    append(file, `${JSON.stringify({ ...line, ...fields, ...line }, clipped)}\n`);
  } catch (error) {
    unreportedFault =
      `The trace can't be written to ${file} (${messageOf(error)}), so none is kept. ` +
      "Name another file in ASK_SIDECAR_LOG.";
    file = undefined;
    process.once("exit", () => onTraceFault((message) => console.error(`ask-sidecar: ${message}`)));
    // The warning is put off, since the caller may be in the middle of a draw or a write.
    setImmediate(reportFault);
  }
}

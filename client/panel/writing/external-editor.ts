import { type StdioOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { cleanLine } from "../../../protocol/clean-text.ts";
import { decodeText, UNKNOWN_ENCODING } from "../../../protocol/decode-text.ts";
import { messageOf } from "../../../protocol/wire/errors.ts";
import type { HostTools } from "../host-tools.ts";
import { canBeSent, TOO_LARGE } from "./text-field.ts";

const IS_WINDOWS = process.platform === "win32";
/** What a shell exits with when it has no such command. */
const NOT_FOUND = 127;

/** `problem` is for the person, and leaves the text as it was. */
export type Edited = { text: string; problem?: undefined } | { problem: string };

/** In pi's order. */
const commandOf = ({ editorCommand }: HostTools): string =>
  editorCommand?.()?.trim() || process.env.VISUAL || process.env.EDITOR || (IS_WINDOWS ? "notepad" : "nano");

/** Through a shell, as git does, since the command may have arguments and quotes. Returns how it failed, if it did. */
async function run(command: string, file: string, stdio: StdioOptions): Promise<string | undefined> {
  // Without this variable, cmd.exe would prefer a `notepad.bat` in the project to the editor on the PATH.
  const editor = IS_WINDOWS
    ? spawn(`${command} "${file}"`, {
        stdio,
        shell: true,
        env: { ...process.env, NoDefaultCurrentDirectoryInExePath: "1" },
      })
    : spawn("/bin/sh", ["-c", `${command} "$1"`, "sh", file], { stdio });
  const [code, signal] = await once(editor, "close");
  if (code === NOT_FOUND) return `${command} was not found: set EDITOR to your editor.`;
  return code === 0 ? undefined : `${command} ended with ${signal ?? `code ${code}`}.`;
}

/** Lets the person edit the text in their own editor. What they saved there is never deleted unless it is returned. */
export async function editOutside(text: string, hostTools: HostTools): Promise<Edited> {
  const failed = (cause: string): Edited => ({ problem: cleanLine(`${cause} Your text here is unchanged.`) });
  try {
    const folder = await mkdtemp(join(tmpdir(), "ask-sidecar-"));
    const file = join(folder, "answer.md");
    // Editors end a file with a line break, which is not part of the text.
    await writeFile(file, text && `${text}\n`);
    const failure = await hostTools.lendTerminal((stdio) => run(commandOf(hostTools), file, stdio));
    const saved = decodeText(await readFile(file))?.replace(/\r?\n$/, "");
    if (saved === undefined) return failed(`${file} ${UNKNOWN_ENCODING}`);
    const problem = failure ?? (canBeSent(saved) ? undefined : `That is too long: ${TOO_LARGE}.`);
    if (problem && saved !== text) return failed(`${problem} What you saved is in ${file}.`);
    await rm(folder, { recursive: true, force: true });
    return problem ? failed(problem) : { text: saved };
  } catch (error) {
    return failed(`Your editor could not be used: ${messageOf(error)}.`);
  }
}

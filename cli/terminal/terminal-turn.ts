// Whose turn it is on the terminal. A process must be in the foreground, and of several there, as under `xargs -P`, one
// at a time has it. A turn lasts until the process is gone.
import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stateDirectory } from "../../protocol/state-folder/folders.ts";
import { isRunning } from "../../protocol/state-folder/is-running.ts";
import { statusOf } from "../../protocol/state-folder/process-status.ts";
import { PRIVATE_FILE, PRIVATE_FOLDER } from "../../protocol/state-folder/stored-file.ts";
import { complain } from "../exit.ts";
import type { Interruption } from "../interruption.ts";
import { keepTerminalModesAtExit, terminalDevice } from "./tty.ts";

/** On macOS each look runs `ps`. */
const LOOK_MS = process.platform === "darwin" ? 300 : 100;
/**
 * A claim is empty while its process sets up the terminal, and again while it exits. After this long, the system has
 * stopped that process, or its parent has not waited for it.
 */
const EMPTY_CLAIM_MS = 3000;
const IN_BACKGROUND =
  "This runs in the background, so it leaves the terminal alone. Bring it back with `fg`, or answer in " +
  "`ask-sidecar inbox`. To limit a question's time, use its own time-out and not the `timeout` command.";

let isOurs = false;

export const hasTurn = (): boolean => isOurs;

/** A folder that can't be written must not keep a question from being asked. The sidecar warns of that folder. */
function ifPossible<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** A file named for the terminal and this process. */
class Claim {
  readonly #folder = join(stateDirectory(), "terminals");
  readonly #terminal: string;
  readonly #path: string;

  /** The process group names the terminal best, since /dev/tty has the same device number on every terminal. */
  constructor(group: string | undefined) {
    this.#terminal = group ?? `${terminalDevice()}`;
    this.#path = join(this.#folder, `${this.#terminal}-${process.pid}`);
  }

  /** Each process writes its claim before it looks for others, so two can both fail but never both succeed. */
  make(): boolean {
    // Windows has no number that tells one console from another.
    if (process.platform === "win32") return true;
    const hasRival = ifPossible(() => {
      mkdirSync(this.#folder, PRIVATE_FOLDER);
      writeFileSync(this.#path, "", PRIVATE_FILE);
      return readdirSync(this.#folder).some((name) => this.#isRival(name));
    });
    if (hasRival) ifPossible(() => rmSync(this.#path));
    return !hasRival;
  }

  keep(): void {
    this.#write("kept");
    // Node resets the terminal after its `exit` event, which would make the next prompt echo. That prompt deletes the file.
    process.on("exit", () => this.#write(""));
  }

  #write(content: string): void {
    ifPossible(() => writeFileSync(this.#path, content, PRIVATE_FILE));
  }

  #isRival(name: string): boolean {
    const [path, [terminal, pid]] = [join(this.#folder, name), name.split("-")];
    if (!isRunning(Number(pid))) rmSync(path, { force: true });
    const found = terminal === this.#terminal && path !== this.#path && statSync(path, { throwIfNoEntry: false });
    return !!found && (found.size > 0 || Date.now() - found.mtimeMs < EMPTY_CLAIM_MS);
  }
}

/** Calls `setUp` when the turn comes, which is usually before this returns. */
export function onTurn(interruption: Interruption, setUp: () => void): { stopWaiting(): void } {
  // Without a status, the system itself stops a process in the background when it sets raw mode.
  const atFirst = statusOf(process.pid);
  const claim = new Claim(atFirst?.group);
  let timer: NodeJS.Timeout | undefined;
  const look = (status = statusOf(process.pid)): void => {
    if (status?.isInBackground || !claim.make()) {
      // The pauses differ, so that two processes do not claim at the same moment for ever.
      timer = setTimeout(look, LOOK_MS * (0.5 + Math.random()));
      return;
    }
    isOurs = true;
    interruption.whileUnhandled(setUp);
    claim.keep();
  };
  keepTerminalModesAtExit();
  look(atFirst);
  if (atFirst?.isInBackground) complain(IN_BACKGROUND);
  return { stopWaiting: () => clearTimeout(timer) };
}

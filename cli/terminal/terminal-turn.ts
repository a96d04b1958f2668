// Whose turn it is on the terminal. A process must be in the foreground, and of several there, as under `xargs -P`, one
// at a time has it. A turn lasts until the process is gone.
import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stateDirectory } from "../../protocol/state-folder/folders.ts";
import { isRunning, statOf } from "../../protocol/state-folder/is-running.ts";
import { PRIVATE_FILE, PRIVATE_FOLDER } from "../../protocol/state-folder/stored-file.ts";
import { complain } from "../exit.ts";
import type { Interruption } from "../interruption.ts";
import { keepTerminalModesAtExit, terminalDevice } from "./tty.ts";

const LOOK_MS = 100;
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

/** Only Linux tells this without a child process. Other systems stop a background process when it sets raw mode. */
function processGroup(): { id: string; isInBackground: boolean } | undefined {
  const [, , id, , , foreground] = statOf("self");
  return id === undefined ? undefined : { id, isInBackground: foreground !== "-1" && foreground !== id };
}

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
  readonly #terminal = processGroup()?.id ?? `${terminalDevice()}`;
  readonly #path = join(this.#folder, `${this.#terminal}-${process.pid}`);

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
  const claim = new Claim();
  let timer: NodeJS.Timeout | undefined;
  const look = (): void => {
    if (processGroup()?.isInBackground || !claim.make()) {
      // The pauses differ, so that two processes do not claim at the same moment for ever.
      timer = setTimeout(look, LOOK_MS * (0.5 + Math.random()));
      return;
    }
    isOurs = true;
    interruption.whileUnhandled(setUp);
    claim.keep();
  };
  keepTerminalModesAtExit();
  look();
  if (!isOurs && processGroup()?.isInBackground) complain(IN_BACKGROUND);
  return { stopWaiting: () => clearTimeout(timer) };
}

// Without our mod, no event says that a prompt was answered in Claude. `claude agents --json` says whether a session
// still waits. It is too costly to poll, so it runs only when the transcript has changed.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { noteError } from "../../../client/waits/adapter-faults.ts";
import { FileWatch } from "../../../protocol/file-watch.ts";
import { isRecord } from "../../../protocol/plain-data.ts";
import { pathsOnPath } from "../../install/on-path.ts";
import type { HeldWait } from "./held-wait.ts";
import { ownTranscriptOf } from "./transcript.ts";

const TIMEOUT_MS = 10_000;

async function sessionIn(claudePid: number): Promise<Record<string, unknown> | undefined> {
  const [claude = "claude"] = pathsOnPath(process.platform === "win32" ? "claude.exe" : "claude");
  const { stdout } = await promisify(execFile)(claude, ["agents", "--json"], {
    timeout: TIMEOUT_MS,
    windowsHide: true,
  });
  return [JSON.parse(stdout)]
    .flat()
    .filter(isRecord)
    .find(({ pid }) => pid === claudePid);
}

/** Calls `movedOn` once Claude no longer waits for this prompt or reply. */
export function watchStatus({ session, prompt, claudePid }: HeldWait, movedOn: () => void): void {
  const path = ownTranscriptOf(session);
  if (!path) return;
  const awaited = prompt.kind === "reply" ? "idle" : "waiting";
  // A turn has ended a while before its session is idle, as when a subagent works on.
  let hasBegun = prompt.kind !== "reply";
  let [isLooking, isStale] = [false, false];

  async function look(): Promise<void> {
    isStale = true;
    if (isLooking) return;
    isLooking = true;
    while (isStale) {
      isStale = false;
      const now = await sessionIn(claudePid);
      if (now?.status === awaited && now.sessionId === session.sessionId) hasBegun = true;
      else if (now && (hasBegun || now.sessionId !== session.sessionId)) return movedOn();
    }
    isLooking = false;
  }

  const changed = (): void =>
    void look().catch((error) => noteError("claude", "`claude agents --json` could not be read", error));
  new FileWatch({ paths: () => [path], changed }).isOn = true;
  changed();
}

// `ask-sidecar hook claude`, for each event of Claude's hooks and of our mod. Claude may wait for this process, so it
// loads little, and leaves each wait to a holder.
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import type { Readable, Writable } from "node:stream";
import { text } from "node:stream/consumers";
import { ownCommand } from "../../../protocol/install/own-command.ts";
import { isRecord } from "../../../protocol/plain-data.ts";
import { digest } from "../../../protocol/state-folder/folders.ts";
import { CLI_SCRIPT } from "../../own-sidecar.ts";
import { type ClaudeEvent, type ClaudePrompt, DIALOG_CALL, REPLY_CALL, readClaudeEvent } from "./claude-input.ts";
import { type HeldWait, whyReadOnly } from "./held-wait.ts";
import { addNote } from "./notes.ts";

type KnownEvent = Exclude<ClaudeEvent, { kind: "unknown" }>;

const STARTED_AT = Math.round(performance.timeOrigin);

/** Claude shows the stderr of a background hook that exits with 1 to the person, and not to its model. */
async function reportFaultySettings(): Promise<void> {
  const { warning } = (await import("../../../protocol/settings/shared.ts")).loadSharedSettings();
  if (!warning) return;
  (await import("../../exit.ts")).complain(warning);
  process.exitCode = 1;
}

async function noteFault(cause: string): Promise<void> {
  (await import("../../../client/waits/adapter-faults.ts")).noteFault("claude", cause);
}

/** Claude sets `CLAUDE_PID` for a hook. A child of the mod has only the value of an outer Claude, if any. */
const claudePidFor = ({ modAt }: KnownEvent): number =>
  (modAt === undefined && Number(process.env.CLAUDE_PID)) || process.ppid;

/** The mod sets this variable to its session, so that a Claude which was started from another is not misled. */
const hasMod = ({ session, modAt }: KnownEvent): boolean =>
  modAt !== undefined || process.env.ASK_SIDECAR_CLAUDE_MOD === session.sessionId;

/** `claude -p` runs the same hooks, and waits for them. */
const isAttended = (): boolean => process.env.CLAUDE_CODE_SESSION_ATTENDED === "1";

/** The start of each note about an event. The mod's replies and dialogs are kept apart, since they outlive a turn. */
function placeOf(event: KnownEvent): { conversation: string; at: number } {
  const { session, modAt } = event;
  const apart = event.kind !== "turnEnded" && [REPLY_CALL, DIALOG_CALL].includes(event.call) && event.call;
  const conversation = digest(JSON.stringify([claudePidFor(event), session.sessionId, session.agentId, apart]));
  return { conversation, at: modAt ?? STARTED_AT };
}

function open(event: KnownEvent, prompt: ClaudePrompt, call: string, approvals: boolean): HeldWait {
  const opened = { ...placeOf(event), kind: "opened", call, wait: randomBytes(8).toString("hex") } as const;
  const held = { prompt, session: event.session, claudePid: claudePidFor(event), hasMod: hasMod(event), opened };
  addNote(opened);
  return { ...held, readOnly: whyReadOnly(held, approvals) };
}

/**
 * Claude ends all descendants of a hook that it ends, and those would include a shared sidecar that the holder has
 * started. A shell that exits at once therefore stands between the two.
 */
function startHolder(stdout: "pipe" | "ignore"): { input: Writable; output: Readable | null } {
  const [node, args] = ownCommand(CLI_SCRIPT, "hook", "claude");
  const options = { detached: true, windowsHide: true };
  const child =
    process.platform === "win32"
      ? spawn(node, args, { ...options, stdio: ["pipe", stdout, "ignore"] })
      : spawn("/bin/sh", ["-c", '"$@" <&3 3<&- &', "sh", node, ...args], {
          ...options,
          stdio: ["ignore", stdout, "ignore", "pipe"],
        });
  child.unref();
  return { input: (child.stdin ?? child.stdio[3]) as Writable, output: child.stdout };
}

/** If the person may answer, this process waits for the holder's first line, and prints it. */
async function handOver(held: HeldWait): Promise<void> {
  const { input, output } = startHolder(held.readOnly ? "ignore" : "pipe");
  input.end(JSON.stringify({ askSidecarHolds: held }), () => input.destroy());
  if (!output) return;
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(name, () => {
      addNote({ ...held.opened, kind: "left", at: Date.now() });
      process.exit(0);
    });
  }
  let received = "";
  for await (const chunk of output.setEncoding("utf8")) {
    received += chunk;
    if (received.includes("\n")) break;
  }
  // A holder that was killed may have left half a line.
  process.stdout.write(/^[^\n]+\n/.exec(received)?.[0] ?? "");
}

async function asksSomething(lastMessage: string): Promise<boolean> {
  const { isListed } = await import("../../../client/waits/report-wait.ts");
  return isListed({ wait: { kind: "reply" }, lastMessage });
}

async function handle(event: KnownEvent, approvals: boolean): Promise<void> {
  switch (event.kind) {
    case "asked": {
      const { prompt, call } = event;
      // The mod then knows that it has nothing to withdraw.
      if (prompt.kind === "reply" && !(await asksSomething(prompt.message))) return void process.stdout.write("{}\n");
      if (prompt.kind === "question" || event.modAt !== undefined || isAttended())
        await handOver(open(event, prompt, call, approvals));
      return;
    }
    case "settled":
      addNote({ ...placeOf(event), kind: "settled", call: event.call, outcome: event.outcome });
      return event.modAt === undefined ? reportFaultySettings() : undefined;
    case "replyWithdrawn":
      return void addNote({ ...placeOf(event), kind: "ended" });
    case "turnEnded": {
      addNote({ ...placeOf(event), kind: "ended" });
      if (!isAttended() || hasMod(event)) return;
      if (approvals) await noteFault("Our mod did not load, so --approvals has no effect. See `/plugin` in Claude.");
      const { message } = event;
      if (await asksSomething(message)) await handOver(open(event, { kind: "reply", message }, REPLY_CALL, approvals));
    }
  }
}

export default async function runHook({ approvals = false }): Promise<void> {
  const input: unknown = JSON.parse(await text(process.stdin));
  // Only `handOver` writes this, for a process of the same release.
  if (isRecord(input) && input.askSidecarHolds) {
    await (await import("./holder.ts")).hold(input.askSidecarHolds as HeldWait);
    process.exit(0);
  }
  const event = readClaudeEvent(input);
  if (event.kind !== "unknown") return handle(event, approvals);
  await noteFault(`Its hook got an event with ${event.cause}.`);
}

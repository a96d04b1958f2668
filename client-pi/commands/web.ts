// The link lets its holder answer, so it goes to pi's screen only: a notice is in no session file and no context.
import { spawn } from "node:child_process";
import type { Socket } from "node:net";
import { join } from "node:path";
import type { PairingNotice } from "../../client/inbox/pairing-notice.ts";
import { besideHost, followStderr } from "../../client/sidecar/sidecar-process.ts";
import { paragraphs } from "../../protocol/clean-text.ts";
import { ownCommand } from "../../protocol/install/own-command.ts";
import type { Session } from "../session.ts";

const STDERR_KEPT = 1000;
const NO_ROOM = "The QR code does not fit. Widen the window and run /ask-user web again.";

/**
 * Runs `ask-sidecar web`, which ends at once if another is running. Otherwise it serves until its channel to this
 * process closes, so it outlasts a session and a reload, and never pi.
 */
function pairingNotice(): Promise<PairingNotice> {
  // This code runs from the bundle in dist/.
  const child = spawn(...ownCommand(join(__dirname, "cli.js"), "web"), {
    ...besideHost(),
    stdio: ["ignore", "ignore", "pipe", "ipc"],
  });
  const lastWords = followStderr(child, STDERR_KEPT);
  return new Promise<PairingNotice>((resolve, reject) => {
    const fail = (cause: string): void => reject(new Error(`The page can't be served. ${cause}`));
    child.once("message", (notice) => resolve(notice as PairingNotice));
    child.on("error", ({ message }) => fail(message));
    child.once("close", () => fail(lastWords().replace(/^ask-sidecar: /gm, "") || "Run `ask-sidecar web` to see why."));
  }).finally(() => {
    for (const handle of [child, child.channel, child.stderr as Socket | null]) handle?.unref?.();
  });
}

/** Each piece leads to the whole link, so a click works where the line is too short for it. */
function linkLines(link: string, width: number): string[] {
  const pieces = link.match(new RegExp(`.{1,${width}}`, "g")) ?? [];
  return pieces.map((piece) => `\x1b]8;;${link}\x1b\\${piece}\x1b]8;;\x1b\\`);
}

export async function showPairingLink(session: Session): Promise<void> {
  if (!session.ctx.hasUI) return session.warn("/ask-user web needs pi's own screen. Run `ask-sidecar web` instead.");
  const { link, notes, qrCode, isNew } = await pairingNotice();
  const said = [...notes, ...(isNew ? ["The page is served until this pi quits."] : [])].join("\n");
  session.tellDrawn(paragraphs(link, said), (width, theme) =>
    paragraphs(
      said,
      qrCode.columns <= width ? qrCode.lines.join("\n") : NO_ROOM,
      // Last, so that it and the code stay in view in a short window.
      linkLines(link, width)
        .map((line) => theme.fg("accent", line))
        .join("\n"),
      link.length > width && "The link is broken over lines: click it, or join them.",
    ),
  );
}

/** A user who installed only the extension has no `ask-sidecar` on PATH, so the script's own path is given too. */
export function explainPhone({ tell }: Session): void {
  tell(
    paragraphs(
      "To answer on your phone, run `ask-sidecar phone` in another terminal. It sets up the phone's browser or " +
        "Telegram, and this pi needs no restart.",
      `If that command is not found, run: node "${join(__dirname, "cli.js")}" phone`,
    ),
  );
}

import { once } from "node:events";
import { outlineLines } from "../../client/panel/draw/outline.ts";
import { SocketAsker } from "../../client/sidecar/socket-asker.ts";
import { outlineOf } from "../../protocol/result/outline.ts";
import { askerIn } from "../../protocol/result/summary.ts";
import type { Details } from "../../protocol/schemas/details.ts";
import { inboxPath } from "../../protocol/wire/socket-paths.ts";
import { Interruption } from "../exit.ts";
import { CLIENT } from "../own-sidecar.ts";
import { TerminalHost } from "../terminal/terminal-host.ts";
import { markdownTheme, theme } from "../terminal/themes.ts";
import { hasTerminal } from "../terminal/tty.ts";

const INDENT = "  ";

function record(details: Details): string {
  const time = new Date().toTimeString().slice(0, 5);
  const heading = `${theme.fg("dim", time)} ${theme.bold(askerIn(details.origin) ?? "An agent")} asked:`;
  const width = (process.stderr.columns || 80) - INDENT.length;
  // A record can't be expanded, so its lines wrap.
  const lines = outlineLines(outlineOf(details, "questions"), width, true, { theme, markdownTheme });
  return [heading, ...lines.map((line) => INDENT + line), ""].join("\n");
}

async function refuseSecondInbox(socket: string): Promise<void> {
  const presence = await new SocketAsker(socket, CLIENT).inspect();
  if (presence.kind === "faulty") throw new Error(`The inbox can't open. ${presence.fault}`);
  if (presence.kind === "listening") {
    throw new Error("An inbox is already running. Answer in its terminal, or quit it there with Ctrl+C.");
  }
}

export async function runInbox(): Promise<void> {
  const socket = inboxPath();
  await refuseSecondInbox(socket);
  if (!hasTerminal()) throw new Error("The inbox needs a terminal. Run it in one, without redirecting stderr.");
  const interruption = new Interruption();
  const quit = once(interruption.signal, "abort");
  const host: TerminalHost = new TerminalHost(interruption, {
    socket,
    handlers: { "ask/ended": ({ details }) => host.print(record(details)) },
    attention: ({ active }) => active && process.stderr.write("\x07"),
  });
  try {
    if (!(await host.asker.start()).socket) {
      // The other may have started at the same moment.
      await refuseSecondInbox(socket);
      throw new Error(
        `The inbox can't listen at ${socket}. Fix that, or name another folder in ASK_SIDECAR_STATE_DIR.`,
      );
    }
    host.print(`${theme.bold("The inbox is open.")} Your headless agents ask here. Ctrl+C quits.\n`);
    await quit;
  } finally {
    await host.close();
  }
}

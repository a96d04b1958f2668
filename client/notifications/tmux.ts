// tmux hides the terminal's name from its panes, and drops a sequence that is not wrapped for it.
import { execFile } from "node:child_process";
import type { TerminalClues } from "./terminals.ts";

const REPLY_MS = 2000;
/** A client's type is what its terminal reports. TERM_PROGRAM is that of the terminal which started the server. */
const FORMATS = ["client_termname", "client_termtype", "TERM_PROGRAM", "allow-passthrough"];

export interface TmuxClient extends TerminalClues {
  blocksPassthrough: boolean;
}

/** Asked each time, since a session moves from one terminal to another. All is empty if tmux does not reply. */
export function askTmux({ TMUX_PANE: pane }: NodeJS.ProcessEnv): Promise<TmuxClient> {
  const format = FORMATS.map((name) => `#{${name}}`).join("|");
  const args = ["display-message", "-p", ...(pane ? ["-t", pane] : []), format];
  return new Promise((resolve) => {
    execFile("tmux", args, { timeout: REPLY_MS }, (_, reply) => {
      const [term = "", type, startedFrom = "", passthrough] = reply.trim().split("|");
      const program = type || (startedFrom === "tmux" ? "" : startedFrom);
      resolve({ term, program, blocksPassthrough: passthrough === "0" || passthrough === "off" });
    });
  });
}

export const throughTmux = (sequence: string): string => `\x1bPtmux;${sequence.replaceAll("\x1b", "\x1b\x1b")}\x1b\\`;

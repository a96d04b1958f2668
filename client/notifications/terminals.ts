// Which terminals show a desktop notification, and the sequence that each takes. Pure.
import { cleanLine } from "../../protocol/clean-text.ts";
import type { DesktopNotice } from "../../protocol/schemas/waiting.ts";

const osc = (...fields: (string | number)[]): string => `\x1b]${fields.join(";")}\x1b\\`;

/** kitty replaces a notification that has the same id. */
const SEQUENCES = {
  9: ({ title, body }) => osc(9, `${title}: ${body}`),
  99: ({ title, body }, id) => osc(99, `i=${id}:d=0`, title) + osc(99, `i=${id}:p=body`, body),
  777: ({ title, body }) => osc(777, "notify", title, body),
} satisfies Record<number, (notice: DesktopNotice, id: string) => string>;

export interface NotifyingTerminal {
  name: string;
  /** Matches its TERM, its TERM_PROGRAM and the version that it reports. */
  pattern: RegExp;
  /** An environment variable that the terminal sets, and that is still there inside tmux. */
  variable?: string;
  osc: keyof typeof SEQUENCES;
  /** The terminal cuts a longer text itself, and shows nothing if that cut splits a character. */
  maxBytes?: Record<keyof DesktopNotice, number>;
}

/** A new terminal is one row here. */
export const TERMINALS: NotifyingTerminal[] = [
  { name: "iTerm2", pattern: /^iterm/i, variable: "ITERM_SESSION_ID", osc: 9 },
  { name: "kitty", pattern: /^(?:xterm-)?kitty/i, variable: "KITTY_WINDOW_ID", osc: 99 },
  {
    name: "Ghostty",
    pattern: /^(?:xterm-)?ghostty/i,
    variable: "GHOSTTY_RESOURCES_DIR",
    osc: 777,
    maxBytes: { title: 63, body: 255 },
  },
  { name: "WezTerm", pattern: /^wezterm/i, variable: "WEZTERM_PANE", osc: 777 },
  { name: "foot", pattern: /^foot/i, osc: 777 },
];

/** What is known of the terminal that the person sees. Each may be empty. */
export interface TerminalClues {
  term: string;
  program: string;
}

const named = (name = ""): NotifyingTerminal | undefined => TERMINALS.find(({ pattern }) => pattern.test(name));

/** Variables are inherited, perhaps from another terminal that started this one, so they count last. */
export function identify({ term, program }: TerminalClues, env: NodeJS.ProcessEnv): NotifyingTerminal | undefined {
  // These stand between the program and the terminal, and drop the sequence.
  if (/^(?:screen|tmux|dumb|linux)/.test(term) || env.ZELLIJ || env.NVIM || env.INSIDE_EMACS) return undefined;
  if (named(term) || program) return named(term) ?? named(program);
  return named(env.LC_TERMINAL) ?? TERMINALS.find(({ variable }) => variable && env[variable]);
}

/** A model wrote the text. A control character in it could end the escape sequence, and a `;` could add a field. */
const asField = (text: string): string => cleanLine(text).replaceAll(";", ",");

/** At most `limit` bytes of UTF-8, with a mark where it was cut. A letter keeps its accents, and an emoji its parts. */
function clipBytes(text: string, limit = Number.POSITIVE_INFINITY): string {
  if (Buffer.byteLength(text) <= limit) return text;
  let kept = "";
  for (const { segment } of new Intl.Segmenter().segment(text)) {
    if (Buffer.byteLength(`${kept}${segment}…`) > limit) break;
    kept += segment;
  }
  return `${kept}…`;
}

export function sequenceFor(terminal: NotifyingTerminal, notice: DesktopNotice, id: string): string {
  const field = (name: keyof DesktopNotice): string => clipBytes(asField(notice[name]), terminal.maxBytes?.[name]);
  return SEQUENCES[terminal.osc]({ title: field("title"), body: field("body") }, id);
}
